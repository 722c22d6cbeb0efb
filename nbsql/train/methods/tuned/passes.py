"""A pass scores the drawn rows by the weights so far, and sums what is amiss for each cell.

It is the article's Fit and then its AttrClass, with expected rows beside the observed ones.
Weights and probabilities travel as whole multiples of a small unit. Their sums are then exact,
and so the same in any order of rows and on any engine.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nbsql.errors import Error
from nbsql.pipeline import softmax
from nbsql.query.constants import Columns
from nbsql.query.expressions import add_up, case, choose
from nbsql.query.relation import ROW, WEIGHT, Relation
from nbsql.query.sql import Sql, Statement, join, sql
from nbsql.query.stages import select_from
from nbsql.train.methods.tuned.axes import Axes, cells_of
from nbsql.train.methods.tuned.bins import Array
from nbsql.train.methods.tuned.cells import ACTUAL, Coding, Numbered, lookup, numbered, vertical
from nbsql.train.methods.tuned.staging import TUNING, Staging

WEIGHT_UNITS = 1e6  # in a weight of 1
UNITS = 1e7  # in a probability of 1
SQUARED_UNITS = 1e11  # in a squared spread of 1
LARGEST_WEIGHT = 1000  # so that it fits in 32 bits
CELL = Sql("cell")
MANY_NUMBERS = 5000  # from here on they travel through Arrow, where the driver can do that


class Spreads(NamedTuple):
    """Sums of p(1 - p), which say how fast the misses change with the weights."""

    by_cell: Array
    rows_in_doubt: float  # how many equal rows and scores would give them


class Sums(NamedTuple):
    """The arrays have a row for each cell, and a column for each score."""

    loss: float
    misses: Array  # expected rows less observed ones
    spreads: Spreads | None


class CandidateSums(NamedTuple):
    misses: Array
    spreads: Array


class Passes:
    def __init__(self, staging: Staging, rows: Relation, coding: Coding) -> None:
        self.session = staging.session
        self.staging = staging
        self.coding = coding
        self.dialect = rows.dialect
        self.count = 0
        self.ranks = range(1, len(coding.counted.classes) + 1)
        self.scored = self.ranks[1:] if len(self.ranks) == 2 else self.ranks
        self.outcome = [ACTUAL, WEIGHT] if WEIGHT in rows.marks else [ACTUAL]
        is_run_once = staging.is_allowed or self.dialect.can_materialize
        self.prefers_window = self.dialect.tuning.rereads_dearly and not is_run_once
        columns = coding.columns(rows, is_run_once)
        select = rows.render("methods/tuned/coded", rows=rows.rows, columns=columns)
        self.coded = staging.keep(rows, "Coded", select, width=len(columns))
        self.cells = self.coded
        self.listed: list[Numbered] = []  # the terms, if their weights are looked up in lists
        self.first_passes: dict[tuple[Sql, ...], str] = {}  # over these cells, by what they sum

    def use(self, terms: Sequence[Axes]) -> None:
        """Later passes score by these terms."""
        if self.is_worth_listing(terms):
            self.listed, carried = numbered(terms), [ROW, *self.outcome]
            query, select = self.coding.places(self.coded, terms, carried)
        else:
            self.listed, carried = [], [ROW, *self.outcome] if self.prefers_window else [ROW]
            query, select = self.coding.cells(self.coded, terms, carried)
        width = len(carried) + max(1, len(self.listed))
        self.cells = self.staging.keep(query, "Cells", select, width)
        self.first_passes.clear()

    def is_worth_listing(self, terms: Sequence[Axes]) -> bool:
        is_all_coded = all(axis.is_coded for axes in terms for axis in axes)
        widest_stage = len(terms) + 2 * len(self.ranks) + 4
        fits_in_a_row = widest_stage <= self.dialect.limits.columns
        return self.dialect.tuning.lists_tuned_weights and is_all_coded and fits_in_a_row

    def sums(self, weights: Array, with_spreads: bool) -> Sums:
        width = len(self.scored)
        with_spreads = with_spreads or width == 1  # where they cost little
        columns = {**self.misses(), Sql("loss"): Sql("log_loss")}
        if with_spreads:
            columns |= {**self.spreads(), Sql("squares"): self.squared_spreads()}
        statement = self.summing(weights, columns)
        first = self.first_passes.setdefault(tuple(columns), statement.stage)
        if first != statement.stage:
            statement = replace(statement, repeats=first)
        sums = self.summed(statement, len(weights), len(columns))
        misses, loss = sums[:, :width], float(sums[0, width])
        if not with_spreads:
            return Sums(loss, misses, None)
        spreads = never_zero(sums[:, width + 1 : -1])
        squares = (sums[0, -1] * UNITS + 1) / SQUARED_UNITS
        return Sums(loss, misses, Spreads(spreads, float(spreads[0].sum() ** 2 / squares)))

    def summing(self, weights: Array, columns: dict[Sql, Sql]) -> Statement:
        """Each way of scoring has its own way back from the rows to their cells."""
        names = list(columns)
        if self.listed:
            places = [place_of(number) for number in range(len(self.listed))]
            query = replace(self.with_misses(weights, columns, places), rows=Sql("Misses"))
            offsets = [term.first - 1 for term in self.listed]
            cells = [sql("{} + {}", *each) for each in zip(places, offsets, strict=True)]
            query = query.with_stage("CellMisses", vertical(query, cells, names))
            return self.statement(query, Sql("CellMisses"), names, joins_misses=False)
        if self.prefers_window:
            query = self.with_misses(weights, columns, [CELL])
            return self.statement(query, Sql("Misses"), names, joins_misses=False)
        query = self.with_misses(weights, columns, [ROW])
        return self.statement(query, self.cells.rows, names, joins_misses=True)

    def sums_of_candidates(self, weights: Array, candidates: Sequence[Axes]) -> CandidateSums:
        """For the cells of terms that take no part in the scores."""
        columns = self.misses() | self.spreads()
        coded = replace(self.with_misses(weights, columns, [ROW]), rows=self.coded.rows)
        query, select = self.coding.by_code(
            coded, numbered(candidates), carried=list(columns), with_misses=True
        )
        query = query.with_stage("Candidates", select)
        statement = self.statement(query, Sql("Candidates"), list(columns), joins_misses=False)
        sums = self.summed(statement, sum(map(cells_of, candidates)), len(columns))
        misses, spreads = np.hsplit(sums, 2)
        return CandidateSums(misses, never_zero(spreads))

    # ---- The columns of the stage Misses ----

    def misses(self) -> dict[Sql, Sql]:
        columns = {}
        for rank in self.scored:
            observed = case([(rank, int(UNITS))], otherwise=0, of=ACTUAL)
            columns[sql("miss{}", rank)] = sql("(p{} - {})", rank, observed)
        return columns

    def spread(self, rank: int) -> Sql:
        return sql("FLOOR(p{0} * ({1} - p{0}) / {1})", rank, self.dialect.literal(UNITS))

    def spreads(self) -> dict[Sql, Sql]:
        return {sql("spread{}", rank): self.spread(rank) for rank in self.scored}

    def squared_spreads(self) -> Sql:
        squares = add_up([sql("{0} * {0}", self.spread(rank)) for rank in self.scored])
        return sql("FLOOR(({}) / {})", squares, self.dialect.literal(UNITS**2 / SQUARED_UNITS))

    # ---- The statement ----

    def listed_totals(self, units: Array) -> dict[int, Sql]:
        """Each scored class's sum of lookups."""
        totals = {}
        for rank, of_class in zip(self.scored, units.T, strict=True):
            lookups = []
            for number, term in enumerate(self.listed):
                own = of_class[term.first - 1 :][: cells_of(term.axes)]
                lookups.append(self.dialect.element(own.tolist(), place_of(number)))
            totals[rank] = add_up(lookups)
        return totals

    def weights_select(self, units: Array) -> Sql:
        cells = np.arange(1, len(units) + 1)
        names = [f"w{rank}" for rank in self.scored]
        if units.size > MANY_NUMBERS:
            by_name = dict(zip(names, np.ascontiguousarray(units.T), strict=True))
            if lent := self.staging.lend({"cell": cells, **by_name}):
                return select_from(lent)
        columns: Columns = {"cell": "integer", **dict.fromkeys(names, "double")}
        rows = np.column_stack([cells, units]).astype(np.int64).tolist()
        return lookup(self.dialect, columns, rows)

    def with_misses(self, weights: Array, columns: dict[Sql, Sql], keys: list[Sql]) -> Relation:
        """The stages up to Misses, which has the `keys` of each drawn row.

        With the key CELL it has a row for each of that row's cells, which need no second reading.
        """
        dialect, query = self.dialect, self.cells
        units = np.round(weights.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT) * WEIGHT_UNITS)
        scores = [sql("s{}", rank) for rank in self.ranks]
        shared = {"key": join(keys), "outcome": self.outcome, "scored": self.scored}

        def add(name: str, template: str, width: int, **pieces: object) -> Relation:
            select = query.render(f"methods/tuned/{template}", **shared, **pieces)
            return query.with_stage(name, select, barrier=dialect.firm_barrier(width))

        carried = len(keys) + len(self.outcome)
        has_outcome = bool(self.listed) or keys == [CELL]
        width = (carried if has_outcome else 1) + len(scores)
        fit = {"cells": self.cells.rows, "weight_units": WEIGHT_UNITS}
        if self.listed:
            query = add("Fit", "fit_by_lists", width, totals=self.listed_totals(units), **fit)
        else:
            query = query.add("Weights", "methods/tuned/weights", select=self.weights_select(units))
            query = add("Fit", "fit_by_window" if has_outcome else "fit", width, **fit)
        query = add(
            "Best",
            "best",
            width=carried + len(scores) + 1,
            scores=scores,
            best=dialect.greatest(scores),
            coded=None if has_outcome else self.coded.rows,
        )
        query = add(
            "Odds",
            "odds",
            width=carried + len(scores) + 1,
            odds=[softmax.odds(dialect, score) for score in scores],
            actual_score=choose(ACTUAL, scores),
        )
        query = add(
            "Chances",
            "chances",
            width=carried + len(self.scored) + 1,
            units=UNITS,
            total=add_up([sql("o{}", rank) for rank in self.ranks]),
        )
        weighted = WEIGHT in self.outcome
        return add(
            "Misses", "misses", width=len(keys) + len(columns), columns=columns, weighted=weighted
        )

    def statement(
        self, query: Relation, cells: Sql, columns: list[Sql], joins_misses: bool
    ) -> Statement:
        self.count += 1
        select = query.render(
            "methods/tuned/sums", cells=cells, columns=columns, joins_misses=joins_misses
        )
        statement = query.statement(f"{TUNING}, pass {self.count}", select)
        longest = self.dialect.limits.statement_length
        if longest and len(statement.sql) > longest:
            raise Error(
                f"A tuned model of these columns has more weights than {self.dialect.name} takes"
                " in one statement. Leave out a column of many values or words, or use"
                " --method naive."
            )
        return statement

    def summed(self, statement: Statement, cells: int, columns: int) -> Array:
        """A row for each of so many cells."""
        table = self.session.arrow(statement) if cells * columns > MANY_NUMBERS else None
        if table is None:
            found = np.array([tuple(row) for row in self.session.rows(statement)], dtype=float)
        else:
            found = np.column_stack([np.asarray(column, dtype=float) for column in table.columns])
        # An engine without snapshots can meet a value that is newer than the counts.
        found = found.reshape(-1, columns + 1)
        found = found[~np.isnan(found[:, 0])]
        sums = np.zeros((cells, columns))
        sums[found[:, 0].astype(int) - 1] = found[:, 1:] / UNITS
        return sums


def place_of(term_index: int) -> Sql:
    return sql("place{}", term_index + 1)


def never_zero(spreads: Array) -> Array:
    """So that they can divide, even where no row is in doubt."""
    return spreads + 1 / UNITS
