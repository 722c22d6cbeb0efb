"""Single Python values as the keys, numbers and words that SQL would make of them."""

import math
import re
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

from nbsql.columns import MISSING_MARKS, Kind
from nbsql.errors import Error

# Combining marks belong to their word: accents, and Hebrew, Arabic, Indic and Thai vowels.
MARKS = (
    "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e"
)
IS_MARK = re.compile(f"[{MARKS}]").match
ASCII_WORDS = re.compile("[a-z0-9]+").findall
TRUTH = {"true": "true", "t": "true", "1": "true", "false": "false", "f": "false", "0": "false"}


def is_missing(value: Any, kind: Kind) -> bool:
    if isinstance(value, str):
        return kind != "text" and value.strip().lower() in MISSING_MARKS
    # NaN and NaT differ from themselves, and pandas' NA cannot say.
    return value is None or str(value != value) != "False"


def number_of(value: Any, kind: Kind, place: str) -> float | None:
    """Dates count in seconds since 1970, UTC."""
    if is_missing(value, "number"):
        return None
    try:
        if kind in ("date", "timestamp"):
            moment = datetime.fromisoformat(str(value).strip())
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        number = float(value)
    except (TypeError, ValueError):
        wanted = "a date such as 2024-01-31" if kind in ("date", "timestamp") else "a number"
        raise Error(f"{place} needs {wanted}, not {value!r}.") from None
    return number if math.isfinite(number) else None


def key_of(value: Any, kind: Kind, place: str) -> str | None:
    """The text under which a category or a class is counted."""
    if is_missing(value, kind):
        return None
    if kind == "boolean":
        if (truth := TRUTH.get(str(value).strip().lower().removesuffix(".0"))) is None:
            raise Error(f"{place} needs true or false, not {value!r}.")
        return truth
    if kind == "text" and hasattr(value, "closed_left"):  # a pandas interval
        return span_text(value)
    if kind == "text" and (isinstance(value, bool) or not isinstance(value, float | Decimal)):
        return str(value).lower() if isinstance(value, bool) else str(value).rstrip(" ")
    if kind in ("integer", "number") and re.fullmatch(r"-?\d+", str(value)):
        return str(int(value))
    number = number_of(value, kind, place)
    if number is None:
        return None
    if kind == "date":
        return datetime.fromtimestamp(number, UTC).date().isoformat()
    return str(int(number)) if number.is_integer() else f"{Decimal(repr(number)):.18f}".rstrip("0")


def span_text(span: object) -> str:
    """pandas turns the interval (0, 5] into (0.0, 5.0] wherever a value beside it is missing."""
    return re.sub(r"\.0\b", "", str(span))


def value_of(key: str, kind: Kind) -> Any:
    """A class in the target's own type."""
    if kind in ("integer", "number"):
        return int(key) if kind == "integer" and re.fullmatch(r"-?\d+", key) else float(key)
    if kind == "boolean":
        return key == "true"
    return date.fromisoformat(key) if kind == "date" else key


def words_of(text: str) -> list[str]:
    if text.isascii():
        return ASCII_WORDS(text.lower())
    # Engines disagree on the lower case of the dotted I and of a final sigma.
    lower = text.replace("İ", "i").lower().replace("ς", "σ")
    return "".join(c if c.isalpha() or c.isdecimal() or IS_MARK(c) else " " for c in lower).split()
