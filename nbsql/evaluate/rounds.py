"""Learns a model for each split, as many at a time as keep the statements a sensible size."""

from collections.abc import Iterator
from dataclasses import dataclass

from nbsql.evaluate.groups import Groups
from nbsql.evaluate.split_checks import check_sizes, check_tested
from nbsql.evaluate.splits import Splits, rows_to_split
from nbsql.model.parameters import Counts, Parameters
from nbsql.pipeline.raw_data import raw_data
from nbsql.predict.checks import check_scoring
from nbsql.query.relation import Relation
from nbsql.query.sampling import LARGE
from nbsql.query.source import Source
from nbsql.sources.spelling import spelt_for
from nbsql.train.counting import count, rebinned
from nbsql.train.edges import find_edges
from nbsql.train.methods import method_named
from nbsql.train.training import Training

MOST_SPLITS = 100
MOST_SPLIT_ROWS = 2_000_000  # of ten features


@dataclass(frozen=True)
class Round:
    """Models, with the held-out rows that go with them."""

    models: list[Parameters]
    held: Relation
    splits: Splits | None = None  # if there are several models

    def one_by_one(self) -> list[Round]:
        assert self.splits
        numbered = enumerate(self.models, 1)
        return [Round([model], self.splits.held(only=split)) for split, model in numbered]


def round_on_table(training: Training, test: Source) -> Round:
    model = method_named(training.spec.method).learn(training, training.rows())
    test = spelt_for(test, model)
    check_scoring(training.session, test, model, model.spec)
    return Round([model], raw_data(Relation.of(test), training.spec))


def rounds(training: Training, groups: Groups) -> Iterator[Round]:
    split = training.source.split
    if not split.test_where:
        check_sizes(training, groups)
    for splits in drawn_splits(training, groups, training.rows()):
        if split.test_where:
            check_tested(training, splits)
        if splits.count == 1 or not can_count_together(training):
            yield from rounds_in_turn(training, splits)
        elif splits.folds:
            yield Round(fold_models(training, splits), splits.held(), splits)
        else:
            yield Round(holdout_models(training, splits), splits.held(), splits)


def drawn_splits(training: Training, groups: Groups, rows: Relation) -> Iterator[Splits]:
    """`rows` are the training rows, as the session or a script reads them."""
    split, grouping = training.source.split, groups.grouping
    # A row's own key must be the same in every query only if it decides where the row goes.
    keys_decide = not (grouping.never_null and (grouping.levels or split.test_where))
    stable = keys_decide or training.options.searches
    rows = rows_to_split(rows, training.spec, groups.key, grouping, stable)
    step = splits_at_once(training) if can_count_together(training) else 1
    for start in range(0, split.repeats, step):
        runs = range(start, min(start + step, split.repeats))
        yield Splits.draw(rows, exact=groups.count < LARGE, runs=runs)


def can_count_together(training: Training) -> bool:
    """Not where each split chooses its own structure, or needs its own Bins relation."""
    spec = training.spec
    needs_bins = spec.numeric if training.source.long else spec.treated("gaussian")
    return not (training.options.searches or needs_bins)


def splits_at_once(training: Training) -> int:
    width = max(1, len(training.spec.features) / 10)
    return max(1, min(MOST_SPLITS, int(MOST_SPLIT_ROWS / training.labelled_rows / width)))


def rounds_in_turn(training: Training, splits: Splits) -> Iterator[Round]:
    method = method_named(training.spec.method)
    for split in range(1, splits.count + 1):
        model = method.learn(training, splits.training(only=split))
        yield Round([model], splits.held(only=split))


def holdout_models(training: Training, splits: Splits) -> list[Parameters]:
    spec, rows = training.spec, splits.training()
    edges = find_edges(training, rows, splits.count)
    counts = count(training, rows, spec, edges, splits.count)
    return [Parameters(spec, own, counted) for own, counted in zip(edges, counts, strict=True)]


def fold_models(training: Training, splits: Splits) -> list[Parameters]:
    """One counting pass serves all folds: a fold's model is the total less that fold.

    Each fold has its own bins, so numbers are counted between the edges of all of them.
    """
    spec, rows = training.spec, splits.held()
    edges = find_edges(training, rows, splits.count, splits.folds)
    fine = {}
    for name in edges[0]:
        fine[name] = tuple(sorted({edge for of_fold in edges for edge in of_fold[name]}))
    by_fold = count(training, rows, spec, [fine], splits.count)
    total = Counts()
    for counts in by_fold:
        total.add(counts)
    models = []
    for own_edges, own_counts in zip(edges, by_fold, strict=True):
        others = Counts(dict(total.freq)).add(own_counts, sign=-1)
        models.append(Parameters(spec, own_edges, rebinned(others, fine, own_edges)))
    return models
