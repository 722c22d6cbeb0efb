"""What the rest of nbsql asks of a method."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

from nbsql.model.parameters import Edges, Parameters, Weights, learned_weights
from nbsql.model.spec import Spec
from nbsql.options import flag_of, require
from nbsql.query.relation import Relation
from nbsql.train.staged_counts import StagedCounts
from nbsql.train.training import Training


class Structure(NamedTuple):
    """All that is chosen before the counting: the bins, and any pairs."""

    spec: Spec
    edges: Edges


class Method(ABC):
    """It gives `Parameters.learned`, unless it is a `Naive`, whose weights follow from counts."""

    can_update = False  # more rows only add to its counts, so that update and forget work
    idle_options: tuple[str, ...] = ()  # they would have no effect, and so are refused

    def refuse_idle_options(self, name: str, given: Collection[str]) -> None:
        for option in self.idle_options:
            require(
                option not in given,
                f"{flag_of(option)} has no effect on a {name} model. Leave it out.",
            )

    def adjusted(self, spec: Spec) -> Spec:
        """With any rule of its own."""
        return spec

    @abstractmethod
    def learn(
        self, training: Training, rows: Relation, staged: StagedCounts | None = None
    ) -> Parameters:
        """From these of the training rows, which may be one side of a split."""

    def weights(self, splits: Sequence[Parameters], classes: Sequence[str] = ()) -> list[Weights]:
        """Of models that share a spec. One of the `classes` that a model lacks is ruled out."""
        return [learned_weights(model, list(classes or model.classes)) for model in splits]
