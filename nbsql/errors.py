"""The errors that nbsql raises, and the notices that it logs."""

import difflib
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("nbsql")
already_said: ContextVar[set[str] | None] = ContextVar("already_said", default=None)

# ana:secret@host, with any scheme or a mangled one before it, and password=secret.
URL_PASSWORD = re.compile(r"(\w:/*[^\s:/@]*:|\w:(?![/:]))\S*@")
NAMED_PASSWORD = re.compile(
    r"""((?:password|passwd|pwd)\s*(?:=|%3D)\s*)(?:'[^']*'|"[^"]*"|\{[^}]*}|[^\s;&]+)""", re.I
)


def hide_passwords(text: str) -> str:
    if "@" in text:
        text = URL_PASSWORD.sub(r"\1***@", text)
    return NAMED_PASSWORD.sub(r"\1***", text)


def may_hold_password(text: str) -> bool:
    return bool(re.search(r"@|password|passwd|pwd", text, re.I))


class Error(Exception):
    """The work failed. The message names the cause and the mend."""

    def __init__(self, message: str = "") -> None:
        super().__init__(hide_passwords(message))


class UsageError(Error):
    """The arguments are malformed or contradict each other."""


class DatabaseError(Error):
    """The database refused a connection or a statement."""


def notice(message: str) -> None:
    said = already_said.get()
    if said is None or message not in said:
        log.warning("%s", message)
    if said is not None:
        said.add(message)


@contextmanager
def each_notice_once() -> Iterator[None]:
    """For work that may have to start again."""
    token = already_said.set(set())
    try:
        yield
    finally:
        already_said.reset(token)


def not_found(what: str, name: str, known: Iterable[str], place: str = "") -> Error:
    """An error for a misspelt name, which suggests the nearest real one."""
    by_lower = {candidate.lower(): candidate for candidate in known}
    message = f"There is no {what} {name!r}{f' in {place}' if place else ''}."
    if nearest := difflib.get_close_matches(name.lower(), by_lower, n=1):
        return Error(f"{message} Did you mean {by_lower[nearest[0]]!r}?")
    return Error(f"{message} Found: {listed(by_lower.values())}." if by_lower else message)


def listed(names: Iterable[object], most: int = 8) -> str:
    shown = [repr(name) for name in names]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def missing_extra(need: str, extra: str) -> Error:
    return Error(
        f"{need} needs the {extra!r} extra. From a clone of nbsql: pip install '.[{extra}]'"
    )
