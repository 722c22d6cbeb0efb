"""Single Python values as the keys, numbers and words that SQL would make of them."""

import math
import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from nbsql.data.columns import FALSE_WORDS, MISSING_MARKS, TRUE_WORDS, Kind
from nbsql.errors import Error

# Combining marks belong to their word: accents, and Hebrew, Arabic, Indic and Thai vowels.
MARKS = (
    "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u0e31-\u0e3a\u0e47-\u0e4e"
)
IS_MARK = re.compile(f"[{MARKS}]").match
ASCII_WORDS = re.compile("[a-z0-9]+").findall
# Scripts that put no spaces between words: Thai, Lao, Myanmar, Khmer, kana and Chinese characters.
UNSPACED = (
    "\u0e01-\u0e30\u0e32\u0e33\u0e40-\u0e46\u0e81-\u0ec6\u1000-\u103f\u1780-\u17b3\u3005-\u3007"
    "\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
UNSPACED_CHARACTER = re.compile(f"([{UNSPACED}][{MARKS}]*)")
ISO_MOMENT = (
    "^[12][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9]"
    "([ T][0-2][0-9]:[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?)?$"
)
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
CLOCK = re.compile(r"(?=-?\d)(?:(-?\d+) days?,? ?\+?)?(?:(\d+):([0-5]\d)(?::([0-5]\d\.?\d*))?)?")
DOLLARS = re.compile(r"-?\$\d[\d,]*\.\d\d")  # as PostgreSQL's drivers give money
TRUTH = {**dict.fromkeys(TRUE_WORDS, "true"), **dict.fromkeys(FALSE_WORDS, "false")}


def is_missing(value: Any, kind: Kind) -> bool:
    if isinstance(value, str):
        return kind != "text" and is_mark(value)
    # NaN and NaT differ from themselves, and pandas' NA cannot say.
    return value is None or str(value != value) != "False"


def number_of(value: Any, kind: Kind, place: str) -> float | None:
    """Dates count in seconds since 1970, UTC."""
    if kind in ("date", "timestamp"):
        moment = moment_of(value, place)
        return None if moment is None else moment.timestamp()
    if is_missing(value, "number"):
        return None
    try:
        number = plain_number(value)
    except TypeError, ValueError:
        raise Error(f"{place} needs a number, not {value!r}.") from None
    return number if math.isfinite(number) else None


def moment_of(value: Any, place: str) -> datetime | None:
    """One that has no zone is taken to be in UTC."""
    is_zero = str(value).startswith("0000-00-00")  # MySQL's way to say that there is none
    if is_zero or is_missing(value, "timestamp"):
        return None
    try:
        moment = datetime.fromisoformat(str(value).strip())
    except ValueError:
        raise Error(f"{place} needs a date such as 2024-01-31, not {value!r}.") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def plain_number(value: Any) -> float:
    """Times of day and durations count in seconds."""
    if type(value) in (int, float):
        return float(value)
    if getattr(value, "dtype", None) is not None and value.dtype.kind == "m":  # NumPy's duration
        value = value.astype("timedelta64[us]").item()
    if isinstance(value, bytes):  # MySQL's BIT
        return float(int.from_bytes(value))
    if isinstance(value, timedelta):
        return value / timedelta(seconds=1)
    if isinstance(value, time):
        moment = datetime.combine(date(1970, 1, 1), value, value.tzinfo or UTC)
        return moment.timestamp()
    if isinstance(value, str) and (clock := CLOCK.fullmatch(value.strip())):
        days, hours, minutes, seconds = (float(part or 0) for part in clock.groups())
        return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    if isinstance(value, str) and DOLLARS.fullmatch(value):
        return float(re.sub("[$,]", "", value))
    return float(value)


def truth_keys(known: Iterable[str]) -> tuple[str, str] | None:
    """How a model spells true and false, if it knows either as text."""
    spellings = {TRUTH.get(key.strip().lower()): key for key in sorted(known)}
    if "true" not in spellings and "false" not in spellings:
        return None
    return spellings.get("true", "true"), spellings.get("false", "false")


def marks_mean_missing(labels: Iterable[str]) -> bool:
    """Whether these are numbers or booleans, among which NA is no class."""
    return all(NUMBER.fullmatch(each.strip()) or each.strip().lower() in TRUTH for each in labels)


def is_mark(text: str) -> bool:
    return text.strip().lower() in MISSING_MARKS


def key_of(value: Any, kind: Kind, place: str) -> str | None:
    """The text under which a category or a class is counted."""
    if is_missing(value, kind):
        return None
    if kind == "boolean":
        if (truth := TRUTH.get(str(value).strip().lower())) is None:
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


def spaced(text: str) -> str:
    """In a script without spaces, each character is a word."""
    return text if text.isascii() else UNSPACED_CHARACTER.sub(r" \1 ", text)


def words_of(text: str) -> list[str]:
    if text.isascii():
        return ASCII_WORDS(text.lower())
    # Engines disagree on the lower case of the dotted I and of a final sigma.
    lower = text.replace("İ", "i").lower().replace("ς", "σ")
    return "".join(c if c.isalpha() or c.isdecimal() or IS_MARK(c) else " " for c in lower).split()
