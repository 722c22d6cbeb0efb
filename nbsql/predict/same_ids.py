"""Finds the rows of a table that have the ids of a batch. Ids compare exactly, as keys do."""

from collections.abc import Sequence
from dataclasses import dataclass

from nbsql.data.columns import Column, Table
from nbsql.query.expressions import any_of
from nbsql.query.sql import Sql, sql
from nbsql.query.templates import render
from nbsql.query.writing import WritingDialect


@dataclass(frozen=True)
class SameIds:
    dialect: WritingDialect
    table: Table
    batch: Table
    ids: Sequence[Column]  # as both tables name them
    types_checked: bool  # the table is known to hold each id as the batch does

    def earlier_rows(self) -> Sql:
        """A FROM clause with its conditions, for a SELECT or a DELETE."""
        selected, same = self.join_parts()
        return render(
            self.dialect,
            "predict/append/earlier",
            table=self.table,
            batch=self.batch,
            by_join=self.dialect.deletes_by_join,
            compares_rows=self.dialect.compares_rows,
            keys=self.keys(),
            selected=selected,
            same=same,
        )

    def bad_ids(self) -> Sql:
        """The same, with a row for each id that is NULL or repeated in the batch."""
        names = [self.dialect.identifier(column.name) for column in self.ids]
        repeated = render(
            self.dialect,
            "checks/repeated_ids",
            rows=self.dialect.identifier(self.batch),
            ids=self.keys(),
            any_is_null=any_of(sql("COUNT({}) = 0", name) for name in names),
        )
        return sql("FROM {} bad_ids", repeated)

    def keys(self) -> list[Sql]:
        """Each id as it is, which an index can find, and then exactly where that could differ."""
        keys = []
        for column in self.ids:
            name = self.dialect.identifier(column.name)
            keys.append(name)
            if self.may_compare_loosely(column):
                keys.append(self.dialect.exact_id(name))
        return keys

    def join_parts(self) -> tuple[list[Sql], list[Sql]]:
        """What to select from the batch b, and the conditions that join it to the table t."""
        dialect = self.dialect
        selected, same = [], []
        for number, column in enumerate(self.ids, 1):
            name = dialect.identifier(column.name)
            old, new = sql("t.{}", name), sql("b.{}", name)
            selected.append(new)
            # Naming a collation settles a conflict between those of the two tables.
            is_text = column.kind == "text"
            same.append(sql("{} = {}", old, dialect.exact_text(new) if is_text else new))
            if not self.may_compare_loosely(column):
                continue
            same.append(sql("{} = {}", dialect.exact_id(old), dialect.exact_id(new)))
            if dialect.can(dialect.digest):
                digest = sql("nbsql_digest{}", number)
                selected.append(sql("{} AS {}", dialect.digest(dialect.exact_id(new)), digest))
                same.append(sql("{} = b.{}", dialect.digest(dialect.exact_id(old)), digest))
        return selected, same

    def may_compare_loosely(self, column: Column) -> bool:
        """A collation may take a for A, and a column of text may take 007 for 7."""
        if column.holds_text:
            return True
        is_of_any_type = column.kind == "other" and column.declared
        return is_of_any_type or (column.kind == "integer" and not self.types_checked)
