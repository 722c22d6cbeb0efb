"""Fits on one side of each split and scores the other. Only summaries leave the database."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from nbsql.errors import Error, listed, notice
from nbsql.evaluation import Evaluation, Tally
from nbsql.knowledge import Counts, Edges, Knowledge, check_classes, ranked
from nbsql.learn import checks
from nbsql.learn.learner import Learner
from nbsql.learn.scoring_checks import check_scoring
from nbsql.learn.weights import weigh
from nbsql.options import DecisionOptions, SplitOptions
from nbsql.plan.evaluate import summary
from nbsql.plan.inputs import columns_read, labelled
from nbsql.plan.score import Scorer
from nbsql.plan.source import LARGE, Source, Splits
from nbsql.spec import MISSING, NOTHING, PRIOR

# Splits are learned and scored together, as many as keep the statements a sensible size.
MOST_SPLITS, MOST_SPLIT_ROWS = 100, 2_000_000

Round = tuple[list[Knowledge], Source, Splits | None]


def evaluate(
    learner: Learner, test: Source | None, split: SplitOptions, decision: DecisionOptions
) -> Evaluation:
    session, spec = learner.session, learner.spec
    checks.check_target(spec, learner.class_rows, learner.target_is_trusted)
    labels = dict(learner.class_rows)
    held_labels = labels if test is None else test_labels(learner, test)
    classes = ranked(labels | held_labels, spec.target_kind)
    tally = Tally(classes, decision, distinct_rows=sum(held_labels.values()))
    positive = None
    if decision.cutoff or decision.positive is not None:
        priors = Counts({(PRIOR, NOTHING, NOTHING, label): rows for label, rows in labels.items()})
        positive = Knowledge(spec, {}, priors).positive(decision.positive)

    def score(models: list[Knowledge], held: Source, splits: Splits | None) -> None:
        query = summary(held, Scorer.of(weigh(models, classes), positive), decision)
        longest = session.dialect.longest_statement
        if splits and len(models) > 1 and longest and len(query.sql) > longest:
            for number, model in enumerate(models, 1):
                score([model], splits.side(held=True, only=number), None)
        else:
            tally.add(models, session.rows(query))

    for models, held, splits in rounds(learner, test, split):
        if not all(model.classes for model in models):
            raise Error("A split left no rows to learn from. Hold out fewer rows.")
        checks.check_size(models[0], session.dialect.longest_category)
        score(models, held, splits)
    learner.note_unlabelled(known=False)
    return tally.evaluation(positive)


def test_labels(learner: Learner, test: Source) -> dict[str, float]:
    spec, known = learner.spec, learner.class_rows
    checks.refuse_strays(learner.session, test, replace(spec, features=()), labelled=True)
    labels = checks.class_rows(learner.session, test, spec)
    if not labels:
        raise Error(f"The test rows have no labels: no row of {test.name} has a {spec.target!r}.")
    if not labels.keys() & known.keys():
        raise Error(
            f"No label of {test.name} occurs in training: it has {listed(sorted(labels), 3)},"
            f" where training has {listed(sorted(known), 3)}. Spell them alike."
        )
    if unlabelled := checks.uniqueness(learner.session, test, None)[0] - sum(labels.values()):
        notice(f"Left out {unlabelled:,.0f} of the test rows for having no label.")
    check_classes(replace(spec, priors={}), list(known | labels))
    if strangers := sorted(labels.keys() - known.keys()):
        notice(
            f"Training never saw the test labels {listed(strangers)}, so those rows count as wrong."
        )
    return labels


def rounds(learner: Learner, test: Source | None, split: SplitOptions) -> Iterator[Round]:
    """Models, with the held-out rows that go with them."""
    source, spec, options, rows = learner.source, learner.spec, learner.options, learner.rows
    if test:
        model = learner.learn(source)
        check_scoring(learner.session, test, model, model.spec)
        yield [model], labelled(test, spec), None
        return
    held = split.folds or (split.size if split.size >= 1 else int(rows * split.size + 0.5))
    if held > rows - (not split.folds):
        flag = f"--folds {split.folds}" if split.folds else f"--holdout {split.size:g}"
        raise Error(f"{flag} needs more rows than the {rows:.0f} labelled ones of {source.name}.")

    exact_size = not split.folds and split.size >= 1
    key = learner.integer_key(unique=True) if exact_size else learner.key
    keyed = labelled(source.keyed(columns_read(source, spec), key, stable=True), spec)
    apart = spec.treated("gaussian") or (source.long_id and spec.treated("bins"))
    together = not (options.searches or apart)
    step = max(1, min(MOST_SPLITS, int(MOST_SPLIT_ROWS / rows / max(1, len(spec.features) / 10))))
    step = step if together else 1
    for start in range(0, split.repeats, step):
        runs = range(start, min(start + step, split.repeats))
        splits = Splits.draw(keyed, split, rows < LARGE, runs)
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
            models = [Knowledge(spec, *each) for each in zip(edges, counts, strict=True)]
            yield models, splits.side(held=True), splits


def fold_models(learner: Learner, splits: Splits) -> list[Knowledge]:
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
        Knowledge(spec, own, rebinned(Counts(dict(total.freq)).add(counts, -1), fine, own))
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
