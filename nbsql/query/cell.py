"""Reads a cell of the user's rows as a number, a truth or a key, alike on every engine."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from nbsql.data.columns import FALSE_WORDS, MISSING_MARKS, TRUE_WORDS, Column, Kind
from nbsql.data.values import ISO_MOMENT
from nbsql.model.parameters import LARGEST
from nbsql.query.dialect import Dialect, fail
from nbsql.query.expressions import all_of, case, only_if
from nbsql.query.sql import Sql, sql

INFINITIES = ("inf", "-inf", "infinity", "-infinity")
PRIME = 2**31 - 1  # splits and samples reduce a row's key by it


@dataclass(frozen=True)
class Cell:
    dialect: Dialect
    column: Column
    value: Sql

    @classmethod
    def of(cls, dialect: Dialect, column: Column) -> Self:
        """The rows being read always go by the alias t."""
        return cls(dialect, column, sql("t.{}", dialect.identifier(column.sql_name)))

    def held_in(self, value: Sql) -> Self:
        """The same cell, where an earlier step has given it another name."""
        return replace(self, value=value)

    # ---- As a number ----

    def double(self) -> Sql:
        """Dates and spans of time count in seconds."""
        dialect, column = self.dialect, self.column
        if column.form == "empty":
            return dialect.null("double")
        if column.kind == "boolean":
            return dialect.to_double(self.truth())
        if column.form == "text":
            return parsed_seconds(dialect, self.value)
        if column.form:
            return dialect.to_double(dialect.number_spelling(column.form)(self.value))
        if column.kind == "date":
            return dialect.to_double(dialect.date_seconds(self.value))
        if column.kind == "timestamp":
            return dialect.to_double(dialect.timestamp_seconds(self.value))
        if column.holds_text:
            return dialect.parse_number(self.value)
        return dialect.to_double(self.value)

    @property
    def may_not_be_finite(self) -> bool:
        if self.column.kind in ("date", "timestamp"):
            return self.dialect.can(self.dialect.is_finite)
        return self.column.kind in ("number", "text") and self.column.form in (None, "float32")

    def number(self) -> Sql:
        """NaN and the infinities count as missing."""
        x = self.double()
        return only_if(is_finite(self.dialect, x), x) if self.may_not_be_finite else x

    def row_weight(self) -> Sql:
        dialect, x = self.dialect, self.double()
        is_fit = sql("{x} >= 0 AND {x} < {most}", x=x, most=dialect.literal(LARGEST))
        message = "The --weight column has a missing, negative or non-finite value."
        varying = sql("CASE WHEN {} > 0 THEN 1 ELSE 0 END", x)
        return case([(is_fit, x)], otherwise=fail(dialect, message, varying))

    def row_key(self) -> Sql:
        """An integer of any size in 64 bits, with the same remainder by PRIME."""
        if self.column.loose:
            return self.dialect.to_bigint(self.value)
        return self.dialect.to_bigint(self.dialect.mod(self.value, PRIME * 2**32))

    # ---- As a truth ----

    def truth(self) -> Sql:
        """1 for true and 0 for false, however they are spelt. Anything else is NULL."""
        if self.column.holds_text:
            return parsed_truth(self.dialect, self.value)
        if self.column.kind == "boolean":
            is_filled = sql("{} IS NOT NULL", self.value)
            return case([(self.dialect.is_true(self.value), 1), (is_filled, 0)])
        return case([(1, 1), (0, 0)], of=self.value)

    # ---- As a key ----

    def key(self, kind: Kind | None = None) -> Sql:
        """The text under which the value is counted. `kind` is the model's, if it has its own."""
        return self.held_in(self.groupable()).key_of_groupable(kind or self.column.kind)

    def groupable(self) -> Sql:
        """The cheapest form that groups as the key does, or finer."""
        if self.column.is_string:
            return self.dialect.exact_string(self.value)
        return self.dialect.exact_text(self.value) if self.column.holds_text else self.value

    def key_of_groupable(self, kind: Kind) -> Sql:
        dialect, column, x = self.dialect, self.column, self.value
        if column.form == "empty":
            return dialect.null("text")
        if column.truth_keys:
            return truth_key(dialect, self.truth(), column.truth_keys)
        if kind == "boolean":
            return truth_key(dialect, self.truth())
        if kind == "date":
            return self.date_key()
        if column.marks_missing:
            return only_if(sql("NOT {}", is_mark(dialect, x)), dialect.trim_spaces(x))
        if kind == "text" and column.loose:
            arms = [(Sql("'real'"), number_key(dialect, x)), (Sql("'blob'"), dialect.hex(x))]
            return case(arms, otherwise=dialect.trim_spaces(x), of=dialect.stored_type(x))
        if kind == "text" and column.kind == "text":
            return dialect.trim_spaces(x)
        if column.kind == "integer" and column.loose:
            arms = [(Sql("'integer'"), dialect.integer_text(x))]
            return case(arms, number_key(dialect, self.double()), of=dialect.stored_type(x))
        if column.kind == "integer":
            return dialect.integer_text(x)
        return number_key(dialect, self.double())

    def date_key(self) -> Sql:
        dialect, x = self.dialect, self.value
        if self.column.form == "text":
            is_date = sql("{} IS NOT NULL", parsed_seconds(dialect, x))
            return only_if(is_date, sql("SUBSTR({}, 1, 10)", x))
        if dialect.can(dialect.is_finite):
            return only_if(dialect.is_finite(x), dialect.date_text(x))
        return dialect.date_text(x)

    def identity(self) -> Sql:
        """What two rows must agree on to share an id or a group."""
        return self.key() if self.column.holds_text and self.column.kind != "other" else self.value

    def is_stray(self, as_truth: bool = False) -> Sql:
        """Whether it is neither a value of its column's kind nor a mark for missing."""
        return sql(
            "{} IS NULL AND LOWER(TRIM({})) NOT IN ({})",
            self.truth() if as_truth else self.double(),
            self.dialect.to_text(self.value),
            self.dialect.literals([*marks_on(self.dialect), *INFINITIES]),
        )


def all_null(cells: Iterable[Cell]) -> Sql:
    return all_of(sql("{} IS NULL", cell.identity()) for cell in cells)


def is_finite(dialect: Dialect, number: Sql) -> Sql:
    return sql("ABS({}) < {}", number, dialect.literal(LARGEST))


def is_mark(dialect: Dialect, text: Sql) -> Sql:
    return sql("LOWER(TRIM({})) IN ({})", text, dialect.literals(marks_on(dialect)))


def marks_on(dialect: Dialect) -> list[str]:
    """Where '' is NULL, a list that held it would make NOT IN true of nothing."""
    return [mark for mark in MISSING_MARKS if mark or dialect.has_empty_text]


def parsed_seconds(dialect: Dialect, text: Sql) -> Sql:
    """ISO 8601 text as seconds since 1970, or NULL."""
    moment = dialect.parse_timestamp(text, dialect.literal(ISO_MOMENT))
    return dialect.to_double(dialect.timestamp_seconds(moment))


def parsed_truth(dialect: Dialect, text: Sql) -> Sql:
    is_true = sql("LOWER(TRIM({})) IN ({})", text, dialect.literals(TRUE_WORDS))
    is_false = sql("LOWER(TRIM({})) IN ({})", text, dialect.literals(FALSE_WORDS))
    return case([(is_true, 1), (is_false, 0)])


def truth_key(dialect: Dialect, truth: Sql, keys: tuple[str, str] = ("true", "false")) -> Sql:
    true, false = keys
    return case([(1, dialect.literal(true)), (0, dialect.literal(false))], of=truth)


def number_key(dialect: Dialect, x: Sql) -> Sql:
    """Equal numbers get equal text, whatever their type and engine."""
    whole = dialect.integer_text(dialect.to_bigint(x))
    fraction = dialect.trim_zeros(dialect.decimal_text(x))
    in_64_bits = case([(sql("{x} = FLOOR({x})", x=x), whole)], otherwise=fraction)
    arms = [(sql("ABS({}) < 9e18", x), in_64_bits), (is_finite(dialect, x), dialect.to_text(x))]
    return case(arms)
