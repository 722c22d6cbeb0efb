"""A query is named stages under one WITH, and a last SELECT."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from nbsql.data.columns import Table
from nbsql.query.constants import Columns, ConstantRow, constants
from nbsql.query.dialect import Dialect
from nbsql.query.sql import LITERAL, QUOTED, Sql, Statement, checked, finish, join, sql
from nbsql.query.templates import render
from nbsql.query.writing import in_brackets, with_stages, writable

# Whether the engine is to run a stage just once, or anew at each reading.
Evaluated = Literal["once", "anew"]
HINTS = {"once": Sql("AS MATERIALIZED"), "anew": Sql("AS NOT MATERIALIZED")}


@dataclass(frozen=True)
class Stage:
    name: str
    select: Sql
    evaluated: Evaluated | None = None

    def definition(self, dialect: Dialect) -> Sql:
        """Its place in a WITH. The comment that opens its template goes above its name."""
        hint = HINTS[self.evaluated] if self.evaluated and dialect.can_materialize else Sql("AS")
        comment, select = "", str(self.select)
        while select.startswith("--"):
            line, _, select = select.partition("\n")
            comment += line + "\n"
        return sql("{}{} {} {}", Sql(comment), Sql(self.name), hint, in_brackets(Sql(select)))


@dataclass(frozen=True)
class Query:
    dialect: Dialect
    stages: tuple[Stage, ...] = ()

    def render(self, template: str, /, **pieces: object) -> Sql:
        return render(self.dialect, template, **pieces)

    def with_stage(
        self, name: str, select: Sql, evaluated: Evaluated | None = None, barrier: Sql = Sql()
    ) -> Self:
        if barrier:
            select = sql("{}\n{}", select, barrier)
        return replace(self, stages=(*self.stages, Stage(name, select, evaluated)))

    def add(self, name: str, template: str, /, **pieces: object) -> Self:
        return self.with_stage(name, self.render(template, **pieces))

    def with_constants(self, name: str, columns: Columns, rows: Sequence[ConstantRow]) -> Self:
        return self.with_stage(name, constants(self.dialect, columns, rows))

    # In each of these, the last stage is the result unless a `select` is given.

    def sql(self, select: Sql | None = None) -> Sql:
        return self.clear_of_tables(with_stages(*self.parts(select)))

    def statement(self, step: str, select: Sql | None = None) -> Statement:
        return finish(step, self.sql(select))

    def insert_into(self, table: Table, names: Iterable[Sql], select: Sql | None = None) -> Sql:
        into = sql("{} ({})", self.dialect.identifier(table), join(names))
        return self.clear_of_tables(writable(self.dialect).insert_from(into, *self.parts(select)))

    def create_table(self, table: Table, select: Sql | None = None) -> Sql:
        return self.clear_of_tables(writable(self.dialect).create_from(table, *self.parts(select)))

    def create_view(self, view: Table, select: Sql, replacing: bool) -> list[Sql]:
        query = with_stages(*self.parts(select))
        steps = writable(self.dialect).create_view(view, query, replacing)
        return [self.clear_of_tables(step) for step in steps]

    def parts(self, select: Sql | None) -> tuple[list[Sql], Sql]:
        stages = self.stages
        if select is None:
            stages, select = stages[:-1], stages[-1].select
        return [stage.definition(self.dialect) for stage in stages], select

    def clear_of_tables(self, text: Sql) -> Sql:
        """Renames any stage that would hide a table: the article's own is called RawData."""
        pieces = text.split(QUOTED)
        ours, quoted = pieces[::2], pieces[1::2]
        names = " ".join(piece for piece in quoted if not piece.startswith(LITERAL))
        their_words = set(re.findall(r"\w+", names.lower()))
        for stage in self.stages:
            if stage.name.lower() in their_words:
                ours = [re.sub(rf"\b{stage.name}\b", f"{stage.name}_stage", each) for each in ours]
        pieces[::2] = ours
        return Sql(QUOTED.join(pieces))


def select_from(relation: Sql, names: Iterable[Sql] = (Sql("*"),)) -> Sql:
    return sql("SELECT {} FROM {}", join(names), relation)


def distinct_rows(dialect: Dialect, selects: Iterable[Sql]) -> Sql:
    return Sql(f"\n{dialect.union}\n".join(map(checked, selects)))


def union_all(selects: Iterable[Sql]) -> Sql:
    return join(selects, "\nUNION ALL\n")
