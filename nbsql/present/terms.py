"""What the counts of one term say: a table by value and class, and how much it tells."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

from nbsql.model.parameters import Parameters
from nbsql.model.spec import NOTHING, Feature, Term, keys_in
from nbsql.present.bins import bin_labels
from nbsql.present.information import ByClass, Gaussian, bits, class_bits, sliced, summed
from nbsql.present.values import feature_named, laid_out, unlisted_terms, value_label, value_rank

Key = tuple[str, str]  # a value, and the values of the parents that are given


@dataclass
class TermCounts:
    model: Parameters
    term: Term

    @cached_property
    def features(self) -> list[Feature]:
        return [feature_named(self.model.spec, name) for name in self.term.features]

    @property
    def feature(self) -> Feature:
        return self.features[0]

    @cached_property
    def cells(self) -> Mapping[Key, ByClass]:
        cells = self.model.counts.of(self.term.name)
        if not self.feature.is_words:
            return cells
        return {(word, given): counts for (word, given), counts in cells.items() if word != NOTHING}

    @cached_property
    def by_given(self) -> dict[str, list[ByClass]]:
        tables = defaultdict(list)
        for (_, given), counts in self.cells.items():
            tables[given].append(counts)
        return tables

    @cached_property
    def totals(self) -> dict[str, ByClass]:
        """The denominators of P(value | class), for each value of the parents."""
        if self.feature.treatment == "bernoulli":
            return {NOTHING: self.model.counts.of(self.term.name).get((NOTHING, NOTHING), {})}
        return {given: summed(table) for given, table in self.by_given.items()}

    def size(self, key: Key) -> float:
        return sum(self.cells[key].values())

    def probability(self, key: Key, label: str) -> float | None:
        _, given = key
        total = self.totals[given].get(label)
        return self.cells[key].get(label, 0) / total if total else None

    def probability_in_any_class(self, key: Key) -> float:
        _, given = key
        return self.size(key) / sum(self.totals[given].values())

    @cached_property
    def gaussians(self) -> dict[str, Gaussian]:
        """By class, with the sample standard deviation. Empty for other treatments."""
        if self.feature.treatment != "gaussian":
            return {}
        name = self.term.name
        gaussians = {}
        for label, rows in self.cells.get((NOTHING, NOTHING), {}).items():
            centre = self.model.edges[name][0]  # the sums are of distances from it
            total, squares = self.model.counts.moments[name, NOTHING, NOTHING, label]
            variance = max(0, squares - total * total / rows) / (rows - 1) if rows > 1 else 0
            gaussians[label] = Gaussian(centre + total / rows, math.sqrt(variance))
        return gaussians

    def pooled_density(self) -> NormalDist:
        """Of a Gaussian feature, over all classes."""
        name = self.term.name
        rows = self.size((NOTHING, NOTHING))
        sums = [self.model.counts.moments[name, NOTHING, NOTHING, each] for each in self.gaussians]
        mean, mean_square = (sum(column) / rows for column in zip(*sums, strict=True))
        deviation = math.sqrt(max(0, mean_square - mean * mean))
        return NormalDist(self.model.edges[name][0] + mean, deviation or 1)

    @cached_property
    def word_bits(self) -> dict[Key, float]:
        totals = self.totals.get(NOTHING, {})
        by_word = {}
        for key, present in self.cells.items():
            absent = {label: total - present.get(label, 0) for label, total in totals.items()}
            by_word[key] = bits([present, absent])
        return by_word

    @cached_property
    def information(self) -> float:
        """Mutual information with the class, in bits a row. A missing cell tells nothing."""
        class_rows = self.model.class_rows
        if self.feature.is_words:
            # Words repeat each other, so their sum can pass all that there is to know.
            total = min(sum(self.word_bits.values()), class_bits(class_rows))
        elif self.gaussians:
            total = bits(sliced(self.gaussians, self.totals[NOTHING]))
        else:
            total = sum(bits(table) for table in self.by_given.values())
        return total / sum(class_rows.values())

    def in_order(self) -> list[Key]:
        """Words go by how telling they are, and other values in their own order, parents first."""
        if self.feature.is_words:
            return sorted(self.cells, key=lambda key: (-self.word_bits[key], key))

        def ranks(key: Key) -> list[tuple[float, str]]:
            return [value_rank(feature, value) for feature, value in reversed(self.parts(key))]

        return sorted(self.cells, key=ranks)

    @cached_property
    def bins(self) -> dict[str, list[str]]:
        return {
            feature.name: bin_labels(self.model.edges[feature.name], feature.kind)
            for feature in self.features
            if feature.treatment == "bins"
        }

    def parts(self, key: Key) -> list[tuple[Feature, str]]:
        """Each feature of the term, with its value."""
        return list(zip(self.features, keys_in(*key, len(self.features)), strict=True))

    def label(self, key: Key) -> str:
        labels = [
            value_label(feature, value, self.bins.get(feature.name, []))
            for feature, value in self.parts(key)
        ]
        return laid_out(labels)


def ranked_terms(model: Parameters) -> list[TermCounts]:
    """Most telling first."""
    terms = model.spec.terms + unlisted_terms(model.spec, set(model.counts.by_attribute))
    counted = [TermCounts(model, term) for term in terms]
    return sorted(counted, key=lambda each: -round(each.information, 12))
