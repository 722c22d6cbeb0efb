"""The stages that deal rows out to folds, or to the two sides of a holdout."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from nbsql.data.columns import Column
from nbsql.model.spec import Spec
from nbsql.options import SplitOptions
from nbsql.pipeline.raw_data import columns_read, raw_data
from nbsql.query.cell import PRIME, all_null
from nbsql.query.constants import constants, numbers
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case, only_if
from nbsql.query.relation import GROUP, KEY, SPLIT, Relation
from nbsql.query.sampling import LARGE, keyed, remainder
from nbsql.query.sql import Piece, Sql, sql

MULTIPLIERS = (1103515245, 1664525, 22695477)  # one for each step. No product reaches 2^63.
INCREMENT = 48271


@dataclass(frozen=True)
class Grouping:
    """What keeps rows together. Where the first columns are NULL, the next ones do."""

    levels: Sequence[Sequence[Column]] = ()
    never_null: bool = False
    is_id: bool = False  # and not a --group

    @property
    def columns(self) -> list[Column]:
        return [column for level in self.levels for column in level]

    @property
    def integer(self) -> Column | None:
        """An integer id is its group's number as it stands, which saves a sort."""
        is_integer = [column.kind for column in self.columns] == ["integer"]
        return self.columns[0] if is_integer and self.is_id and self.never_null else None


def rows_to_split(
    rows: Relation, spec: Spec, key: Column | None, grouping: Grouping, stable: bool
) -> Relation:
    """The labelled rows, each with a key, and with its group's number if there are groups."""
    rows = keyed(rows, [*columns_read(rows.source, spec), *grouping.columns], key, stable)
    return raw_data(grouped(rows, grouping) if grouping.levels else rows, spec)


def grouped(rows: Relation, grouping: Grouping) -> Relation:
    cells = [rows.cell(column) for column in grouping.columns]
    first, later = cells[: len(grouping.levels[0])], cells[len(grouping.levels[0]) :]
    order = [cell.identity() for cell in first]
    if not grouping.never_null:
        order += [only_if(all_null(first), cell.identity()) for cell in later]
        order.append(only_if(all_null(cells), KEY))
    number = rows.cell(grouping.integer).row_key() if grouping.integer else None
    select = rows.render("evaluate/split/grouped", rows=rows.rows, number=number, order=order)
    result = rows.then("Grouped", select, "anew").marked(GROUP)
    return replace(result, costly=rows.costly or not grouping.integer)


@dataclass(frozen=True)
class Splits:
    """Keyed, labelled rows, each assigned to a fold, or to a side of each holdout."""

    rows: Relation
    count: int
    folds: int | None

    @classmethod
    def draw(cls, rows: Relation, exact: bool | None, runs: range) -> Self:
        """`exact` splits have exact sizes, at the price of a sort. None lets the SQL decide."""
        options = rows.source.split
        if options.test_where:
            has_groups = GROUP in rows.marks
            select = rows.render("evaluate/split/tested", rows=rows.rows, grouped=has_groups)
            rows = rows.then("Assigned", select, "once" if has_groups else "anew")
            return cls(replace(rows, costly=False), count=1, folds=None)
        is_number_of_rows = not options.folds and options.size >= 1
        rows = assigned(with_draws(rows, runs), True if is_number_of_rows else exact)
        return cls(replace(rows, costly=False), options.folds or len(runs), options.folds)

    def training(self, only: int | None = None) -> Relation:
        """The rows that each split learns from, marked by split, or that `only` one does."""
        return self.side(self.rows, held=False, only=only)

    def held(self, only: int | None = None, after: Relation | None = None) -> Relation:
        """The same for the rows to be scored, in a query that may first do more."""
        rows = replace(self.rows, stages=after.stages) if after else self.rows
        return self.side(rows, held=True, only=only)

    def side(self, rows: Relation, held: bool, only: int | None) -> Relation:
        columns = rows.passed_on(rows.columns)
        by_split = self.count > 1 and not only
        if by_split:
            columns.append(Sql("s.split AS nbsql_split") if self.folds and not held else SPLIT)
        select = rows.render(
            "evaluate/split/side",
            rows=rows.rows,
            columns=columns,
            held=held,
            only=only,
            folds=numbers(rows.dialect, "split", range(1, self.folds + 1)) if self.folds else None,
        )
        rows = rows.then("Held" if held else "Training", select, "anew")
        return rows.marked(SPLIT) if by_split else rows


def unit_of(rows: Relation) -> Sql:
    return GROUP if GROUP in rows.marks else KEY


def seeds_of(options: SplitOptions, run: int) -> list[int]:
    """One for each step."""
    texts = [repr((options.seed, run, step)) for step in range(len(MULTIPLIERS))]
    return [int(hashlib.sha256(text.encode()).hexdigest()[:8], 16) % PRIME for text in texts]


def with_draws(rows: Relation, runs: range) -> Relation:
    """With a pseudo-random nbsql_draw3, and a copy of each row for every run."""
    dialect, options = rows.dialect, rows.source.split
    seeds: Sequence[Piece] = seeds_of(options, runs[0])
    table_of_seeds = None
    if len(runs) > 1:
        seeds = [Sql("nbsql_seed1"), Sql("nbsql_seed2"), Sql("nbsql_seed3")]
        by_run = [(split, *seeds_of(options, run)) for split, run in enumerate(runs, 1)]
        names = [str(name) for name in (SPLIT, *seeds)]
        table_of_seeds = constants(dialect, dict.fromkeys(names, "integer"), by_run)
    draw = rows.render(
        "evaluate/split/draw",
        rows=rows.rows,
        seeds=table_of_seeds,
        folds=options.folds,
        remainder=remainder(dialect, unit_of(rows)),
    )
    rows = rows.then("Draw", draw, barrier=dialect.barrier)
    for step, (seed, multiplier) in enumerate(zip(seeds, MULTIPLIERS, strict=True), 1):
        shifted = sql("(nbsql_draw{} + {})", step - 1, seed)
        factor = dialect.mod(sql("({} * {} + {})", shifted, multiplier, INCREMENT), PRIME)
        stirred = dialect.mod(sql("{} * {}", shifted, factor), PRIME)
        select = rows.render("evaluate/split/stirred", rows=rows.rows, stirred=stirred, step=step)
        rows = rows.then(f"Draw{step}", select)
    return rows


def assigned(rows: Relation, exact: bool | None) -> Relation:
    dialect, options = rows.dialect, rows.source.split
    per_split = Sql("" if options.folds else "PARTITION BY nbsql_split ")
    side = side_by_draw(dialect, options)
    if exact is not False:
        shuffled = rows.render(
            "evaluate/split/shuffled", rows=rows.rows, per_split=per_split, unit=unit_of(rows)
        )
        rows = rows.then("Shuffled", shuffled)
        by_place = side_by_place(dialect, options, per_split)
        is_small = sql("MAX(nbsql_turn) OVER ({}) < {}", per_split, LARGE)
        side = by_place if exact else case([(is_small, by_place)], otherwise=side)
    select = rows.render("evaluate/split/assigned", rows=rows.rows, side=side, folds=options.folds)
    return rows.then("Assigned", select, "anew" if exact is False else "once")


def side_by_place(dialect: Dialect, options: SplitOptions, per_split: Sql) -> Sql:
    if options.folds:
        return sql("{} + 1", dialect.mod(Sql("(nbsql_turn - 1)"), options.folds))
    if options.size >= 1:
        is_held = sql("nbsql_place <= {}", int(options.size))
    else:
        size = sql("COUNT(*) OVER ({}) * {}", per_split, dialect.literal(float(options.size)))
        is_held = sql("nbsql_place = 1 OR nbsql_place <= {} + 0.5", size)
    return case([(is_held, 1)], otherwise=0)


def side_by_draw(dialect: Dialect, options: SplitOptions) -> Sql:
    if options.folds:
        return sql("{} + 1", dialect.mod(Sql("nbsql_draw3"), options.folds))
    return case([(sql("nbsql_draw3 < {}", int(options.size * PRIME)), 1)], otherwise=0)
