"""Fits on one side of each split and scores the other. Only summaries leave the database."""

from nbsql.evaluate import test_table
from nbsql.evaluate.groups import Groups
from nbsql.evaluate.judgement import warnings_for
from nbsql.evaluate.metrics import Figures
from nbsql.evaluate.rounds import Round
from nbsql.evaluate.summary import summary
from nbsql.evaluate.tally import Tally
from nbsql.evaluate.trial import Trial
from nbsql.options import DecisionOptions
from nbsql.query.source import Source
from nbsql.train.notices import note_odd_values, note_unlabelled
from nbsql.train.training import Training


def evaluate(
    training: Training, test: Source | None, decision: DecisionOptions, top: int | None
) -> Figures:
    trial = Trial.of(training, test, decision, top)
    training = trial.training
    tally = Tally(trial.question)

    def score(each: Round) -> None:
        query = summary(each.held, trial.scorer(each.models), trial.question)
        longest = training.session.dialect.limits.statement_length
        if len(each.models) > 1 and longest and len(query.sql) > longest:
            for part in each.one_by_one():
                score(part)
        else:
            tally.add(each.models, training.session.rows(query))

    rows_per_group, warnings = 1.0, []
    for each in trial.rounds():
        if isinstance(trial.tested, Groups):
            rows_per_group = training.labelled_rows / trial.tested.count
        elif warning := test_table.overlap_warning(training, each.held.source):
            warnings.append(warning)
        score(each)
    note_unlabelled(training)
    figures = tally.figures(trial.labelled_rows, rows_per_group)
    figures.warnings = warnings + warnings_for(figures, tally.absent)
    note_odd_values(figures.model)
    return figures
