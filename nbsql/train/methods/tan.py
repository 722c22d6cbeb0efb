"""Tree-augmented Naive Bayes: each feature may depend on one other, as well as on the class."""

from nbsql.model.spec import Term
from nbsql.train.sample import CountTable, Sample, entropy, pairs_among, summed_over

MOST_FEATURES = 64
PAIR_CELLS, MOST_COUNTS = 10_000, 500_000


def tree(sample: Sample) -> tuple[Term, ...]:
    """Chow and Liu's forest, grown by Prim's rule from the most telling feature."""
    outside = list(filter(sample.pairable, sample.singles))[:MOST_FEATURES]
    candidates = sample.affordable(pairs_among(outside), PAIR_CELLS, MOST_COUNTS)
    links: dict[str, dict[str, float]] = {name: {} for name in outside}
    for term, table in sample.count_jointly(candidates).items():
        one, other = term.features
        links[one][other] = links[other][one] = dependence(table)

    pairs: list[Term] = []
    gain, parent = dict.fromkeys(outside, 0.0), dict[str, str]()
    while outside:
        outside.remove(name := max(outside, key=gain.__getitem__))
        if name in parent:
            pairs.append(Term(name, (parent[name],)))
        for other, link in links[name].items():
            if link > gain[other]:
                gain[other], parent[other] = link, name
    return tuple(sample.affordable(pairs, PAIR_CELLS, MOST_COUNTS))


def dependence(pair: CountTable) -> float:
    """Rows times the mutual information given the class, less what chance alone would give."""
    tables, total = (pair, summed_over(pair, 0), summed_over(pair, 1)), 0.0
    for label in sorted({label for by_class in pair.values() for label in by_class}):
        both, one, other = ([n[label] for n in table.values() if label in n] for table in tables)
        freedom = (len(one) - 1) * (len(other) - 1)
        total += entropy(one) + entropy(other) - entropy(both) - freedom / 2
    return round(total, 6)
