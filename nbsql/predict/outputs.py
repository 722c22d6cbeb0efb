"""A result that is ready to be returned, or to fill a table or a view, and its columns."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from nbsql.data.columns import Column, Kind, OwnName, Table
from nbsql.pipeline import softmax
from nbsql.pipeline.shown import as_given
from nbsql.query.cell import Cell
from nbsql.query.dialect import JINJA_OPENING, Dialect
from nbsql.query.expressions import case, only_if
from nbsql.query.source import Source
from nbsql.query.sql import Sql, Statement, sql
from nbsql.query.stages import Query


@dataclass(frozen=True)
class OutputColumn:
    column: Column
    expression: Sql
    is_plain: bool = False  # its name needs no quotes, and so takes the engine's own letter case

    def selected(self, dialect: Dialect) -> Sql:
        name = self.column.name
        return sql(
            "{} AS {}", self.expression, Sql(name) if self.is_plain else dialect.identifier(name)
        )


@dataclass(frozen=True, kw_only=True)
class Output:
    step: str
    source: Source
    query: Query
    select: Sql
    columns: list[Column]
    telltales: tuple[str, ...]  # the columns that mark a table as holding such a result
    row_for_row: list[Column] | None = None  # if it has a row for each input row, what it carries
    slices: Mapping[Table, Statement] = field(default_factory=dict)  # see slices.py

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def statement(self) -> Statement:
        return self.query.statement(self.step, self.select)


@dataclass(frozen=True)
class Carried:
    """An input column that is handed back."""

    read: Column
    name: str
    alias: Sql  # on its way through the stages

    def cell(self, dialect: Dialect) -> Sql:
        return Cell.of(dialect, self.read).value

    def output(self, expression: Sql) -> OutputColumn:
        return OutputColumn(replace(self.read, name=self.name), expression)


def carried_columns(columns: Sequence[Column], own_names: Collection[str]) -> list[Carried]:
    """One that is named like a column of the result's own gets _input after its name."""
    ours = {name.lower() for name in own_names}
    taken = ours | {column.name.lower() for column in columns}
    result = []
    for number, column in enumerate(columns, 1):
        name = column.name
        if name.lower() in ours:
            while name.lower() in taken:
                name = OwnName(f"{name}_input")
        result.append(Carried(as_given(column), name, alias=sql("c{}", number)))
    return result


def settled(
    columns: Sequence[OutputColumn], beside: Sequence[Sql]
) -> tuple[dict[Sql, Sql], list[OutputColumn]]:
    """What a stage selects to work these columns out early, and the columns over a later stage."""
    selected, later = {name: name for name in beside}, []
    for number, each in enumerate(columns, 1):
        alias = sql("own{}", number)
        selected[alias] = each.expression
        later.append(replace(each, expression=sql("t.{}", alias)))
    return selected, later


def finite_weight(dialect: Dialect, weight: Sql) -> Sql:
    """NULL where it rules a class out."""
    return only_if(softmax.is_possible(dialect, sql("-ABS({})", weight)), weight)


def class_column_names(dialect: Dialect, prefix: str, labels: Sequence[str]) -> list[str]:
    """A name that is too long, or differs from another only by case, ends in the class's rank."""
    names = [re.sub(f"[{dialect.unnameable}]", "_", prefix + label) for label in labels]
    names = [JINJA_OPENING.sub("_", name) for name in names]
    folded = [name.casefold() for name in names]
    longest = dialect.limits.name_bytes
    for index, name in enumerate(names):
        if len(name.encode()) > longest or folded.count(folded[index]) > 1:
            name = name.encode()[: longest - 8].decode(errors="ignore") + f"_{index + 1}"
            while name.casefold() in folded:
                name += "_"
            names[index] = name
    return [OwnName(name) for name in names]


def typed_class(dialect: Dialect, key: Sql, kind: Kind) -> Sql:
    """A class in the target's own type."""
    if kind == "integer":
        return dialect.to_bigint(key)
    if kind == "number":
        return dialect.to_double(key)
    if kind == "boolean":
        arms = [
            (Sql("'true'"), Sql(dialect.types.true)),
            (Sql("'false'"), Sql(dialect.types.false)),
        ]
        return case(arms, of=key)
    return dialect.to_date(key) if kind == "date" else dialect.ordinary_text(key)
