"""Chooses, from counts, the singles, pairs and triples that tuning will give a strength."""

from collections import Counter
from collections.abc import Sequence

from nbsql.model.spec import Term
from nbsql.train.sample import Sample, pairs_among, summed_over

MOST_PARTNERS = 32  # features that may be in a pair or triple
MOST_TRIPLES = 300  # that are counted
TERM_CELLS = 1000
MOST_COUNTS = 400_000
REUSE_DISCOUNT = 0.5


class Selection:
    """Groups of terms that each get one strength, within what one statement can look up."""

    def __init__(self, sample: Sample, most_cells: int) -> None:
        self.sample = sample
        self.room = most_cells
        self.most_values = max(2, most_cells // 4)  # a category is tuned on its commonest values
        self.terms: list[Term] = []

    def choose(self, partners: Sequence[str], most_singles: int) -> list[list[Term]]:
        """`partners` has one feature for each column."""
        # Half the terms are singles. Pairs take half of what those leave, and triples the rest.
        sample = self.sample
        most_terms = sample.dialect.tuning.most_tuned_terms
        ranked = without_copies(sample)
        singles = [Term(name) for name in [*sample.training.spec.treated("gaussian"), *ranked]]
        for term in singles:
            if len(self.terms) < most_terms // 2 and self.reserve(term):
                self.terms.append(term)
        # Many weak columns add up, so those without a term of their own share one strength.
        covered = {sample.features[term.feature].column for term in self.terms}
        rest = [
            term
            for term in singles
            if term.feature in partners and sample.features[term.feature].column not in covered
        ]
        rest = list(filter(self.reserve, rest[: most_singles - len(self.terms)]))

        partners = [
            name
            for name in filter(sample.pairable, ranked)
            if name in partners and len(sample.singles[name]) <= self.most_values
        ]
        partners = partners[:MOST_PARTNERS]
        most = most_terms - 1 if rest else most_terms
        pairs = self.take_best(pairs_among(partners), (most + len(self.terms)) // 2)
        triples: dict[frozenset[str], Term] = {}
        for pair in pairs:
            for name in partners:
                triple = Term(name, pair.features)
                if name not in pair.features and sample.cells(triple) <= TERM_CELLS:
                    triples.setdefault(frozenset(triple.features), triple)
        self.take_best(list(triples.values())[:MOST_TRIPLES], most)
        return [[term] for term in self.terms] + ([rest] if rest else [])

    def reserve(self, term: Term) -> bool:
        cells = self.sample.cells(term) if term.feature in self.sample.singles else 1
        if not term.given and self.sample.features[term.feature].treatment == "category":
            cells = min(cells, self.most_values)
        if cells > self.room:
            return False
        self.room -= cells
        return True

    def take_best(self, candidates: Sequence[Term], most: int) -> list[Term]:
        """Prefers terms that tell more than any part of them does, and features not yet used."""
        sample = self.sample
        start = len(self.terms)
        gains = {}
        candidates = sample.affordable(candidates, min(TERM_CELLS, self.room), MOST_COUNTS)
        for term, table in sample.count_jointly(candidates).items():
            parts = (summed_over(table, position) for position in range(len(term.features)))
            gain = sample.merit(table) - max(0, *map(sample.merit, parts))
            if gain > 0:
                gains[term] = gain
        uses: Counter[str] = Counter()

        def worth(term: Term) -> float:
            return gains[term] / (1 + REUSE_DISCOUNT * sum(uses[name] for name in term.features))

        while gains and len(self.terms) < most:
            best = max(gains, key=worth)
            del gains[best]
            if all(best.name != term.name for term in self.terms) and self.reserve(best):
                self.terms.append(best)
                uses.update(best.features)
        return self.terms[start:]


def without_copies(sample: Sample) -> list[str]:
    """The ranked features, less those that only rename the values of a better one."""
    first: dict[object, str] = {}
    suspects = []
    for name, table in sample.singles.items():
        counts = tuple(sorted(tuple(sorted(by_class.items())) for by_class in table.values()))
        twin = first.setdefault(counts, name)
        if twin != name and sample.pairable(twin) and sample.pairable(name):
            suspects.append(Term(name, (twin,)))
    # Equal counts also come of symmetry, so look at the two side by side.
    tables = sample.count_jointly(sample.affordable(suspects, 10 * TERM_CELLS, MOST_COUNTS))
    copies = {
        t.feature for t, both in tables.items() if len(both) == len(sample.singles[t.feature])
    }
    return [name for name in sample.singles if name not in copies]
