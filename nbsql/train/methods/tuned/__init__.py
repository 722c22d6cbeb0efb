"""Tuned: singles, pairs and triples, each with the strength that predicts best."""

from dataclasses import replace

from typing_extensions import override

from nbsql.errors import missing_extra
from nbsql.model.parameters import Counts, Gaussian, Learned, Parameters
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions, require
from nbsql.query.relation import Relation
from nbsql.train.counting import count
from nbsql.train.limits import check_limits
from nbsql.train.methods.method import Method, Structure
from nbsql.train.methods.naive import Naive
from nbsql.train.sample import Sample
from nbsql.train.staged_counts import StagedCounts
from nbsql.train.training import Training


class Tuned(Method):
    @override
    def learn(
        self, training: Training, rows: Relation, staged: StagedCounts | None = None
    ) -> Parameters:
        spec, edges = self.structure(training, rows)
        (counts,) = count(training, rows, spec, [edges])
        counted = Parameters(spec, edges, counts)
        check_limits(counted, rows.dialect.limits)
        (naive,) = Naive().weights([counted])
        learned = Learned(cells={})
        for name, by_value in naive.cells.items():
            if strength := spec.strengths.get(name, 1.0):
                learned.cells[name] = {
                    key: [weight * strength for weight in own] for key, own in by_value.items()
                }
                if name in naive.gaussians:
                    learned.gaussians[name] = [
                        Gaussian(mean, curve * strength) for mean, curve in naive.gaussians[name]
                    ]
        unscored = tuple(name for name, strength in spec.strengths.items() if not strength)
        pairs = {pair.name for pair in spec.pairs}
        freq = {cell: n for cell, n in counts.freq.items() if cell[0] not in pairs}
        singles = Counts(freq, counts.moments, counts.unlabelled)
        return Parameters(replace(spec, strengths={}, unscored=unscored), edges, singles, learned)

    @override
    def check(self, options: ModelOptions) -> None:
        require(
            options.smoothing != "none",
            "--method tuned cannot weigh a probability of zero. Leave out --smoothing none.",
        )

    @override
    def adjusted(self, spec: Spec) -> Spec:
        return replace(spec, missing="category")

    def structure(self, training: Training, rows: Relation) -> Structure:
        try:
            from nbsql.train.methods.tuned.strengths import tune  # it needs NumPy and SciPy
        except ImportError:
            raise missing_extra("--method tuned", "tuned") from None
        # Each row must fall in the same fold in every query.
        return tune(Sample(training, rows, stable=True))
