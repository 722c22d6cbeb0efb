"""A source's rows on their way through a query: filtered, numbered, split or labelled."""

from dataclasses import dataclass, replace
from typing import Self

from nbsql.data.columns import Column
from nbsql.query.cell import Cell
from nbsql.query.dialect import fail
from nbsql.query.source import LONG_GROUP, LONG_LABEL, Long, Source
from nbsql.query.sql import Sql
from nbsql.query.stages import Evaluated, Query

# Marks: the columns that stages add to the user's own.
KEY = Sql("nbsql_key")
GROUP = Sql("nbsql_group")
TESTED = Sql("nbsql_tested")
SPLIT = Sql("nbsql_split")
CLASS = Sql("nbsql_class")
WEIGHT = Sql("nbsql_weight")
ROW = Sql("nbsql_row")


@dataclass(frozen=True, kw_only=True)
class Relation(Query):
    source: Source
    rows: Sql  # what the next stage selects from
    columns: tuple[Column, ...]  # those of the source that are still there
    marks: tuple[Sql, ...] = ()
    costly: bool = False  # to read twice
    width: int | None = None  # the columns of the last stage, where `listing` began a count

    @classmethod
    def of(cls, source: Source, after: Query | None = None) -> Self:
        """In a new query, or `after` the stages of another."""
        relation = cls(
            source.dialect,
            after.stages if after else (),
            source=source,
            rows=source.rows(),
            columns=source.columns,
            marks=(TESTED,) if source.split.test_where else (),
            costly=source.costly,
        )
        return relation.subjects(source.long) if source.long else relation

    def then(
        self, name: str, select: Sql, evaluated: Evaluated | None = None, barrier: Sql = Sql()
    ) -> Self:
        """With one more stage, whose rows take the place of these."""
        return replace(self.with_stage(name, select, evaluated, barrier), rows=Sql(name))

    def listing(self, name: str, select: Sql, width: int) -> Self:
        """With a stage that lists so many columns, and computes each once."""
        return replace(self, width=0).widened(name, select, width)

    def widened(self, name: str, select: Sql, added: int, once: bool = True) -> Self:
        """With a stage of t.* and so many more columns. Some engines' barriers need the count."""
        dialect, width = self.dialect, None if self.width is None else self.width + added
        barrier = dialect.barrier if width is None else dialect.firm_barrier(width)
        return replace(self.then(name, select, barrier=barrier if once else Sql()), width=width)

    def marked(self, mark: Sql) -> Self:
        return replace(self, marks=(*self.marks, mark))

    def cell(self, column: Column) -> Cell:
        return Cell.of(self.dialect, column)

    def passed_on(self, columns: tuple[Column, ...]) -> list[Sql]:
        """These columns and all the marks, for a stage to select."""
        return [self.cell(column).value for column in columns] + list(self.marks)

    @property
    def by_split(self) -> bool:
        return SPLIT in self.marks

    @property
    def counted_marks(self) -> list[Sql]:
        return [mark for mark in self.marks if mark in (CLASS, SPLIT, WEIGHT)]

    @property
    def row_count(self) -> Sql:
        return Sql("SUM(nbsql_weight)" if WEIGHT in self.marks else "COUNT(*)")

    def subjects(self, long: Long) -> Self:
        """One row for each id, with the stage Vertical beside it."""
        dialect, value = self.dialect, self.cell(long.value)
        has_numbers = long.value.kind != "text" or dialect.can(dialect.parse_number)
        vertical = self.render(
            "rows/vertical",
            rows=self.rows,
            marks=self.marks,
            id=self.cell(long.id).value,
            attribute=self.cell(long.attribute).key("text"),
            value=value.key(),
            number=value.number() if has_numbers else dialect.null("double"),
        )
        two_classes = fail(dialect, "One id of the vertical rows has two different classes.")
        subjects = self.render(
            "rows/subjects",
            id=long.id.sql_name,
            marks=self.marks,
            target=long.target,
            label=LONG_LABEL.name,
            group=long.group,
            group_value=LONG_GROUP.name,
            refuse_two_classes=dialect.to_text(two_classes),
            refuse_no_id=fail(dialect, "Some vertical rows have no id."),
        )
        return self.with_stage("Vertical", vertical, "anew").then("Subjects", subjects)
