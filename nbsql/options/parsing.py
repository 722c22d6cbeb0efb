"""Reads the values of options, which may be typed as text or given as Python's own."""

import math
from collections.abc import Iterable, Sequence

from nbsql.errors import UsageError

Names = Sequence[str] | str | None


def require(condition: object, message: str) -> None:
    if not condition:
        raise UsageError(message)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def names_of(names: Names) -> list[str]:
    if names is None:
        return []
    if isinstance(names, str):
        return [name.strip() for name in names.split(",") if name.strip()]
    if isinstance(names, Iterable):
        return [str(name) for name in names]
    return [str(names)]  # a frame may number its columns


def finite_number(value: object, flag: str) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise UsageError(f"{flag} needs a number, not {value!r}.")
    return number


def pairs_of(items: Sequence[str], separator: str, form: str) -> dict[str, str]:
    """Splits each item into a name and a value. `form` shows the user how to write one."""
    pairs = {}
    for item in items:
        name, _, value = item.rpartition(separator)
        require(name, f"Write it as {form}.")
        pairs[name.strip()] = value
    return pairs
