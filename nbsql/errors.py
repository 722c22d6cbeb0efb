"""The errors that nbsql raises, and the notices that it logs."""

import difflib
import logging
from collections.abc import Iterable

log = logging.getLogger("nbsql")


class Error(Exception):
    """The work failed. The message names the cause and the mend."""


class UsageError(Error):
    """The arguments are malformed or contradict each other."""


class DatabaseError(Error):
    """The database refused a connection or a statement."""


def notice(message: str) -> None:
    log.warning("%s", message)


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
