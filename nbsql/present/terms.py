"""What the counts of one term say: a table by value and class, and how much it tells."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from nbsql.model.parameters import Parameters
from nbsql.model.spec import MISSING, NOTHING, PARENT_SEPARATOR, PRIOR, Feature, Term
from nbsql.present.bins import bin_labels
from nbsql.present.information import ByClass, Gaussian, bits, class_bits, sliced, summed

Key = tuple[str, str]  # a value, and the values of the parents that are given


@dataclass
class TermCounts:
    model: Parameters
    term: Term

    @property
    def feature(self) -> Feature:
        return self.feature_named(self.term.feature)

    def feature_named(self, name: str) -> Feature:
        """A --long model lists only the attributes that are not plain categories."""
        return self.model.spec.by_name.get(name) or Feature(name, name, "text", "category")

    @property
    def strength(self) -> float:
        return self.model.spec.strengths.get(self.term.name, 1.0)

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
            return [self.rank(name, value) for name, value in reversed(self.parts(key))]

        return sorted(self.cells, key=ranks)

    def rank(self, name: str, value: str) -> tuple[float, str]:
        if value == MISSING:
            return math.inf, value
        feature = self.feature_named(name)
        if feature.treatment == "bins" or feature.kind in ("integer", "number"):
            return float(value), value
        return 0, value

    def parts(self, key: Key) -> list[tuple[str, str]]:
        """The name of each feature of the term, with its value."""
        value, given = key
        parents = given.split(PARENT_SEPARATOR, len(self.term.given) - 1)
        return list(zip(self.term.features, [value, *parents], strict=False))

    @cached_property
    def bins(self) -> dict[str, list[str]]:
        return {
            feature.name: bin_labels(self.model.edges[feature.name], feature.kind)
            for feature in map(self.feature_named, self.term.features)
            if feature.treatment == "bins"
        }

    def label(self, key: Key) -> str:
        own, *parents = [self.spelled(name, value) for name, value in self.parts(key)]
        return f"{own} | {', '.join(parents)}" if parents else own

    def spelled(self, name: str, value: str) -> str:
        if value == MISSING:
            return "(missing)"
        return self.bins[name][int(value) - 1] if name in self.bins else value


def ranked_terms(model: Parameters) -> list[TermCounts]:
    """Most telling first."""
    terms = {term.name: term for term in model.spec.terms}
    for name in sorted(model.counts.by_attribute):
        if name != PRIOR and name not in terms:
            terms[name] = Term(name)
    counted = [TermCounts(model, term) for term in terms.values()]
    return sorted(counted, key=lambda each: -round(each.information, 12))
