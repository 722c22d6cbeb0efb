"""Fits on one side of each split and scores the other. Only summaries leave the database."""

from collections.abc import Iterable

from nbsql.errors import Error
from nbsql.evaluate import test_table
from nbsql.evaluate.groups import find_groups
from nbsql.evaluate.metrics import Figures, Tally
from nbsql.evaluate.queries import summary
from nbsql.evaluate.rounds import Round, rounds
from nbsql.model.parameters import Counts, Parameters, ranked
from nbsql.model.spec import NOTHING, PRIOR
from nbsql.options import DecisionOptions
from nbsql.pipeline.raw_data import raw_data
from nbsql.pipeline.scorer import Scorer
from nbsql.predict.checks import check_scoring
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.sources.spelling import spelt_for
from nbsql.train.limits import check_limits
from nbsql.train.methods import method_named
from nbsql.train.notices import note_odd_values, note_unlabelled
from nbsql.train.survey import with_classes_checked
from nbsql.train.training import Training


def evaluate(training: Training, test: Source | None, decision: DecisionOptions) -> Figures:
    training = with_classes_checked(training)
    known = classes_alone(training)
    held_labels = training.class_rows
    if test:
        test = spelt_for(test, known, labelled=True)
        held_labels = test_table.labels_of(training, test)
    classes = ranked(training.class_rows | held_labels, training.spec.target_kind)
    tally = Tally(classes, decision, distinct_rows=sum(held_labels.values()))
    positive = None
    if decision.cutoff or decision.positive is not None:
        positive = known.positive(decision.positive)

    def score(each: Round) -> None:
        weights = method_named(training.spec.method).weights(each.models, classes)
        query = summary(each.held, Scorer.of(weights, positive), decision)
        longest = training.session.dialect.limits.statement_length
        if len(each.models) > 1 and longest and len(query.sql) > longest:
            for part in each.one_by_one():
                score(part)
        else:
            tally.add(each.models, training.session.rows(query))

    all_rounds: Iterable[Round]
    if test:
        only_round = round_on_table(training, test)
        if warning := test_table.overlap_warning(training, only_round.held.source):
            tally.warnings.append(warning)
        all_rounds = [only_round]
    else:
        groups = find_groups(training)
        tally.rows_per_group = training.labelled_rows / groups.count
        all_rounds = rounds(training, groups)
    for each in all_rounds:
        if not all(model.classes for model in each.models):
            raise Error("A split left no rows to learn from. Hold out fewer rows.")
        check_limits(each.models[0], training.session.dialect.limits)
        score(each)
    note_unlabelled(training)
    figures = tally.evaluation(positive)
    note_odd_values(figures.model)
    return figures


def classes_alone(training: Training) -> Parameters:
    """A model that knows nothing else."""
    freq = {(PRIOR, NOTHING, NOTHING, label): n for label, n in training.class_rows.items()}
    return Parameters(training.spec, {}, Counts(freq))


def round_on_table(training: Training, test: Source) -> Round:
    model = method_named(training.spec.method).learn(training, training.rows())
    test = spelt_for(test, model)
    check_scoring(training.session, test, model, model.spec)
    return Round([model], raw_data(Relation.of(test), training.spec))
