"""The rows that a command names, and what the catalog says of them."""

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from nbsql.data.columns import Column, Table, find_column
from nbsql.options import RowOptions, SplitOptions, names_of, require
from nbsql.query.dialect import Dialect
from nbsql.query.sql import Sql, raw
from nbsql.query.templates import render

LONG_LABEL = Column("nbsql_label", "text")
LONG_GROUP = Column("nbsql_group_value", "text")
# A query like this is dear to repeat, or may not repeat at all.
COSTLY = re.compile(r"\b(join|group|order|limit|top|distinct|over|\w*sample|rand\w*|newid)\b", re.I)


@dataclass(frozen=True)
class Long:
    """The three columns of --long rows, and the attributes that hold the class and the group."""

    id: Column
    attribute: Column
    value: Column
    target: str | None
    group: str | None


@dataclass(frozen=True)
class Catalogued:
    """What a connection has found out. A blind script assumes none of it."""

    primary_key: tuple[str, ...] = ()
    indirect: bool = True  # a view may stand between the rows and a table
    has_row_ids: bool = False
    in_order: bool = False  # every scan gives the rows in the same order
    position: Column | None = None  # a frame's rows come back in the order of this hidden column


@dataclass(frozen=True)
class Source:
    dialect: Dialect
    name: str  # for messages, and for a model to remember
    options: RowOptions
    table: Table | None
    select: Sql | None  # in place of the table
    columns: tuple[Column, ...] = ()
    facts: Catalogued = Catalogued()
    split: SplitOptions = SplitOptions()
    long: Long | None = None
    row_ids_between: tuple[int, int] | None = None  # only this slice of the table

    @classmethod
    def of(
        cls,
        dialect: Dialect,
        options: RowOptions,
        table: Table | None,
        columns: tuple[Column, ...] = (),
    ) -> Self:
        digest = hashlib.sha256(repr(options.query).encode()).hexdigest()
        name = str(table) if table else f"query {digest[:8]}"
        return cls(dialect, name, options, table, user_sql(options.query), columns)

    def rows(self, with_row_id: bool = False) -> Sql:
        """The user's rows, as something to select from."""
        where, tested = user_sql(self.options.where), user_sql(self.split.test_where)
        if not (where or tested or with_row_id or self.row_ids_between):
            return self.unfiltered()
        own_name = self.dialect.identifier(self.table.name) if self.table else Sql("q")
        return render(
            self.dialect,
            "rows/source",
            rows=self.unfiltered(),
            is_query=self.table is None,
            name=own_name,
            where=where,
            tested=tested,
            row_id=self.dialect.row_id if with_row_id else None,
            between=self.row_ids_between,
        )

    def unfiltered(self) -> Sql:
        """The user's table or query, whatever --where says."""
        if self.table:
            return self.dialect.identifier(self.table)
        return render(self.dialect, "rows/query", select=self.select)

    @property
    def narrowing(self) -> str:
        """For a message that is true only of the rows that were asked for."""
        return " within --where" if self.options.where else ""

    @property
    def costly(self) -> bool:
        return bool(self.long or COSTLY.search(f"{self.options.query} {self.options.where}"))

    def column(self, name: str) -> Column:
        return self.by_name.get(name) or find_column(name, self.columns, self.name)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    def with_column(self, column: Column) -> Self:
        """With this in the place of the column of its name."""
        columns = tuple(column if each.name == column.name else each for each in self.columns)
        return replace(self, columns=columns)

    @property
    def ids(self) -> list[Column]:
        return self.subject or [self.column(name) for name in names_of(self.options.id)]

    @property
    def subject(self) -> list[Column]:
        """What any stage must pass on for a row's cells to be found: the id of --long rows."""
        return [self.long.id] if self.long else []

    @property
    def groups(self) -> list[Column]:
        """The columns of --group."""
        if self.long:
            return [LONG_GROUP] if self.long.group else []
        return [self.column(name) for name in names_of(self.split.group)]

    @property
    def key_names(self) -> list[str]:
        """The columns that only name a row."""
        index = [column for column in self.columns if column.index]
        return [column.name for column in self.ids + self.groups + index] + [
            *self.facts.primary_key
        ]

    @property
    def integer_key(self) -> Column | None:
        ids = self.ids or [self.column(name) for name in self.facts.primary_key]
        return ids[0] if [column.kind for column in ids] == ["integer"] else None

    def arranged(self, target: str | None, split: SplitOptions) -> Self:
        """Ready for use. --long rows then have one row for each id, as wide rows do."""
        source = replace(self, split=split)
        if not self.options.long:
            return source
        id, attribute, value = (self.column(name) for name in names_of(self.options.long))
        groups = names_of(split.group)
        require(len(groups) < 2, "With --long, --group names one attribute.")
        columns = [id]
        if target:
            columns.append(LONG_LABEL)
        if groups:
            columns.append(LONG_GROUP)
        long = Long(id, attribute, value, target, groups[0] if groups else None)
        facts = Catalogued(indirect=self.facts.indirect)
        return replace(source, columns=tuple(columns), facts=facts, long=long)


def user_sql(text: str | None) -> Sql | None:
    return raw(text.strip().rstrip(";")) if text else None
