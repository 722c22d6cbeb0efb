"""Bins: the one rule for where numbers are cut, and known edges as a relation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from nbsql.data.columns import match_name
from nbsql.model.parameters import LARGEST, Edges
from nbsql.model.spec import NOTHING, Spec, Term
from nbsql.options import ModelOptions
from nbsql.pipeline.cells import Cells
from nbsql.pipeline.inputs import bind, term_inputs
from nbsql.pipeline.raw_data import raw_data
from nbsql.pipeline.shape import BIN_COLUMNS, Shape
from nbsql.query.constants import ConstantRow, constants, numbers
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, sql
from nbsql.query.stages import distinct_rows

# "range" is "width" for a column that is known to have many values.
Rule = Literal["quantile", "width", "range"]


class Bin(NamedTuple):
    attribute: str
    val: str
    low: float
    high: float
    centre: float | None


@dataclass(frozen=True, kw_only=True)
class Cutting:
    """Which features to find edges for, and how."""

    spec: Spec
    names: Sequence[str]
    rule: Rule
    bins: int
    given: Edges = field(default_factory=dict)
    splits: int = 1
    folds: int | None = None  # the rows are marked by fold, and each learns from the others

    @classmethod
    def of(cls, spec: Spec, options: ModelOptions, splits: int = 1) -> Cutting:
        """All that the options ask for."""
        return cls(
            spec=spec,
            names=spec.numeric,
            rule="width" if options.binning == "width" else "quantile",
            bins=options.bins,
            given=given_edges(spec, options),
            splits=splits,
        )

    def with_bins(self, rows: Relation) -> Relation:
        rows = self.with_edges(rows)
        attribute = partition(rows)
        number = sql("ROW_NUMBER() OVER (PARTITION BY {} ORDER BY high)", attribute)
        return rows.add(
            "Bins",
            "pipeline/bins/bins",
            attribute=attribute,
            number_as_text=rows.dialect.integer_text(number),
            high=rows.dialect.nullable(Sql("high")),
            least=-LARGEST,
        )

    def with_edges(self, rows: Relation) -> Relation:
        """Edges has a row for the top of each bin, or for a Gaussian feature's centre."""
        learned = [name for name in self.names if name not in self.given]
        gaussians = set(self.spec.treated("gaussian"))
        centred = [name for name in learned if name in gaussians]
        cut = [name for name in learned if name not in gaussians]
        if learned:
            rows = with_numbers(rows, self.spec, learned)

        def edges(template: str, names: Sequence[str], **pieces: object) -> Sql:
            is_wanted = Sql("x IS NOT NULL")
            if cut and centred:
                is_wanted = sql("{} AND attribute IN ({})", is_wanted, rows.dialect.literals(names))
            return rows.render(
                f"pipeline/bins/{template}",
                shape=Shape.of(self.spec, rows.by_split),
                attribute=partition(rows),
                is_wanted=is_wanted,
                count=rows.row_count,
                bins=self.bins,
                by_quantile=self.rule == "quantile",
                largest=LARGEST,
                **pieces,
            )

        selects = []
        if cut and self.rule != "range":
            if self.folds:
                folds = numbers(rows.dialect, "split", range(1, self.folds + 1))
                rows = rows.with_stage("Spread", edges("spread_of_other_folds", cut, folds=folds))
            else:
                rows = rows.with_stage("Spread", edges("spread", cut))
            rows = rows.with_stage("Marked", edges("marked", cut))
            rows = rows.with_stage("Placed", edges("placed", cut))
            selects.append(edges("edges_between", cut))
        if cut and self.rule != "quantile":
            steps = numbers(rows.dialect, "step", range(1, self.bins + 1))
            selects.append(
                edges("edges_by_width", cut, steps=steps, of_marked=self.rule == "width")
            )
        if centred:
            selects.append(edges("centres", centred))
        if self.given:
            selects.append(self.given_as_rows(rows))
        return rows.with_stage("Edges", distinct_rows(rows.dialect, selects))

    def given_as_rows(self, rows: Relation) -> Sql:
        edges: list[ConstantRow] = [
            (name, edge, None) for name, own in self.given.items() for edge in (*own, LARGEST)
        ]
        if rows.by_split:
            edges = [(split, *edge) for split in range(1, self.splits + 1) for edge in edges]
        shape = Shape.of(self.spec, rows.by_split)
        columns = shape.only({"attribute": "text", "high": "double", "centre": "double"})
        return sql("SELECT * FROM ({}) g", constants(rows.dialect, columns, edges))


def with_numbers(rows: Relation, spec: Spec, names: Sequence[str]) -> Relation:
    """The stage Numbers: a row of attribute and x for each labelled row and each of these."""
    terms = [Term(name) for name in names]
    inputs = bind(rows.source, spec, terms=terms)
    columns = [one.column for one in inputs.values()] + rows.source.subject
    rows = raw_data(rows, spec, columns=columns)
    cells = Cells(
        name="Numbers",
        spec=replace(spec, pairs=()),
        terms=term_inputs(terms, inputs),
        keep=rows.counted_marks,
        only_numbers=names,
    )
    return cells.add_to(rows)


def partition(rows: Relation) -> Sql:
    return Sql("split, attribute" if rows.by_split else "attribute")


def given_edges(spec: Spec, options: ModelOptions) -> Edges:
    binned = spec.treated("bins")
    named = {match_name(name, binned): edges for name, edges in options.given_edges().items()}
    return {name: edges for name, edges in named.items() if name}


def bins_of(spec: Spec, edges: Edges, names: Iterable[str]) -> list[Bin]:
    bins = []
    for name in names:
        own = edges.get(name, ())
        if spec.by_name[name].treatment == "gaussian":
            bins.append(Bin(name, NOTHING, -LARGEST, LARGEST, centre=own[0] if own else 0.0))
            continue
        bounds = [-LARGEST, *own, LARGEST]
        for number in range(1, len(bounds)):
            bins.append(Bin(name, str(number), bounds[number - 1], bounds[number], centre=None))
    return bins


def with_known_bins(rows: Relation, spec: Spec, edges: Edges) -> tuple[Relation, Sql | None]:
    """A Bins stage of constants, for the features whose edges are not written into expressions."""
    names = spec.numeric if rows.source.long else spec.treated("gaussian")
    if not names:
        return rows, None
    return rows.with_constants("Bins", BIN_COLUMNS, bins_of(spec, edges, names)), Sql("Bins")
