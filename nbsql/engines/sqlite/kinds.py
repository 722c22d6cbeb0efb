"""SQLite's columns have no firm types, so their cells decide what each one holds."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Literal

from nbsql.data.census import FEW_VALUES, MANY_STRAYS, Census
from nbsql.data.columns import Column, Form, Kind, Table
from nbsql.data.type_names import kind_of
from nbsql.query.cell import is_mark, parsed_truth
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import in_groups
from nbsql.query.sql import Sql, sql
from nbsql.query.templates import render
from nbsql.sessions.session import Session

FIRST_CELLS = 2 * MANY_STRAYS
MOST_AT_ONCE = 500  # columns in one scan
CENSUS_COLUMNS = [*(each.name for each in fields(Census)), "seen"]  # of census.sql

Likeness = Literal[
    "integers", "integers in text", "numbers", "dates", "timestamps", "few values", "the first"
]


@dataclass(frozen=True)
class Declared:
    name: str
    type_name: str
    imported: bool  # every column of its table is TEXT, as after .import

    @property
    def kind(self) -> Kind:
        return kind_of(self.type_name)

    @property
    def promises_values(self) -> bool:
        """Whether its type is one of numbers, dates or booleans."""
        return self.kind not in ("text", "other")

    def column(self, census: Census) -> Column:
        """What the column is, if these are all of its cells."""
        kind, fitting = self.judge(census), census.cells
        form: Form | None = None
        if kind in ("integer", "number"):
            form = "time" if census.clocks > census.numbers else None
            fitting = max(census.numbers, census.clocks)
        elif kind in ("date", "timestamp", "boolean"):
            fitting = census.truths if kind == "boolean" else census.dates
        loose = (kind, self.kind) != ("text", "text")
        return Column(self.name, kind, form, loose, checked=fitting == census.cells)

    def judge(self, census: Census) -> Kind:
        if not census.cells:
            return self.kind if self.type_name else "text"
        if census.blobs == census.cells or "JSON" in self.type_name.upper():
            return "other"
        if self.kind == "boolean" and census.truths == census.cells:
            return "boolean"
        if self.kind == "text" and census.different <= FEW_VALUES:
            return "text"
        if census.nearly_all(census.clocks):
            return "number"
        if self.promises_values and census.numbers >= 0.9 * census.cells and not census.codes:
            return "number" if self.kind == "number" else census.number_kind
        kind = census.kind_of_text()
        # Digits in a column that was declared as text, among others that were not, are codes.
        return "text" if (kind, self.kind, self.imported) == ("integer", "text", False) else kind

    def is_surely_text(self, census: Census) -> bool:
        """Whether these cells make it text, whatever the others are."""
        strays = census.cells - max(census.numbers, census.dates, census.clocks, census.blobs)
        is_coded = census.codes > 0 and census.numbers >= MANY_STRAYS
        return (strays >= MANY_STRAYS or is_coded) and not self.promises_values


class CellCensus:
    def __init__(self, session: Session, relation: Sql, table: Table | None) -> None:
        self.session = session
        self.relation = relation
        described = session.ask("sqlite/columns", table=table) if table else []
        self.type_names = {name: type_name for name, type_name, _ in described}
        self.imported = {type_name.upper() for type_name in self.type_names.values()} == {"TEXT"}

    def declared(self, name: str) -> Declared:
        return Declared(name, self.type_names.get(name, ""), self.imported)

    def census(self, name: str, first: int | None = None) -> tuple[Census, bool]:
        """Of the whole column or its first cells, and whether that came to all of them."""
        dialect, x = self.session.dialect, Sql("x")
        [row] = self.session.ask(
            "sqlite/census",
            relation=self.relation,
            name=name,
            first=first or -1,
            is_mark=is_mark(dialect, x),
            is_number=dialect.is_number(x),
            is_code=is_code(x),
            is_date=is_date(dialect, x),
            seconds=dialect.time_seconds(x),
            truth=parsed_truth(dialect, x),
        )
        counts = dict(zip(CENSUS_COLUMNS, map(int, row), strict=True))
        seen = counts.pop("seen")
        return Census(**counts), first is None or seen < first

    def guess(self, name: str) -> Column:
        declared = self.declared(name)
        census, is_whole = self.census(name, FIRST_CELLS)
        column = declared.column(census)
        if is_whole or declared.is_surely_text(census) or "JSON" in declared.type_name.upper():
            return column
        return replace(column, guessed=True, checked=False)

    def settle(self, guessed: Sequence[Column], but_few_values: bool) -> dict[str, Column]:
        """One scan confirms most guesses. A column that it does not confirm is counted in full."""
        settled: dict[str, Column] = {}
        likes: dict[str, Likeness] = {}
        firsts = {column.name: self.census(column.name, FIRST_CELLS)[0] for column in guessed}
        for column in guessed:
            like = likeness(column, firsts[column.name], self.declared(column.name).kind)
            if like == "few values" and but_few_values:
                settled[column.name] = column
            elif like:
                likes[column.name] = like
        for name in self.confirmed(likes):
            settled[name] = self.declared(name).column(firsts[name])
        for column in guessed:
            if column.name not in settled:
                whole, _ = self.census(column.name)
                settled[column.name] = self.declared(column.name).column(whole)
        return settled

    def confirmed(self, likes: dict[str, Likeness]) -> list[str]:
        result = []
        for names in in_groups(list(likes), MOST_AT_ONCE):
            tests = [self.misfit(name, likes[name]) for name in names]
            [misfits] = self.session.ask("sqlite/misfits", relation=self.relation, misfits=tests)
            result += [name for name, count in zip(names, misfits, strict=True) if not count]
        return result

    def misfit(self, name: str, like: Likeness) -> Sql:
        """Whether a cell is unlike the first ones of its column."""
        dialect = self.session.dialect
        x = sql("t.{}", dialect.identifier(name))
        fits = render(
            dialect,
            "engines/sqlite/fits",
            like=like,
            x=x,
            is_number=dialect.is_number(x),
            is_code=is_code(x),
            is_date=is_date(dialect, x),
            relation=self.relation,
            name=name,
            first=FIRST_CELLS,
        )
        return sql("(NOT ({}) AND NOT {})", fits, is_mark(dialect, x))


def is_code(x: Sql) -> Sql:
    return sql("(TYPEOF({x}) = 'text' AND {x} GLOB '0[0-9]*')", x=x)


def is_date(dialect: Dialect, x: Sql) -> Sql:
    return sql("JULIANDAY({}) IS NOT NULL", dialect.parse_timestamp(x, pattern=Sql()))


def likeness(guess: Column, first: Census, declared: Kind) -> Likeness | None:
    """What all later cells must be like for the guess to stand, if a quick test can tell."""
    if guess.kind == "text" and not guess.loose and first.different <= FEW_VALUES:
        return "few values"
    if not first.cells:
        return None
    if guess.kind == "boolean":
        return "the first"
    if first.numbers == first.cells and not first.codes:
        if guess.kind == "number":
            return "numbers"
        return "integers in text" if declared == "text" else "integers"
    if first.dates == first.cells:
        return "timestamps" if first.times else "dates"
    return None
