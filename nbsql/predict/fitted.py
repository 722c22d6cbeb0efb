"""A model's counts at one moment, with what follows from them. It never changes."""

from dataclasses import replace
from functools import cached_property

from nbsql.data.columns import Kind, match_name
from nbsql.errors import Error
from nbsql.model.parameters import BYTES_PER_WEIGHT, Parameters, Weights
from nbsql.model.predict_one import SingleScorer
from nbsql.model.spec import PRIOR, Feature, Spec
from nbsql.pipeline.scorer import Scorer
from nbsql.predict.scorers import known_scorer
from nbsql.query.source import Source
from nbsql.storage.tables import ModelTables
from nbsql.train.methods import method_named

MOST_INLINE_VALUES = 30_000


class Fitted:
    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters

    @cached_property
    def weights(self) -> Weights:
        (weights,) = method_named(self.parameters.spec.method).weights([self.parameters])
        return weights

    @cached_property
    def single(self) -> SingleScorer:
        return SingleScorer(self.weights, self.wide_spec)

    @cached_property
    def wide_spec(self) -> Spec:
        """The spec with every attribute of a --long model listed, to find them as columns."""
        spec = self.parameters.spec
        if not spec.long:
            return spec
        unlisted = self.parameters.counts.by_attribute.keys() - spec.by_name.keys() - {PRIOR}
        extra = tuple(Feature(name, name, "text", "category") for name in sorted(unlisted))
        return replace(spec, features=spec.features + extra)

    @property
    def kinds(self) -> dict[str, Kind]:
        """The kind of each column that scoring reads."""
        return {feature.column: feature.kind for feature in self.wide_spec.features}

    def spec_for(self, source: Source) -> Spec:
        self.check_shape(source)
        return self.parameters.spec if source.long else self.wide_spec

    def check_shape(self, source: Source) -> None:
        if source.long or not self.parameters.spec.long:
            return
        names = list(source.by_name)
        if not any(match_name(name, names) for name in self.kinds):
            raise Error(
                f"The model was fitted on vertical rows, and no attribute is a column of"
                f" {source.name}. If these are vertical too, add --long ID,ATTRIBUTE,VALUE."
            )

    def scorer(self, source: Source, followed: ModelTables | None) -> Scorer:
        """With the weights in the SQL, or read from the tables that are `followed`."""
        spec = self.spec_for(source)
        if followed:
            return known_scorer(
                ModelTables.of(source.dialect, followed.name), self.parameters, spec
            )
        return replace(Scorer.of([self.weights]), spec=spec)

    def is_large(self, source: Source) -> bool:
        """Whether joining to the stored weights beats writing them into the statement."""
        limits = source.dialect.limits
        spec = self.parameters.spec
        learned = self.parameters.learned
        cells = learned.cells if learned else self.parameters.counts.by_attribute
        values = sum(map(len, cells.values()))
        size = values * len(self.parameters.classes) * BYTES_PER_WEIGHT
        joinable = source.long or len(spec.scoring_terms) <= limits.joins
        too_long = limits.statement_length and size > limits.statement_length
        return bool(too_long or (joinable and values > MOST_INLINE_VALUES))
