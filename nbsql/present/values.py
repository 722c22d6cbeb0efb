"""How a feature's values are named and ordered, apart from the names of bins."""

import math

from nbsql.model.spec import CALENDAR, MISSING, PRIOR, SHOWN_MISSING, Feature, Spec, Term, Treatment

MOST_VALUES = 16  # shown for one feature
MOST_CLASS_COLUMNS = 6

# Not from the calendar module, whose names follow the locale.
MONTHS = "January February March April May June July August September October November December"
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
CALENDAR_NAMES: dict[Treatment, dict[str, str]] = {
    "month": {str(number): name for number, name in enumerate(MONTHS.split(), 1)},
    "weekday": {str(number): name for number, name in enumerate(WEEKDAYS.split(), 1)},
    "hour": {str(hour): f"{hour:02}:00" for hour in CALENDAR["hour"]},
}


def feature_named(spec: Spec, name: str) -> Feature:
    """A --long model lists only the attributes that are not plain categories."""
    return spec.by_name.get(name) or Feature(name, name, "text", "category")


def unlisted_terms(spec: Spec, attributes: set[str]) -> list[Term]:
    listed = {term.name for term in spec.terms}
    return [Term(name) for name in sorted(attributes - listed - {PRIOR})]


def value_label(feature: Feature, key: str, bins: list[str]) -> str:
    if key == MISSING:
        return SHOWN_MISSING
    if bins:
        return bins[int(key) - 1]
    return CALENDAR_NAMES.get(feature.treatment, {}).get(key, key)


def laid_out(parts: list[str]) -> str:
    """Names or values, as in the name of a term: own | parent, parent."""
    return Term(parts[0], tuple(parts[1:])).name


def value_rank(feature: Feature, key: str) -> tuple[float, str]:
    """Sorts a feature's keys in their natural order, with missing last."""
    if key == MISSING:
        return math.inf, key
    return float(key) if is_ordered(feature) else 0, key


def is_ordered(feature: Feature) -> bool:
    return feature.is_numeric or feature.is_calendar or feature.kind in ("integer", "number")
