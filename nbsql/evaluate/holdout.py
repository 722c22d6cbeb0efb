"""Fits on one side of each split and scores the other. Only summaries leave the database."""

from nbsql.evaluate import test_table
from nbsql.evaluate.groups import Groups
from nbsql.evaluate.metrics import Figures, Tally
from nbsql.evaluate.queries import summary
from nbsql.evaluate.rounds import Round
from nbsql.evaluate.trial import Trial
from nbsql.options import DecisionOptions
from nbsql.query.source import Source
from nbsql.train.notices import note_odd_values, note_unlabelled
from nbsql.train.training import Training


def evaluate(training: Training, test: Source | None, decision: DecisionOptions) -> Figures:
    trial = Trial.of(training, test, decision)
    training = trial.training
    tally = Tally(trial.classes, decision, distinct_rows=trial.labelled_rows)

    def score(each: Round) -> None:
        query = summary(each.held, trial.scorer(each.models), decision)
        longest = training.session.dialect.limits.statement_length
        if len(each.models) > 1 and longest and len(query.sql) > longest:
            for part in each.one_by_one():
                score(part)
        else:
            tally.add(each.models, training.session.rows(query))

    for each in trial.rounds():
        if isinstance(trial.tested, Groups):
            tally.rows_per_group = training.labelled_rows / trial.tested.count
        elif warning := test_table.overlap_warning(training, each.held.source):
            tally.warnings.append(warning)
        score(each)
    note_unlabelled(training)
    figures = tally.evaluation(trial.positive)
    note_odd_values(figures.model)
    return figures
