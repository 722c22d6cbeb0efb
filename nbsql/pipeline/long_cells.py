"""Reads the values of --long rows, where one column holds those of every attribute."""

from collections.abc import Sequence

from nbsql.errors import UsageError
from nbsql.model.spec import Spec
from nbsql.query.cell import number_key, parsed_seconds, parsed_truth, truth_key
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case
from nbsql.query.sql import NULL, Sql, sql

TEXT, NUMBER = Sql("v.val"), Sql("v.x")


def refuse_unfit_for_long(dialect: Dialect, spec: Spec) -> None:
    if spec.pairs or spec.missing == "category" or any(f.is_words for f in spec.features):
        raise UsageError("--long rows cannot carry pairs, words or missing values as a category.")
    for feature in spec.features:
        can_parse = feature.is_numeric and dialect.can(dialect.parse_timestamp)
        if feature.family == "date" and not can_parse:
            raise UsageError(f"These --long rows cannot carry the dates of {feature.name!r}.")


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


def long_number(dialect: Dialect, spec: Spec) -> Sql:
    dates = [name for name in spec.numeric if spec.by_name[name].family == "date"]
    arms = []
    if dates:
        arms.append((is_among(dialect, dates), parsed_seconds(dialect, TEXT)))
    if spec.numeric:
        arms.append((is_among(dialect, spec.numeric), NUMBER))
    return case(arms) if arms else dialect.null("double")
