"""Reads the values of --long rows, where one column holds those of every attribute."""

from collections.abc import Sequence

from nbsql.data.columns import Column
from nbsql.errors import UsageError
from nbsql.model.spec import Feature, Spec
from nbsql.pipeline.calendar_parts import calendar_part
from nbsql.query.cell import Cell, number_key, parsed_seconds, parsed_truth, truth_key
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case
from nbsql.query.sql import NULL, Sql, sql

TEXT, NUMBER = Sql("v.val"), Sql("v.x")
DATES = Column("val", "timestamp", "text")


def refuse_unfit_for_long(dialect: Dialect, spec: Spec) -> None:
    if spec.pairs or spec.missing == "category" or any(f.is_words for f in spec.features):
        raise UsageError("--long rows cannot carry pairs, words or missing values as a category.")
    for feature in spec.features:
        can_parse = feature.treatment != "category" and dialect.can(dialect.parse_timestamp)
        if feature.reads_dates and not can_parse:
            raise UsageError(f"These --long rows cannot carry the dates of {feature.column!r}.")
        if feature.is_calendar and not feature.reads_dates:
            raise UsageError(f"--long rows cannot carry the times of day of {feature.column!r}.")


def is_among(dialect: Dialect, attributes: Sequence[str]) -> Sql:
    return sql("v.attribute IN ({})", dialect.literals(attributes))


def long_value(dialect: Dialect, spec: Spec, knows_numbers: bool) -> Sql:
    """The key of a category. That of a number comes from its bin."""
    categories = [feature for feature in spec.features if feature.treatment == "category"]
    numbers = spec.numeric if knows_numbers else []
    numeric_keys = [feature.name for feature in categories if feature.family == "number"]
    booleans = [feature.name for feature in categories if feature.kind == "boolean"]
    arms = []
    if numbers:
        arms.append((is_among(dialect, numbers), NULL))
    if numeric_keys:
        # From 9e15 on, a double cannot tell whole numbers apart, so their text is the key.
        is_exact = sql("{} AND COALESCE(ABS(v.x), 0) < 9e15", is_among(dialect, numeric_keys))
        arms.append((is_exact, number_key(dialect, NUMBER)))
    if booleans:
        arms.append((is_among(dialect, booleans), truth_key(dialect, parsed_truth(dialect, TEXT))))
    return case(arms, otherwise=TEXT) if arms else TEXT


def long_calendar_key(dialect: Dialect, feature: Feature) -> Sql:
    part = calendar_part(Cell(dialect, DATES, TEXT), feature.treatment)
    return dialect.exact_string(dialect.integer_text(part))


def calendar_attributes(spec: Spec) -> list[str]:
    """Those that do not count as they come: the parts of dates, and dates that only give parts."""
    dates = [feature.column for feature in spec.calendar if feature.column not in spec.by_name]
    return [*dict.fromkeys(dates), *(feature.name for feature in spec.calendar)]


def long_number(dialect: Dialect, spec: Spec) -> Sql:
    dates = [name for name in spec.numeric if spec.by_name[name].family == "date"]
    arms = []
    if dates:
        arms.append((is_among(dialect, dates), parsed_seconds(dialect, TEXT)))
    if spec.numeric:
        arms.append((is_among(dialect, spec.numeric), NUMBER))
    return case(arms) if arms else dialect.null("double")
