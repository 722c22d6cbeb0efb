"""The values along one side of a learned effect, and the training rows that had each."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from nbsql.data.columns import Kind
from nbsql.model.parameters import Parameters
from nbsql.model.spec import MISSING, NOTHING, Feature
from nbsql.present.bins import bin_labels
from nbsql.present.information import ByClass
from nbsql.present.values import value_label, value_rank


@dataclass
class Axis:
    feature: Feature
    rows: Mapping[str, float]  # by key; estimated where there are no `counts`
    counts: Mapping[str, ByClass] | None = None
    edges: Sequence[float] = ()

    @property
    def name(self) -> str:
        return self.feature.name if self.feature.is_calendar else self.feature.column

    @property
    def kind(self) -> Kind:
        return self.feature.kind

    @cached_property
    def bins(self) -> list[str]:
        return bin_labels(self.edges, self.kind) if self.feature.is_numeric else []

    def label(self, key: str) -> str:
        if self.feature.is_words and key == NOTHING:
            return "(any text)"
        return value_label(self.feature, key, self.bins)

    def rank(self, key: str) -> tuple[float, str]:
        return value_rank(self.feature, key)

    def bin_keys(self) -> list[str]:
        """From the first bin that has training rows to the last."""
        filled = [int(key) for key in self.rows if key != MISSING]
        return [str(n) for n in range(min(filled, default=1), max(filled, default=0) + 1)]


def axis_of(model: Parameters, features: Sequence[Feature]) -> Axis:
    """One axis for several binnings of a number, cut wherever any of them is."""
    finest = max(features, key=lambda feature: len(model.edges.get(feature.name, ())))
    counts = {key: by_class for (key, _), by_class in model.counts.of(finest.name).items()}
    rows = {key: sum(by_class.values()) for key, by_class in counts.items()}
    if finest.treatment != "bins":
        return Axis(finest, rows, counts)
    edges = sorted({edge for feature in features for edge in model.edges[feature.name]})
    counted_edges = model.edges[finest.name]
    if len(edges) == len(counted_edges):
        return Axis(finest, rows, counts, edges)
    shared_out = {}
    parts = bins_within(edges, counted_edges)
    for key, size in rows.items():
        for part in parts[key]:
            shared_out[part] = size / len(parts[key])
    return Axis(finest, shared_out, None, edges)


def bins_within(fine: Sequence[float], coarse: Sequence[float]) -> dict[str, list[str]]:
    """For each coarse bin, the fine ones that it covers."""
    within = {MISSING: [MISSING]}
    for number, top in enumerate([*fine, float("inf")], 1):
        within.setdefault(str(bisect_left(coarse, top) + 1), []).append(str(number))
    return within
