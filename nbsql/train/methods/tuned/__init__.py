"""Tuned: each cell's weight is learned, from its observed rows against its expected ones.

learner       the steps, in order
draw          which rows are learned from
bins, axes    each feature's cells
cells         the SQL that finds each row's cells, which `staging` keeps
passes        the SQL that scores the rows and sums their misses for each cell
effects       what is expected of a term's weights before any row is seen
descent       from the sums to better weights
evidence      from the same sums to how large each term's weights may be
interactions  which pairs and triples to add
result        the model that is stored
"""

from dataclasses import replace
from typing import override

from nbsql.model.parameters import Parameters
from nbsql.model.spec import Spec
from nbsql.query.relation import Relation
from nbsql.train.methods.method import Method
from nbsql.train.staged_counts import StagedCounts
from nbsql.train.training import Training


class Tuned(Method):
    idle_options = (
        "bins",
        "binning",
        "gaussian",
        "missing",
        "smoothing",
        "floor",
        "alpha",
        "text_model",
    )

    @override
    def adjusted(self, spec: Spec) -> Spec:
        """Being missing is a value, where rows are wide. A word counts once in a text."""
        features = tuple(
            replace(feature, treatment="bernoulli") if feature.is_words else feature
            for feature in spec.features
        )
        return replace(spec, features=features, missing="category")

    @override
    def learn(
        self, training: Training, rows: Relation, staged: StagedCounts | None = None
    ) -> Parameters:
        from nbsql.train.methods.tuned.learner import learn  # NumPy is slow to import

        return learn(training, rows)
