"""The rows that a query reads, as a chain of named stages that ends in one relation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from nbsql.data.columns import Column, Table, find_column
from nbsql.model.spec import digest
from nbsql.options import RowOptions, SplitOptions, names_of, require
from nbsql.query.dialect import Dialect
from nbsql.query.sql import Sql, Statement, raw
from nbsql.query.templates import finish, render

KEY, GROUP, TESTED, SPLIT, CLASS, WEIGHT, ROW = (
    Sql(f"nbsql_{name}") for name in ("key", "group", "tested", "split", "class", "weight", "row")
)
LONG_LABEL = Column("nbsql_label", "text")
LONG_GROUP = Column("nbsql_group_value", "text")
PRIME = 2**31 - 1
LARGE = 100_000  # from this many rows on, bins come from a sample and splits from a hash alone
BLOCKS = 100  # that a sample is drawn from, where the engine draws blocks
ROWS_IN_BLOCKS = BLOCKS * 2048
# A query like this is dear to repeat, or may not repeat at all.
COSTLY = re.compile(r"\b(join|group|order|limit|top|distinct|over|\w*sample|rand\w*|newid)\b", re.I)


def user_sql(text: str | None) -> Sql | None:
    return raw(text.strip().rstrip(";")) if text else None


@dataclass(frozen=True)
class Source:
    dialect: Dialect
    name: str = ""
    relation: Sql = Sql()
    columns: tuple[Column, ...] = ()
    stages: tuple[Sql, ...] = ()
    slices: tuple[Sql, ...] = ()  # first stages, each of which makes a statement of its own
    marks: tuple[Sql, ...] = ()  # columns that the stages added
    costly: bool = False
    options: RowOptions = RowOptions()
    split: SplitOptions = SplitOptions()
    table: Table | None = None
    indirect: bool = True  # a view may stand between the rows and a table
    has_row_ids: bool = False
    in_order: bool = False  # every scan gives the rows in the same order
    primary_key: tuple[str, ...] = ()
    long_id: Column | None = None
    long_value: Column | None = None
    position: Column | None = None  # a frame's rows come back in the order of this hidden column
    word_rule_in: Table | None = None  # for a blind script: the table that says how to split words

    @classmethod
    def of(cls, dialect: Dialect, options: RowOptions, table: Table | None, **facts: Any) -> Self:
        name = str(table) if table else f"query {digest(options.query)[:8]}"
        costly = bool(COSTLY.search(f"{options.query} {options.where}"))
        source = cls(dialect, name, Sql(), costly=costly, options=options, table=table, **facts)
        return replace(source, relation=source.user_rows())

    def user_rows(self, row_id: bool = False) -> Sql:
        return self.render(
            "rows/relation",
            table=self.table,
            query=user_sql(self.options.query),
            where=user_sql(self.options.where),
            tested=user_sql(self.split.test_where),
            row_id=row_id,
        )

    @property
    def unfiltered(self) -> Sql:
        """The user's table or query, whatever --where says."""
        return replace(self, options=replace(self.options, where=None)).user_rows()

    def to_be_split(self, split: SplitOptions) -> Self:
        source = replace(self, split=split)
        if not split.test_where:
            return source
        return replace(source, relation=source.user_rows(), marks=(TESTED,))

    def sliced(self, ranges: Sequence[tuple[int, int]]) -> Self:
        """A table's rows, to be scored a range of row ids at a time."""
        where = user_sql(self.options.where)
        slices = [self.render("rows/slice", first=a, last=b, where=where) for a, b in ranges]
        return replace(self, relation=Sql("Slice"), slices=tuple(slices)) if slices else self

    def render(self, template: str, /, **facts: Any) -> Sql:
        return render(self.dialect, template, source=self, **facts)

    def add(self, template: str, /, **facts: Any) -> Self:
        """With one more stage, which does not replace the relation."""
        return replace(self, stages=(*self.stages, self.render(template, **facts)))

    def then(self, relation: str, template: str, /, **facts: Any) -> Self:
        return replace(self.add(template, **facts), relation=Sql(relation))

    def with_constants(self, name: str, types: dict[str, str], rows: Sequence[object]) -> Self:
        return self.add("constants", name=name, types=types, rows=rows)

    def select(self, names: Iterable[str], relation: str) -> Sql:
        return self.render("select", names=names, relation=Sql(relation))

    def sql(
        self,
        select: Sql,
        insert: Table | None = None,
        names: Iterable[str] = (),
        create: Table | None = None,
    ) -> Sql:
        facts = {"select": select, "insert": insert, "names": names, "create": create}
        return self.render("query", stages=self.stages, **facts)

    def query(self, stage: str, select: Sql) -> Statement:
        return finish(stage, self.sql(select))

    def column(self, name: str) -> Column:
        return self.by_name.get(name) or find_column(name, self.columns, self.name)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    @property
    def ids(self) -> list[Column]:
        if self.long_id:
            return [self.long_id]
        return [self.column(name) for name in names_of(self.options.id)]

    @property
    def groups(self) -> list[Column]:
        """The columns of --group."""
        if self.long_id:
            return [LONG_GROUP] if self.split.group else []
        return [self.column(name) for name in names_of(self.split.group)]

    @property
    def key_names(self) -> list[str]:
        index = [column.name for column in self.columns if column.index]
        return [*(column.name for column in self.ids + self.groups), *self.primary_key, *index]

    @property
    def integer_key(self) -> Column | None:
        ids = self.ids or [self.column(name) for name in self.primary_key]
        return ids[0] if [column.kind for column in ids] == ["integer"] else None

    def vertical(self, target: str | None) -> Self:
        """For --long: one row for each id, with the stage Vertical beside it."""
        if not self.options.long:
            return self
        id, attribute, value = (self.column(name) for name in names_of(self.options.long))
        facts = {"id": id, "attribute": attribute, "value": value, "target": target}
        groups = names_of(self.split.group)
        require(len(groups) < 2, "With --long, --group names one attribute.")
        columns = [id, LONG_LABEL] if target else [id]
        return replace(
            self.then("Subjects", "rows/vertical", group=groups[0] if groups else None, **facts),
            columns=(*columns, LONG_GROUP) if groups else tuple(columns),
            long_id=id,
            long_value=value,
            primary_key=(),
            has_row_ids=False,
            in_order=False,
            position=None,
            costly=True,
        )

    def with_column(self, column: Column) -> Self:
        """With this in the place of the column of its name."""
        columns = tuple(column if each.name == column.name else each for each in self.columns)
        return replace(self, columns=columns)

    def draws_blocks(self, rows: float) -> bool:
        return bool(self.dialect.sample_blocks) and rows > 10 * ROWS_IN_BLOCKS

    def drawn(self, size: int, rows: float) -> Self:
        """About `size` of its `rows`, at random, so that their order cannot mislead."""
        if rows <= size:
            return self
        if not self.dialect.random:
            return self.keyed(self.columns, None, stable=False).sample(size / rows)
        in_blocks = self.draws_blocks(rows)
        is_bare_table = self.has_row_ids and not (self.options.where or self.marks)
        return self.then(
            "Drawn",
            "rows/drawn",
            share=size / (ROWS_IN_BLOCKS if in_blocks else rows),
            blocks_percent=100 * ROWS_IN_BLOCKS / rows if in_blocks else None,
            by_engine=is_bare_table and bool(self.dialect.sample_rows),
            most=3 * size,
        )

    def first(self, count: int) -> Self:
        return self.then("FirstRows", "rows/first", count=count)

    def numbered(
        self,
        name: str,
        number: Sql,
        columns: Iterable[Column],
        key: Column | None = None,
        order: Sequence[Column] = (),
        keep: bool = False,
        guards: Sequence[Sql] = (),
    ) -> Self:
        kept = tuple(dict.fromkeys(columns))
        facts = {"key": key, "order": order, "keep": keep, "guards": guards, "number": number}
        source = self.then(name, "rows/numbered", name=Sql(name), columns=kept, **facts)
        return replace(
            source, columns=kept, marks=(*self.marks, number), costly=self.costly or keep
        )

    def keyed(self, columns: Sequence[Column], key: Column | None, stable: bool) -> Self:
        """With an integer for each row. A stable one is the same in every query."""
        if KEY in self.marks:
            return self
        if key is None and self.has_row_ids:
            return replace(self, relation=self.user_rows(row_id=True), marks=(*self.marks, KEY))
        sort = stable and key is None and not self.in_order
        ids = [column for column in self.ids if column.kind != "other"]
        order = list(dict.fromkeys([*ids, *columns])) if sort else ()
        return self.numbered("Keyed", KEY, columns, key, order, keep=sort)

    def sample(self, share: float) -> Self:
        if share >= 1:
            return self
        sampled = self.then("Sampled", "rows/sample", share=share, prime=PRIME)
        return replace(sampled, costly=True)
