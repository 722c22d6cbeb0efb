"""What the rest of nbsql asks of a method."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from nbsql.errors import Error
from nbsql.model.parameters import Edges, Parameters, Weights
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions
from nbsql.pipeline.priors import AnyQuery
from nbsql.pipeline.weights import Counted
from nbsql.query.relation import Relation
from nbsql.train.staged_counts import StagedCounts
from nbsql.train.training import Training


class Structure(NamedTuple):
    """All that is chosen before the counting: the bins, and any pairs and their strengths."""

    spec: Spec
    edges: Edges


class Method(ABC):
    can_update: bool  # more rows only add to its counts, so that update and forget work

    def check(self, options: ModelOptions) -> None:  # noqa: B027
        """Refuses the options that it cannot honour."""

    def adjusted(self, spec: Spec) -> Spec:
        """With any rule of its own."""
        return spec

    @abstractmethod
    def structure(self, training: Training, rows: Relation) -> Structure:
        """All that Python must choose. A script never calls `learn`, but counts by this."""

    @abstractmethod
    def learn(
        self, training: Training, rows: Relation, staged: StagedCounts | None = None
    ) -> Parameters:
        """From these of the training rows, which may be one side of a split."""

    @abstractmethod
    def weights(self, splits: Sequence[Parameters], classes: Sequence[str] = ()) -> list[Weights]:
        """Of models that share a spec. One of the `classes` that a model lacks is ruled out."""

    @abstractmethod
    def weights_stage(self, query: AnyQuery, spec: Spec, counted: Counted) -> AnyQuery:
        """The same as the stage Weights, to fill a model's table."""

    def refuse_change(self, spec: Spec) -> None:
        if not self.can_update:
            raise Error(f"A {spec.method} model cannot take rows in or out. Fit it again.")
