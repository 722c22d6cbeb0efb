"""Fits on one side of each split and scores the other. Only summaries leave the database."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from nbsql.errors import Error, listed, notice
from nbsql.evaluate import test_table as held_table
from nbsql.evaluate.groups import Groups, find_groups
from nbsql.evaluate.metrics import Figures, Tally
from nbsql.evaluate.queries import summary
from nbsql.evaluate.splits import Splits, rows_to_split
from nbsql.model.parameters import Counts, Edges, Parameters, ranked
from nbsql.model.spec import MISSING, NOTHING, PRIOR
from nbsql.options import DecisionOptions, names_of
from nbsql.pipeline.score import Scorer
from nbsql.pipeline.weights import weigh
from nbsql.predict.checks import check_scoring
from nbsql.query.inputs import labelled
from nbsql.query.source import LARGE, Source
from nbsql.sources.spelling import spelt_for
from nbsql.train import checks
from nbsql.train.learner import Learner

# Splits are learned and scored together, as many as keep the statements a sensible size.
MOST_SPLITS, MOST_SPLIT_ROWS = 100, 2_000_000

Round = tuple[list[Parameters], Source, Splits | None]


def evaluate(learner: Learner, test: Source | None, decision: DecisionOptions) -> Figures:
    session, spec = learner.session, learner.spec
    learner.check_classes()
    labels = held_labels = dict(learner.class_rows)
    priors = Counts({(PRIOR, NOTHING, NOTHING, label): rows for label, rows in labels.items()})
    classes_alone = Parameters(spec, {}, priors)
    if test:
        test = spelt_for(test, classes_alone, labelled=True)
        held_labels = held_table.labels_of(learner, test)
    classes = ranked(labels | held_labels, spec.target_kind)
    tally = Tally(classes, decision, distinct_rows=sum(held_labels.values()))
    positive = None
    if decision.cutoff or decision.positive is not None:
        positive = classes_alone.positive(decision.positive)

    def score(models: list[Parameters], held: Source, splits: Splits | None) -> None:
        query = summary(held, Scorer.of(weigh(models, classes), positive), decision)
        longest = session.dialect.longest_statement
        if splits and len(models) > 1 and longest and len(query.sql) > longest:
            for number, model in enumerate(models, 1):
                score([model], splits.side(held=True, only=number), None)
        else:
            tally.add(models, session.rows(query))

    if test:
        model = learner.learn(learner.source)
        test = spelt_for(test, model)
        check_scoring(session, test, model, model.spec)
        tally.warnings += filter(None, [held_table.overlap_warning(learner, test)])
        all_rounds: Iterable[Round] = [([model], labelled(test, spec), None)]
    else:
        groups = find_groups(learner)
        tally.rows_per_group = learner.rows / groups.count
        all_rounds = rounds(learner, groups)
    for models, held, splits in all_rounds:
        if not all(model.classes for model in models):
            raise Error("A split left no rows to learn from. Hold out fewer rows.")
        checks.check_size(models[0], session.dialect.longest_category)
        score(models, held, splits)
    learner.note_unlabelled(known=False)
    evaluation = tally.evaluation(positive)
    checks.note_odd_values(evaluation.model)
    return evaluation


def group_names(source: Source) -> str:
    """The columns that keep rows together, for a message."""
    return listed(names_of(source.split.group) or [column.name for column in source.ids])


def check_sizes(source: Source, rows: float, groups: Groups) -> None:
    split = source.split
    flag = f"--folds {split.folds}" if split.folds else f"--holdout {split.size:g}"
    held = split.folds or (split.size if split.size >= 1 else int(rows * split.size + 0.5))
    if held > rows - (not split.folds):
        raise Error(f"{flag} needs more rows than the {rows:.0f} labelled ones of {source.name}.")
    if not groups.grouping.levels:
        return
    names = group_names(source)
    if groups.count < (split.folds or 2):
        raise Error(
            f"Rows that share {names} stay together, and {flag} needs more such groups than the"
            f" {groups.count} of {source.name}."
        )
    notice(f"Rows that share {names} stay together, in {groups.count:,} groups.")


def check_tested(learner: Learner, splits: Splits) -> None:
    """For --test-where."""
    query = splits.source.query("Check", splits.source.render("rows/sides"))
    sides = {int(side): rows for side, rows in learner.session.rows(query)}
    trained, tested, neither = (sides.get(side, 0) for side in range(3))
    names = group_names(learner.source)
    if not tested:
        raise Error("No labelled row meets --test-where, so there is nothing to test on.")
    if not trained and not neither:
        raise Error("Every labelled row meets --test-where, so there is nothing to learn from.")
    mend = f"To learn from them all the same, name {names} in --exclude instead."
    if not trained:
        raise Error(f"All other rows share their {names} with a test row. {mend}")
    if neither:
        notice(f"Left out {neither:,} rows that share their {names} with a test row. {mend}")


def rounds(learner: Learner, groups: Groups) -> Iterator[Round]:
    """Models, with the held-out rows that go with them."""
    source, spec, options, rows = learner.source, learner.spec, learner.options, learner.rows
    split, grouping = source.split, groups.grouping
    if not split.test_where:
        check_sizes(source, rows, groups)
    # A row's own key must be the same in every query only if it decides where the row goes.
    keys_decide = not (grouping.never_null and (grouping.levels or split.test_where))
    keyed = rows_to_split(source, spec, groups.key, grouping, keys_decide or options.searches)
    apart = spec.treated("gaussian") or (source.long_id and spec.treated("bins"))
    together = not (options.searches or apart)
    step = max(1, min(MOST_SPLITS, int(MOST_SPLIT_ROWS / rows / max(1, len(spec.features) / 10))))
    step = step if together else 1
    for start in range(0, split.repeats, step):
        runs = range(start, min(start + step, split.repeats))
        splits = Splits.draw(keyed, groups.count < LARGE, runs)
        if split.test_where:
            check_tested(learner, splits)
        if not together or splits.count == 1:
            for only in range(1, splits.count + 1):
                model = learner.learn(splits.side(held=False, only=only))
                yield [model], splits.side(held=True, only=only), None
        elif splits.folds:
            yield fold_models(learner, splits), splits.side(held=True), splits
        else:
            training = splits.side(held=False)
            edges = learner.edges(training, splits.count)
            counts = learner.count(training, spec, edges, splits.count)
            models = [Parameters(spec, *each) for each in zip(edges, counts, strict=True)]
            yield models, splits.side(held=True), splits


def fold_models(learner: Learner, splits: Splits) -> list[Parameters]:
    """One counting pass serves all folds: a fold's model is the total less that fold.

    Each fold has its own bins, so numbers are counted between the edges of all of them.
    """
    spec, rows = learner.spec, splits.side(held=True)
    edges = learner.edges(rows, splits.count, splits.folds)
    fine = {name: tuple(sorted({e for each in edges for e in each[name]})) for name in edges[0]}
    by_fold = learner.count(rows, spec, [fine], splits.count)
    total = Counts()
    for counts in by_fold:
        total.add(counts)
    return [
        Parameters(spec, own, rebinned(Counts(dict(total.freq)).add(counts, -1), fine, own))
        for own, counts in zip(edges, by_fold, strict=True)
    ]


def rebinned(counts: Counts, fine: Edges, coarse: Edges) -> Counts:
    """`coarse` edges must be among the `fine` ones."""
    if fine == coarse:
        return counts
    result = Counts()
    for (name, value, given, label), freq in counts.freq.items():
        if name in fine and value != MISSING:
            top = (*fine[name], float("inf"))[int(value) - 1]
            value = str(bisect_left(coarse[name], top) + 1)
        cell = (name, value, given, label)
        result.freq[cell] = result.freq.get(cell, 0) + freq
    return result
