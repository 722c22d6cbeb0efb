"""A model as a scoring query sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from nbsql.data.columns import Column, Table
from nbsql.model.parameters import Edges, Weights
from nbsql.model.spec import PRIOR, Spec
from nbsql.pipeline.inputs import TermInputs, bind, term_inputs
from nbsql.pipeline.shape import Shape
from nbsql.query.source import Source
from nbsql.query.sql import Sql


@dataclass(frozen=True)
class ModelRelations:
    """The tables or stages that hold a model."""

    priors: Sql = Sql("Priors")
    weights: Sql = Sql("Weights")
    bins: Sql | None = None


@dataclass(frozen=True, kw_only=True)
class Scorer:
    """The weights are written into the SQL, one set for each split, or else are in `relations`."""

    spec: Spec
    classes: Sequence[str] = ()  # empty where only the database knows them
    positive: str | None = None
    inline: Sequence[Weights] = ()
    relations: ModelRelations = ModelRelations()
    edges: Edges | None = None  # to write into SQL over relations
    guards: Sequence[Sql] = ()  # conditions that hold, or else stop the statement
    row_name: Column | None = None  # an id, known to be unique, to use in place of row numbers
    blind_info: Table | None = None  # the spec is only what the user declared; this has the rest

    @classmethod
    def of(cls, splits: Sequence[Weights], positive: str | None = None) -> Self:
        first = splits[0]
        spec = first.parameters.spec
        return cls(spec=spec, classes=first.classes, positive=positive, inline=splits)

    def guarded(self, guards: Sequence[Sql]) -> Self:
        return replace(self, guards=[*self.guards, *guards])

    @property
    def can_rule_out(self) -> bool:
        return bool(self.blind_info) or self.spec.smoothing == "none"

    def shape(self, by_split: bool) -> Shape:
        shape = Shape.of(self.spec, by_split)
        may_be_gaussian = self.blind_info and self.relations.bins
        return replace(shape, moments=True) if may_be_gaussian else shape

    def terms(self, source: Source) -> TermInputs:
        edges = [weights.parameters.edges for weights in self.inline]
        if self.edges is not None:
            edges.append(self.edges)
        inputs = bind(source, self.spec, edges, self.spec.scoring_terms)
        if self.blind_info:  # the model's tables say whether a number is binned, and NULL counted
            inputs = {
                name: replace(one, has_key=True, counts_missing=True)
                for name, one in inputs.items()
            }
        return {PRIOR: [], **term_inputs(self.spec.scoring_terms, inputs)}
