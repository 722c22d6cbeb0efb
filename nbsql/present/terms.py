"""What the counts of one term say: a table by value and class, and how much it tells."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

from nbsql.model.parameters import Parameters
from nbsql.model.spec import MISSING, NOTHING, PARENT_SEPARATOR, PRIOR, Feature, Term
from nbsql.present.bins import bin_labels

ByClass = Mapping[str, float]
Key = tuple[str, str]  # value, given
BELL_SLICES = 64


@dataclass
class TermCounts:
    model: Parameters
    term: Term

    def feature(self, name: str = "") -> Feature:
        """A --long model lists only the attributes that are not plain categories."""
        name = name or self.term.feature
        return self.model.spec.by_name.get(name) or Feature(name, name, "text", "category")

    @property
    def strength(self) -> float:
        return self.model.spec.strengths.get(self.term.name, 1.0)

    @cached_property
    def cells(self) -> Mapping[Key, ByClass]:
        cells = self.model.counts.of(self.term.name)
        if self.feature().is_words:
            return {key: counts for key, counts in cells.items() if key[0] != NOTHING}
        return cells

    @cached_property
    def groups(self) -> dict[str, list[ByClass]]:
        groups = defaultdict(list)
        for (_, given), counts in self.cells.items():
            groups[given].append(counts)
        return groups

    @cached_property
    def totals(self) -> dict[str, ByClass]:
        """The denominators of P(value | class), for each value of the parents."""
        if self.feature().treatment == "bernoulli":
            return {NOTHING: self.model.counts.of(self.term.name).get((NOTHING, NOTHING), {})}
        return {given: summed(group) for given, group in self.groups.items()}

    def probability(self, key: Key, label: str) -> float | None:
        total = self.totals[key[1]].get(label)
        return self.cells[key].get(label, 0) / total if total else None

    @cached_property
    def gaussians(self) -> dict[str, tuple[float, float]]:
        """A Gaussian feature's mean and sample standard deviation, by class."""
        name, gaussians = self.term.name, {}
        if self.feature().treatment == "gaussian":
            for label, rows in self.cells.get((NOTHING, NOTHING), {}).items():
                total, squares = self.model.counts.moments[name, NOTHING, NOTHING, label]
                variance = max(0, squares - total * total / rows) / (rows - 1) if rows > 1 else 0
                gaussians[label] = self.model.edges[name][0] + total / rows, math.sqrt(variance)
        return gaussians

    @cached_property
    def word_bits(self) -> dict[Key, float]:
        totals = self.totals.get(NOTHING, {})
        return {
            key: bits([counts, {label: n - counts.get(label, 0) for label, n in totals.items()}])
            for key, counts in self.cells.items()
        }

    @cached_property
    def information(self) -> float:
        """Mutual information with the class, in bits a row. A missing cell tells nothing."""
        rows = self.model.class_rows
        if self.feature().is_words:
            # Words repeat each other, so their sum can pass all that there is to know.
            told = min(sum(self.word_bits.values()), bits([{c: n} for c, n in rows.items()]))
        else:
            told = (
                bits(self.bell_slices()) if self.gaussians else sum(map(bits, self.groups.values()))
            )
        return told / sum(rows.values())

    def bell_slices(self) -> list[ByClass]:
        """The counts that the gaussians would leave in narrow bins."""
        least = max(deviation for _, deviation in self.gaussians.values()) * 1e-6 or 1e-9
        gaussians = {
            c: NormalDist(mean, max(sd, least)) for c, (mean, sd) in self.gaussians.items()
        }
        cuts = sorted(cut for bell in gaussians.values() for cut in bell.quantiles(BELL_SLICES))
        cuts, rows = cuts[:: len(gaussians)], self.totals[NOTHING]
        return [
            {
                label: rows[label] * (bell.cdf(high) - bell.cdf(low))
                for label, bell in gaussians.items()
            }
            for low, high in zip([-math.inf, *cuts], [*cuts, math.inf], strict=True)
        ]

    def in_order(self) -> list[Key]:
        """Words go by how telling they are, and other values in their own order."""
        if self.feature().is_words:
            return sorted(self.cells, key=lambda key: (-self.word_bits[key], key))

        def place(name: str, value: str) -> tuple[float, str]:
            feature = self.feature(name)
            is_number = feature.treatment == "bins" or feature.kind in ("integer", "number")
            return math.inf if value == MISSING else float(value) if is_number else 0, value

        return sorted(self.cells, key=lambda key: [place(*part) for part in self.parts(key)[::-1]])

    def parts(self, key: Key) -> list[tuple[str, str]]:
        """Each feature of the term, with its value."""
        parents = key[1].split(PARENT_SEPARATOR, len(self.term.given) - 1)
        return list(zip(self.term.features, [key[0], *parents], strict=False))

    @cached_property
    def bins(self) -> dict[str, list[str]]:
        return {
            feature.name: bin_labels(self.model.edges[feature.name], feature.kind)
            for feature in map(self.feature, self.term.features)
            if feature.treatment == "bins"
        }

    def label(self, key: Key) -> str:
        def spelled(name: str, value: str) -> str:
            if value == MISSING:
                return "(missing)"
            return self.bins[name][int(value) - 1] if name in self.bins else value

        value, *parents = (spelled(*part) for part in self.parts(key))
        return f"{value} | {', '.join(parents)}" if parents else value


def ranked_terms(model: Parameters) -> list[TermCounts]:
    """Most telling first."""
    listed = {term.name: term for term in model.spec.terms}
    unlisted = sorted(model.counts.by_attribute.keys() - {PRIOR, *listed})
    terms = [TermCounts(model, term) for term in (*listed.values(), *map(Term, unlisted))]
    return sorted(terms, key=lambda each: -round(each.information, 12))


def summed(rows: Iterable[ByClass]) -> ByClass:
    totals: dict[str, float] = defaultdict(float)
    for counts in rows:
        for label, n in counts.items():
            totals[label] += n
    return dict(totals)


def bits(rows: Collection[ByClass]) -> float:
    """The mutual information of a table of counts, times its total."""
    totals = summed(rows)
    everything, told = sum(totals.values()), 0.0
    for counts in rows:
        size = sum(n for n in counts.values() if n > 0)
        for label, n in counts.items():
            if n > 1e-12 * everything:
                told += n * math.log2(n / size * everything / totals[label])
    return max(0.0, told)
