"""Reads a feature as a small integer, at which its weights are found in lists of constants."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nbsql.model.parameters import Weights
from nbsql.model.spec import CALENDAR, MISSING
from nbsql.pipeline.binning import bin_of
from nbsql.pipeline.inputs import Input
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import aliased, case, only_if
from nbsql.query.relation import SPLIT, Relation
from nbsql.query.sql import Piece, Sql, indent, sql

UNLISTED = 10**9  # the size of a code that has no list of values


@dataclass(frozen=True)
class Code:
    """A feature's position among `values`, from 1. Without them its key, or a Gaussian's number."""

    input: Input
    values: Sequence[str] | None = None
    centre: float = 0.0

    @classmethod
    def of(cls, one: Input, splits: Sequence[Weights]) -> Code:
        if one.feature.treatment == "gaussian":
            centres = splits[0].parameters.edges.get(one.name)
            return cls(one, centre=centres[0] if centres else 0.0)
        seen = {value for each in splits for value, _ in each.parameters.counts.of(one.name)}
        if not one.edges and MISSING not in seen:
            # Looking for NULL would find nothing, and DuckDB could no longer read by dictionary.
            one = replace(one, counts_missing=False)
        return cls.among(one, seen)

    @classmethod
    def among(cls, one: Input, seen: Iterable[str]) -> Code:
        if one.feature.is_calendar:
            numbers = CALENDAR[one.feature.treatment]
        elif one.edges:
            numbers = range(1, max(map(len, one.edges)) + 2)
        else:
            return cls(one, sorted(seen))
        keys = [str(number) for number in numbers]
        return cls(one, [*keys, MISSING] if one.counts_missing else keys)

    @property
    def size(self) -> int:
        return UNLISTED if self.values is None else len(self.values)

    def reference(self, from_coded: bool) -> Sql:
        """Its column of the Coded stage, or without that stage its whole expression."""
        return sql("t.{}", self.input.alias) if from_coded else self.read()

    def read(self, results: Sequence[float] = ()) -> Sql:
        """The code, or else its entry in `results`."""
        one, dialect = self.input, self.input.cell.dialect
        if one.feature.treatment == "gaussian":
            return sql("({} - {})", one.cell.number(), dialect.literal(self.centre))
        if not one.has_key:
            return one.or_missing(sql("{}.val", one.alias))
        if self.values is None:
            return one.key()
        entries: Sequence[Piece] = range(1, len(self.values) + 1)
        if results:
            entries = [dialect.literal(result) for result in results]
        if one.feature.is_calendar:
            found = calendar_entry(one, results)
        elif one.edges:
            found = bin_of(one.cell, one.edges, results)
        else:
            return find(one, self.values, entries)
        return sql("COALESCE({}, {})", found, entries[-1]) if one.counts_missing else found


def calendar_entry(one: Input, results: Sequence[float]) -> Sql:
    """The position of a month, weekday or hour from 1, or else its entry in `results`."""
    numbers, part = CALENDAR[one.feature.treatment], one.groupable()
    if results:
        entries = map(one.cell.dialect.literal, results[: len(numbers)])
        return case(zip(numbers, entries, strict=True), of=part)
    return part if numbers.start == 1 else sql("({} + 1)", part)


def find(one: Input, values: Sequence[str], entries: Sequence[Piece]) -> Sql:
    """The entry for a category. An engine that has lists gives its position instead."""
    dialect = one.cell.dialect
    is_plain = one.column.is_plain_text and one.feature.kind == "text" and not one.counts_missing
    if dialect.can(dialect.sortable_text) and is_plain and "".join(values).isascii():
        text = dialect.sortable_text(one.cell.value)
        return bisect(dialect, text, values, entries, dialect.tuning.longest_case)
    if not dialect.can(dialect.position):
        return bisect(dialect, one.key(), values, entries, len(values))
    if not (one.counts_missing and MISSING in values):
        return dialect.position(one.key(), values)
    # NULL is looked for afterwards: a COALESCE on the text stops DuckDB reading by dictionary.
    key = one.cell.key(one.feature.kind)
    if_null = only_if(sql("{} IS NULL", key), values.index(MISSING) + 1)
    return sql("COALESCE({}, {})", dialect.position(key, values), if_null)


def bisect(
    dialect: Dialect, key: Sql, values: Sequence[str], entries: Sequence[Piece], longest: int
) -> Sql:
    if len(values) <= longest:
        return case(zip(map(dialect.literal, values), entries, strict=True), of=key)
    half = len(values) // 2
    is_lower = sql("{} < {}", key, dialect.literal(values[half]))
    lower = bisect(dialect, key, values[:half], entries[:half], longest)
    upper = bisect(dialect, key, values[half:], entries[half:], longest)
    return sql("CASE WHEN {}\n  THEN {}\n  ELSE {} END", is_lower, indent(lower), indent(upper))


class Binned(NamedTuple):
    """A feature whose bin comes from a join."""

    attribute: Sql
    alias: Sql
    number: Sql

    @classmethod
    def of(cls, one: Input) -> Binned:
        dialect, number = one.cell.dialect, one.cell.number()
        attribute = dialect.literal(one.name)
        if dialect.left_joins_need_equality:  # which a constant is not
            attribute = only_if(sql("{} IS NOT NULL", number), attribute)
        return cls(attribute, one.alias, number)


def coded(
    rows: Relation,
    codes: Sequence[Code],
    carried: Mapping[Sql, Sql],
    by_split: bool = False,
    bins: Sql | None = None,
    guards: Sequence[Sql] = (),
) -> Relation:
    """The Coded stage."""
    inputs = [code.input for code in codes]
    columns = aliased({code.input.alias: code.read() for code in codes})
    if by_split:
        columns.append(SPLIT)
    columns += aliased(carried)
    select = rows.render(
        "fast/coded",
        rows=rows.rows,
        columns=columns,
        bins=bins,
        binned=[Binned.of(one) for one in inputs if bins and not one.has_key],
        guards=guards,
    )
    return rows.then("Coded", select, barrier=rows.dialect.firm_barrier(len(columns)))
