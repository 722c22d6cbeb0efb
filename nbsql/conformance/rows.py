"""Constant rows in the place of a user's table, and answers from a query's rows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from nbsql.data.columns import Column, Kind
from nbsql.model.choosing import build_spec
from nbsql.model.spec import PRIOR, Spec
from nbsql.options import ModelOptions, RowOptions
from nbsql.query.constants import numbers
from nbsql.query.dialect import Constant, Dialect
from nbsql.query.expressions import aliased, case
from nbsql.query.source import Source
from nbsql.query.sql import Sql, sql
from nbsql.query.templates import render
from nbsql.sessions.conformance import Answers

ID = Column("id", "integer")
ROW_NUMBER = Sql("r.n")
TARGET = "outcome"


def constant_source(
    dialect: Dialect, kinds: Mapping[str, Kind], rows: Sequence[Sequence[Constant]]
) -> Source:
    """With an id, which counts the rows from 1."""
    expressions = {dialect.identifier(ID.name): dialect.to_bigint(ROW_NUMBER)}
    for place, (name, kind) in enumerate(kinds.items()):
        cells = by_row_number(dialect, [row[place] for row in rows])
        expressions[dialect.identifier(name)] = typed(dialect, cells, kind)
    select = render(
        dialect,
        "conformance/rows",
        columns=aliased(expressions),
        numbers=numbers(dialect, "n", range(1, len(rows) + 1)),
    )
    columns = (ID, *(column_on(dialect, name, kind) for name, kind in kinds.items()))
    return Source(dialect, "the rows of a check", RowOptions(id=ID.name), None, select, columns)


def column_on(dialect: Dialect, name: str, kind: Kind) -> Column:
    return Column(name, kind, loose=dialect.can(dialect.stored_type) and kind != "text")


def by_row_number(dialect: Dialect, cells: Sequence[Constant]) -> Sql:
    places: dict[Constant, list[int]] = defaultdict(list)
    for number, cell in enumerate(cells, 1):
        if cell is not None:
            places[cell].append(number)
    return case(
        (sql("{} IN ({})", ROW_NUMBER, dialect.literals(own)), dialect.literal(cell))
        for cell, own in places.items()
    )


def typed(dialect: Dialect, x: Sql, kind: Kind) -> Sql:
    if kind == "integer":
        return dialect.to_bigint(x)
    return dialect.to_double(x) if kind == "number" else x


def spec_of(source: Source, options: ModelOptions) -> Spec:
    return build_spec(options, source.name, Column(TARGET, "text"), source.columns, [ID.name])


def cell_name(attribute: str, value: str, label: str) -> str:
    """Of a count."""
    what = "rows" if attribute == PRIOR else f"{attribute} {value!r}"
    return f"{what} in class {label!r}"


def by_case(answers: Iterable[tuple[str, object]]) -> Answers:
    """A case that comes twice must not pass for one that came once."""
    result: dict[str, object] = {}
    for name, answer in answers:
        result[f"{name}, again" if name in result else name] = answer
    return result
