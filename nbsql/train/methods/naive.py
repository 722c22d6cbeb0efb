"""The articles' method: the counts are the model, and the Weights stage gives its weights."""

from collections.abc import Sequence
from typing import NamedTuple, TypeGuard, override

from nbsql.model.parameters import RULED_OUT, Gaussian, Parameters, Weights
from nbsql.model.spec import NOTHING, PRIOR
from nbsql.pipeline.in_process import run_in_process
from nbsql.pipeline.priors import priors
from nbsql.pipeline.shape import COUNT_COLUMNS, WEIGHT_COLUMNS, Shape
from nbsql.pipeline.weights import Counted, weights
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, Statement
from nbsql.query.stages import Query, select_from
from nbsql.train.counting import count, counting_queries
from nbsql.train.edges import find_edges
from nbsql.train.limits import check_limits
from nbsql.train.methods.method import Method, Structure
from nbsql.train.sample import Sample
from nbsql.train.staged_counts import StagedCounts
from nbsql.train.supervised import cut_by_class
from nbsql.train.training import Training


class Naive(Method):
    can_update = True

    def structure(self, training: Training, rows: Relation) -> Structure:
        """All that Python must choose. A script then counts by this."""
        if training.options.binning == "supervised":
            sample = Sample(training, rows)
            cut_by_class(sample)
            return Structure(training.spec, sample.edges)
        (edges,) = find_edges(training, rows)
        return Structure(training.spec, edges)

    @override
    def learn(
        self, training: Training, rows: Relation, staged: StagedCounts | None = None
    ) -> Parameters:
        spec, edges = self.structure(training, rows)
        if staged:
            (query,) = counting_queries(training, rows, spec, [edges])
            counts = staged.fill(query, Shape.of(spec))
        else:
            (counts,) = count(training, rows, spec, [edges])
        parameters = Parameters(spec, edges, counts)
        check_limits(parameters, rows.dialect.limits)
        return parameters

    @override
    def weights(self, splits: Sequence[Parameters], classes: Sequence[str] = ()) -> list[Weights]:
        spec, classes = splits[0].spec, list(classes or splits[0].classes)
        shape = Shape.of(spec, split=True)
        counts = [
            (split, *row)
            for split, model in enumerate(splits)
            for row in model.counts.rows(shape.pairs, shape.moments)
        ]

        def build(query: Query) -> Statement:
            counted = Counted(by_split=True)
            query = query.with_constants("AttrClass", shape.only(COUNT_COLUMNS), counts)
            query = priors(query, spec, counted.counts, by_split=True)
            query = weights(query, spec, counted)
            select = select_from(Sql("Weights"), shape.padded(WEIGHT_COLUMNS))
            return query.statement("Weights", select)

        result = [Weights(model, classes) for model in splits]
        indexes = {label: index for index, label in enumerate(classes)}
        for row in map(Weighed._make, run_in_process(build, len(counts))):
            record(result[row.split], row, indexes[row.label])
        return result


def is_counted(method: Method) -> TypeGuard[Naive]:
    """Whether its weights follow from its counts, so that SQL alone can work them out."""
    return isinstance(method, Naive)


class Weighed(NamedTuple):
    """A row of the Weights stage."""

    split: int
    attribute: str
    val: str
    given: str | None
    label: str
    probability: float | None
    weight: float
    mean: float
    curve: float | None  # only for a Gaussian feature


def record(weights: Weights, row: Weighed, class_index: int) -> None:
    classes = len(weights.classes)
    by_value = weights.cells.setdefault(row.attribute, {})
    key = (row.val, NOTHING if row.given is None else row.given)
    if key not in by_value:
        by_value[key] = [RULED_OUT if row.attribute == PRIOR else 0.0] * classes
    by_value[key][class_index] = row.weight
    if row.curve is not None:
        flat = [Gaussian(mean=0.0, curve=0.0)] * classes
        weights.gaussians.setdefault(row.attribute, flat)[class_index] = Gaussian(
            row.mean, row.curve
        )
