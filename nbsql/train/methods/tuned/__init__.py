"""Tuned: singles, pairs and triples, each with the strength that predicts best."""

from dataclasses import replace

from typing_extensions import override

from nbsql.errors import missing_extra
from nbsql.model.parameters import Counts, Learned, Parameters, learned_weights
from nbsql.model.spec import NOTHING, Spec
from nbsql.options import ModelOptions, require
from nbsql.pipeline.priors import AnyQuery
from nbsql.pipeline.shape import Shape
from nbsql.pipeline.weights import Counted, weights
from nbsql.query.constants import constants
from nbsql.query.relation import Relation
from nbsql.train.methods.method import Structure
from nbsql.train.methods.naive import Naive
from nbsql.train.sample import Sample
from nbsql.train.training import Training


class Tuned(Naive):
    can_update = False

    @override
    def learn(self, training, rows, staged=None):
        old = super().learn(training, rows)
        (w,) = super().weights([old])
        spec = old.spec
        unscored = tuple(n for n, s in spec.strengths.items() if not s)
        counts = Counts(
            {c: n for c, n in old.counts.freq.items() if c[2] == NOTHING}, old.counts.moments
        )
        return Parameters(
            replace(spec, strengths={}, unscored=unscored),
            old.edges,
            counts,
            Learned(w.cells, w.gaussians),
        )

    @override
    def weights(self, splits, classes=()):
        if not splits[0].learned:
            return super().weights(splits, classes)
        return [learned_weights(model, list(classes or model.classes)) for model in splits]

    @override
    def check(self, options: ModelOptions) -> None:
        require(
            options.smoothing != "none",
            "--method tuned cannot weigh a probability of zero. Leave out --smoothing none.",
        )

    @override
    def adjusted(self, spec: Spec) -> Spec:
        return replace(spec, missing="category")

    @override
    def structure(self, training: Training, rows: Relation) -> Structure:
        try:
            from nbsql.train.methods.tuned.strengths import tune  # it needs NumPy and SciPy
        except ImportError:
            raise missing_extra("--method tuned", "tuned") from None
        # Each row must fall in the same fold in every query.
        return tune(Sample(training, rows, stable=True))

    @override
    def weights_stage(self, query: AnyQuery, spec: Spec, counted: Counted) -> AnyQuery:
        if not spec.strengths:
            return weights(query, spec, counted)
        rows = list(spec.strengths.items())
        return weights(query, spec, counted, name="Logs").add(
            "Weights",
            "methods/tuned/weights",
            shape=Shape.of(spec, counted.by_split),
            strengths=constants(query.dialect, {"attribute": "text", "strength": "double"}, rows),
        )
