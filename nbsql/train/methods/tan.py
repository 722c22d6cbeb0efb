"""Tree-augmented Naive Bayes: each feature may depend on one other, as well as on the class."""

from dataclasses import replace
from typing import override

from nbsql.model.spec import Term
from nbsql.query.relation import Relation
from nbsql.train.methods.method import Structure
from nbsql.train.methods.naive import Naive
from nbsql.train.sample import CountTable, Sample, entropy, pairs_among, summed_over
from nbsql.train.training import Training

MOST_FEATURES = 64
PAIR_CELLS = 10_000
MOST_COUNTS = 500_000


class Tan(Naive):
    @override
    def structure(self, training: Training, rows: Relation) -> Structure:
        spec, edges = super().structure(training, rows)
        sample = Sample(training, rows)
        sample.edges = edges
        return Structure(replace(spec, pairs=tree(sample)), edges)


def tree(sample: Sample) -> tuple[Term, ...]:
    """Chow and Liu's forest, grown by Prim's rule from the most telling feature."""
    outside = list(filter(sample.pairable, sample.singles))[:MOST_FEATURES]
    candidates = sample.affordable(pairs_among(outside), PAIR_CELLS, MOST_COUNTS)
    links: dict[str, dict[str, float]] = {name: {} for name in outside}
    for term, table in sample.count_jointly(candidates).items():
        one, other = term.features
        links[one][other] = links[other][one] = dependence(table)

    pairs: list[Term] = []
    gain = dict.fromkeys(outside, 0.0)
    parent: dict[str, str] = {}
    while outside:
        name = max(outside, key=lambda name: gain[name])
        outside.remove(name)
        if name in parent:
            pairs.append(Term(name, (parent[name],)))
        for other, link in links[name].items():
            if link > gain[other]:
                gain[other] = link
                parent[other] = name
    return tuple(sample.affordable(pairs, PAIR_CELLS, MOST_COUNTS))


def dependence(pair: CountTable) -> float:
    """Rows times the mutual information given the class, less what chance alone would give."""
    tables = (pair, summed_over(pair, 0), summed_over(pair, 1))
    total = 0.0
    for label in sorted({label for by_class in pair.values() for label in by_class}):
        both, one, other = ([n[label] for n in table.values() if label in n] for table in tables)
        freedom = (len(one) - 1) * (len(other) - 1)
        total += entropy(one) + entropy(other) - entropy(both) - freedom / 2
    return round(total, 6)
