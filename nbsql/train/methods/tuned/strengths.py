"""Gives each term the strength that predicts best on rows that its counts have not seen."""

from collections.abc import Sequence
from dataclasses import replace

from nbsql.model.parameters import Counts, Parameters, Weights
from nbsql.model.spec import NOTHING, PRIOR, Term
from nbsql.query.sql import Statement
from nbsql.train import supervised
from nbsql.train.counting import count
from nbsql.train.methods.method import Structure
from nbsql.train.methods.naive import Naive
from nbsql.train.methods.tuned import gradient
from nbsql.train.methods.tuned.descent import descend
from nbsql.train.methods.tuned.terms import Selection
from nbsql.train.sample import CountTable, Sample

COARSE_BINS = 6
MOST_SCORES = 200_000  # rows times classes, in one pass
RARE = "(nbsql: rare)"
CURVATURE_ROWS = 2000  # each costs terms squared, and only the first steps depend on them


def tune(sample: Sample) -> Structure:
    spec, dialect = sample.training.spec, sample.dialect
    partners = add_coarse_features(sample, supervised.cut_by_class(sample))
    classes = len(sample.training.class_rows)
    selection = Selection(sample, gradient.most_cells(dialect, classes))
    groups = selection.choose(partners, most_singles=dialect.limits.columns - 200)
    terms = [term for group in groups for term in group]
    folds = fold_weights(sample, terms, selection.most_values) if terms else []
    strengths = fit_strengths(sample, groups, folds) if folds else {}

    kept = [term for term, strength in strengths.items() if strength]
    chosen = sample.spec_of([*spec.terms, *kept])
    by_name = {
        term.name: strengths.get(term, 0.0)
        for term in chosen.terms
        if not chosen.by_name[term.feature].is_words
    }
    edges = {name: own for name, own in sample.edges.items() if name in chosen.by_name}
    return Structure(replace(chosen, strengths=by_name), edges)


def add_coarse_features(sample: Sample, names: Sequence[str]) -> list[str]:
    """A column that tells nothing alone has no supervised cuts, yet may tell much in a pair.

    Returns the feature that stands for each column in pairs.
    """
    partners = {name: name for name in sample.features}
    for name, edges in supervised.quantile_edges(sample, names, COARSE_BINS).items():
        if edges != sample.edges[name]:
            coarse = f"{name} (coarse)"
            while coarse in sample.features:
                coarse += "'"
            sample.features[coarse] = replace(sample.features[name], name=coarse)
            sample.edges[coarse] = edges
            partners[name] = coarse
    return list(partners.values())


def fit_strengths(
    sample: Sample, groups: list[list[Term]], folds: Sequence[Weights]
) -> dict[Term, float]:
    session = sample.training.session
    size = min(sample.size, MOST_SCORES / (len(folds[0].classes) - 1))

    def sums(query: Statement) -> list[list[float]]:
        return [[float(total or 0) for total in row[1:]] for row in sorted(session.rows(query))]

    rows = sample.rows(size)
    slopes = gradient.Slopes.of(folds, groups, rows)
    few_rows = sample.rows(min(size, CURVATURE_ROWS))
    scale = max(1, size / CURVATURE_ROWS)
    products = [[total * scale for total in row] for row in sums(slopes.products(few_rows))]
    products = products or [[0.0] * len(groups)] * len(groups)
    strengths = descend(lambda at: sums(slopes.sums(rows, at))[0], products)
    return {term: each for group, each in zip(groups, strengths, strict=True) for term in group}


def fold_weights(sample: Sample, terms: Sequence[Term], most_values: int) -> list[Weights]:
    """For each fold, the weights from the other folds. None if the sample has but one class."""
    training, edges = sample.training, [sample.edges]
    discrete = [term for term in terms if sample.features[term.feature].is_discrete]
    rows, dealt = gradient.in_folds(sample.rows(), sample.spec_of(discrete))
    by_fold = count(training, rows, dealt, edges, gradient.FOLDS)
    # Every fold must know every class, and a Gaussian cannot learn rows by heart.
    gaussians = sample.spec_of([term for term in terms if term not in discrete])
    (total,) = count(training, sample.rows(), gaussians, edges)
    for counts in by_fold:
        for name in dealt.treated("category"):
            pool_rare_values(counts, name, sample.singles[name], most_values)
        counts.freq = {cell: n for cell, n in counts.freq.items() if cell[0] != PRIOR}
        total.add(counts)
    # Strengths are fitted under the observed priors, which --priors then replaces.
    spec = replace(sample.spec_of(terms), priors={}, uniform=False)
    models = [Parameters(spec, sample.edges, Counts().add(total).add(own, -1)) for own in by_fold]
    return Naive().weights(models) if len(models[0].classes) > 1 else []


def pool_rare_values(counts: Counts, name: str, table: CountTable, most: int) -> None:
    """Count all but the commonest values under one that no row has, so that totals still hold."""
    for (value,) in sorted(table, key=lambda key: (-sum(table[key].values()), key))[most:]:
        for label in table[value,]:
            if n := counts.freq.pop((name, str(value), NOTHING, label), 0):
                pooled = (name, RARE, NOTHING, label)
                counts.freq[pooled] = counts.freq.get(pooled, 0) + n
