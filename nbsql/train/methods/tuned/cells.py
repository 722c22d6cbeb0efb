"""The stages that give each drawn row a number, and a numbered cell for each of its terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from nbsql.model.parameters import Parameters
from nbsql.model.spec import MISSING, Term
from nbsql.pipeline.binning import search
from nbsql.pipeline.bins import with_known_bins
from nbsql.pipeline.cells import Cells
from nbsql.pipeline.fast.codes import Code
from nbsql.pipeline.inputs import Input, bind, term_inputs
from nbsql.pipeline.outcomes import outcome_columns
from nbsql.query.constants import Columns, ConstantRow, constants, numbers
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import aliased, choose
from nbsql.query.relation import ROW, WEIGHT, Relation
from nbsql.query.sampling import row_number
from nbsql.query.sql import Sql, join, sql
from nbsql.query.stages import union_all
from nbsql.train.methods.tuned.axes import Axes, Axis, cells_of

ACTUAL = Sql("nbsql_actual")
DICTIONARY: Columns = {"attribute": "text", "val": "text", "cell": "integer"}


class Numbered(NamedTuple):
    """A term, with the number of its first cell."""

    axes: Axes
    first: int


def numbered(terms: Sequence[Axes]) -> list[Numbered]:
    result, first = [], 1
    for axes in terms:
        result.append(Numbered(axes, first))
        first += cells_of(axes)
    return result


@dataclass(frozen=True)
class Coding:
    """A feature of few values is read as a code, and any other by a join to a dictionary."""

    counted: Parameters
    inputs: dict[str, Input]
    codes: dict[Axis, Code]
    uncoded: list[Axis]

    @classmethod
    def of(cls, rows: Relation, counted: Parameters, axes: Sequence[Axis]) -> Self:
        inputs = bind(rows.source, counted.spec, [counted.edges])
        codes, uncoded = {}, []
        for axis in axes:
            if axis.is_coded:
                one = replace(inputs[axis.name], counts_missing=MISSING in axis.keys)
                codes[axis] = Code(one, axis.keys)
            else:
                uncoded.append(axis)
        return cls(counted, inputs, codes, uncoded)

    def columns(self, rows: Relation, is_run_once: bool) -> list[Sql]:
        """Of the stage Coded."""
        source = rows.source
        order = [] if is_run_once else rows.columns  # so that every reading agrees
        columns = {ROW: row_number(rows, order)}
        columns[ACTUAL] = outcome_columns(rows, self.counted.classes)[Sql("actual")]
        if WEIGHT in rows.marks:
            columns[WEIGHT] = WEIGHT
        columns |= {code.input.alias: code.read() for code in self.codes.values()}
        # A dictionary is joined to these as they are.
        kept = source.subject or [source.column(axis.feature.column) for axis in self.uncoded]
        as_they_are = [rows.cell(column).value for column in dict.fromkeys(kept)]
        return aliased(columns) + as_they_are

    def cells(
        self, coded: Relation, terms: Sequence[Axes], carried: Sequence[Sql]
    ) -> tuple[Relation, Sql]:
        """The stages that it needs, and a SELECT of each row's cells beside these columns."""
        by_code, by_key = [], []
        for term in numbered(terms):
            if all(axis.is_coded for axis in term.axes):
                by_code.append(term)
            else:
                by_key.append(term)
        query, select = self.by_code(coded, by_code, carried)
        if not by_key:
            return query, select
        query = self.with_dictionary(query, by_key, carried)
        looked_up = query.render(
            "methods/tuned/cells_by_key",
            carried=carried,
            val=query.dialect.indexable_text(Sql("val")),
            barrier=query.dialect.firm_barrier(len(carried) + 2),
        )
        return query, union_all([select, looked_up])

    def by_code(
        self,
        coded: Relation,
        terms: Sequence[Numbered],
        carried: Sequence[Sql],
        with_misses: bool = False,
    ) -> tuple[Relation, Sql]:
        """Each cell has the `carried` columns of its row, or of that row's Misses."""
        query, names = self.with_codes(coded, terms, carried, with_misses)
        select = vertical(query, [cell_number(term, names) for term in terms], carried)
        return replace(query, rows=coded.rows), select

    def places(
        self, coded: Relation, terms: Sequence[Axes], carried: Sequence[Sql]
    ) -> tuple[Relation, Sql]:
        """As `cells`, but with a column for each term, which numbers its own cells from 1."""
        apart = [Numbered(axes, first=1) for axes in terms]
        query, names = self.with_codes(coded, apart, carried, with_misses=False)
        places = [cell_number(term, names) for term in apart]
        select = query.render("methods/tuned/places", carried=carried, places=places)
        return query, select

    def with_codes(
        self, coded: Relation, terms: Sequence[Numbered], carried: Sequence[Sql], with_misses: bool
    ) -> tuple[Relation, dict[Axis, Sql]]:
        """The stage Codes, and its column for each axis."""
        used = dict.fromkeys(axis for term in terms for axis in term.axes)
        names = {axis: sql("c{}", number) for number, axis in enumerate(used, 1)}
        # Coded may hold a column of the user's that has the same name as one of Misses.
        columns = [sql("m.{}", name) if with_misses else name for name in carried]
        columns += aliased({names[axis]: self.code_of(axis) for axis in used})
        codes = coded.render(
            "methods/tuned/codes", coded=coded.rows, with_misses=with_misses, columns=columns
        )
        stage = "CandidateCodes" if with_misses else "Codes"
        query = coded.with_stage(stage, codes, barrier=coded.dialect.firm_barrier(len(columns)))
        return replace(query, rows=Sql(stage)), names

    def code_of(self, axis: Axis) -> Sql:
        """From 1."""
        fine = sql("t.{}", self.codes[axis.finer or axis].input.alias)
        if not axis.finer:
            return fine
        tops = [sql("{}", top) for top in axis.tops]
        return search(fine, tops, range(1, axis.size + 1), may_be_null=False)

    def with_dictionary(
        self, coded: Relation, terms: Sequence[Numbered], carried: Sequence[Sql]
    ) -> Relation:
        """The stages Dictionary and Vals, for terms of one feature each."""
        spec = self.counted.spec
        entries = []
        for term in terms:
            (axis,) = term.axes
            entries += [(axis.name, key, cell) for cell, key in enumerate(axis.keys, term.first)]
        query = coded.with_stage("Dictionary", lookup(coded.dialect, DICTIONARY, entries))
        query, bins = with_known_bins(query, spec, self.counted.edges)
        inputs = term_inputs([Term(axis.name) for axis in self.uncoded], self.inputs)
        return Cells(name="Vals", spec=spec, terms=inputs, keep=carried, bins=bins).add_to(query)


def vertical(rows: Relation, cells: Sequence[Sql], carried: Sequence[Sql]) -> Sql:
    """A SELECT with a row for each of these expressions."""
    dialect = rows.dialect
    can_unnest = dialect.can(dialect.unnest)
    cells = [dialect.signed(cell) for cell in cells]
    return rows.render(
        "methods/tuned/cells_by_code",
        rows=rows.rows,
        carried=carried,
        cell=dialect.unnest(cells) if can_unnest else choose(Sql("j"), cells),
        terms=None if can_unnest else numbers(dialect, "j", range(1, len(cells) + 1)),
    )


def lookup(dialect: Dialect, columns: Columns, rows: Sequence[ConstantRow]) -> Sql:
    """A SELECT of texts and whole numbers, for every pass to join to."""
    if dialect.can(dialect.packed_constants):
        return dialect.packed_constants(dict(zip(columns, zip(*rows, strict=True), strict=True)))
    return constants(dialect, columns, rows)


def cell_number(term: Numbered, names: dict[Axis, Sql]) -> Sql:
    """The first axis changes slowest."""
    addends, stride, offset = [], 1, term.first
    for axis in reversed(term.axes):
        addends.append(sql("{} * {}", names[axis], stride) if stride > 1 else names[axis])
        offset -= stride  # codes count from 1
        stride *= axis.size
    return join([*addends, offset], " + ")
