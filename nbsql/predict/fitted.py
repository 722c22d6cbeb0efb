"""A model's counts at one moment, with what follows from them. It never changes."""

from dataclasses import replace
from functools import cached_property

from nbsql.data.columns import Kind
from nbsql.model.parameters import BYTES_PER_WEIGHT, Parameters, Weights
from nbsql.model.predict_one import SingleScorer
from nbsql.model.spec import PRIOR, Feature, Spec
from nbsql.pipeline.score import Scorer
from nbsql.pipeline.weights import weigh
from nbsql.query.source import Source
from nbsql.storage.plans import Store

MOST_INLINE_VALUES = 30_000


class Fitted:
    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters

    @cached_property
    def weights(self) -> Weights:
        return weigh([self.parameters])[0]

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
        return self.parameters.spec if source.long_id else self.wide_spec

    def scorer(self, source: Source, followed: Store | None) -> Scorer:
        """With the weights in the SQL, or read from the tables that are `followed`."""
        spec = self.spec_for(source)
        if followed:
            return replace(followed, dialect=source.dialect).scorer(self.parameters, spec)
        return replace(Scorer.of([self.weights]), spec=spec)

    def is_large(self, source: Source) -> bool:
        """Whether joining to the stored weights beats writing them into the statement."""
        dialect = source.dialect
        spec = self.parameters.spec
        values = sum(map(len, self.parameters.counts.by_attribute.values()))
        size = values * len(self.parameters.classes) * BYTES_PER_WEIGHT
        joinable = source.long_id or len(spec.scoring_terms) <= dialect.most_joins
        too_long = dialect.longest_statement and size > dialect.longest_statement
        return bool(too_long or (joinable and values > MOST_INLINE_VALUES))

    def can_slice(self, source: Source) -> bool:
        """Words are split by Python, which would take the slices in turn."""
        words = self.parameters.spec.treated("multinomial", "bernoulli")
        hides_row_ids = any(column.name.lower() == "_rowid_" for column in source.columns)
        return not (source.indirect or source.costly or words or hides_row_ids)
