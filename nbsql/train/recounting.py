"""Counts new rows by a model's features and bins, as a fit would but without their classes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from nbsql.data.columns import Column
from nbsql.model.parameters import Parameters
from nbsql.model.spec import NOTHING, PRIOR, Feature, Spec
from nbsql.model.tallies import Tally, tally_of
from nbsql.options import ModelOptions
from nbsql.pipeline.fast.attr_class import counted
from nbsql.pipeline.inputs import bind, term_inputs
from nbsql.pipeline.raw_data import columns_read
from nbsql.pipeline.shape import Shape
from nbsql.query.relation import Relation
from nbsql.query.source import LONG_LABEL
from nbsql.sessions.session import Session
from nbsql.train.counting import counting_queries
from nbsql.train.labels import Labels
from nbsql.train.training import Training

FEW_ROWS = 1000
ONE_CLASS = Column(LONG_LABEL.name, "integer")
MOST_LISTED_ATTRIBUTES = 1000  # of vertical rows. Beyond that, all attributes are counted.


@dataclass
class Recount:
    """By attribute."""

    values: dict[str, dict[str, float]] = field(default_factory=lambda: defaultdict(dict))
    unlisted: dict[str, float] = field(default_factory=dict)  # cells, if it has too many values
    moments: dict[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def rows(self) -> float:
        return self.values.get(PRIOR, {}).get(NOTHING, 0)

    def tally(self, feature: Feature) -> Tally:
        name = feature.name
        values = dict(self.values.get(name, {}))
        tally = tally_of(feature, self.rows, values, self.unlisted.get(name, 0))
        if name not in self.moments:
            return tally
        total, squares = self.moments[name]
        return replace(tally, total=total, squares=squares)


@dataclass(frozen=True)
class Batch:
    """Some rows, and the features to count in them."""

    session: Session
    rows: Relation
    size: int  # about how many rows there are
    model: Parameters
    spec: Spec

    @classmethod
    def of(
        cls,
        session: Session,
        rows: Relation,
        size: int,
        model: Parameters,
        features: Iterable[Feature],
        weight: str | None = None,
    ) -> Self:
        spec = replace(
            model.spec,
            target=ONE_CLASS.name,
            target_kind=ONE_CLASS.kind,
            features=tuple(features),
            pairs=(),
            unscored=(),
            missing="skip",
            weight=weight,
        )
        spec = replace(spec, long=len(spec.features) > MOST_LISTED_ATTRIBUTES)
        return cls(session, rows, size, model, spec)

    def only(self, features: Iterable[Feature]) -> Self:
        return self.of(self.session, self.rows, self.size, self.model, features, self.spec.weight)

    def as_one_class(self) -> Relation:
        rows = self.rows
        own = [column for column in rows.source.columns if column.name != ONE_CLASS.name]
        source = replace(rows.source, columns=(*own, ONE_CLASS))
        kept = tuple(column for column in columns_read(source, self.spec) if column != ONE_CLASS)
        select = rows.render(
            "checks/batch", rows=rows.rows, columns=rows.passed_on(kept), label=ONE_CLASS.name
        )
        return replace(
            rows.then("Batch", select, "anew"), source=source, columns=(*kept, ONE_CLASS)
        )

    def training(self) -> Training:
        source, sizes = self.as_one_class().source, self.known_values()
        labels = Labels(self.session, source, self.spec)
        return Training(self.session, labels, self.spec, ModelOptions(), self.size, sizes)

    def known_values(self) -> Mapping[str, int]:
        """How many values the model knows of each feature."""
        sizes = {name: len(self.model.counts.of(name)) for name in self.spec.by_name}
        return sizes | {self.model.spec.target: len(self.model.classes)}

    def queries(self) -> list[Relation]:
        """Each ends in its share of AttrClass."""
        rows, spec, edges = self.as_one_class(), self.spec, self.model.edges
        if self.size > FEW_ROWS:
            return counting_queries(self.training(), rows, spec, [edges])
        # Bundles take longer to plan than these rows take to count.
        terms = {PRIOR: [], **term_inputs(spec.terms, bind(rows.source, spec, [edges]))}
        return [counted(rows, spec, edges, bundles=[], vertical=terms)]

    def count(self, most_values: int) -> Recount:
        """Of a feature with more values than that, only the total comes back."""
        select = self.rows.render(
            "checks/tallies", shape=Shape.of(self.spec), most_values=most_values
        )
        found = self.session.rows_of_all([q.statement("Check", select) for q in self.queries()])
        result = Recount()
        for name, value, freq, *moments in found:
            if value is None:
                result.unlisted[name] = float(freq)
            elif freq:
                result.values[name][value] = float(freq)
            if moments and moments[0] is not None:
                result.moments[name] = (float(moments[0]), float(moments[1]))
        return result
