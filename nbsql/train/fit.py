"""Learns a model from all of the surveyed rows, or changes one by some more."""

from dataclasses import replace
from datetime import UTC, datetime

from nbsql.data.census import FEW_VALUES
from nbsql.errors import Error
from nbsql.model.parameters import Counts, Parameters, check_classes
from nbsql.pipeline.update import changed
from nbsql.query.facts import Limits
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.train.counting import count
from nbsql.train.labels import check_target
from nbsql.train.limits import check_limits
from nbsql.train.methods import method_named
from nbsql.train.notices import note_odd_values, note_unlabelled
from nbsql.train.staged_counts import StagedCounts
from nbsql.train.survey import check_guesses, survey_more_rows
from nbsql.train.training import Training


def learn(training: Training, staged: StagedCounts | None = None) -> Parameters:
    method = method_named(training.spec.method)
    parameters = method.learn(training, training.rows(), staged)

    # Counting the classes beforehand would cost a scan, and marks among them are rare.
    labels = training.labels.without_marks(parameters.classes)
    if labels is not training.labels:
        training = replace(training, labels=labels)
        parameters = method.learn(training, training.rows(), staged)

    confirm_guesses(training.source, parameters)
    check_target(training.spec, training.options, parameters.class_rows)
    note_unlabelled(training, parameters.counts)
    note_odd_values(parameters)
    parameters.fitted_at = datetime.now(UTC).replace(microsecond=0)
    return parameters


def confirm_guesses(source: Source, parameters: Parameters) -> None:
    if not any(column.guessed for column in source.columns):
        return
    counts = parameters.counts
    many = counts.by_attribute.keys() - counts.values(FEW_VALUES).keys()
    if len(parameters.classes) > FEW_VALUES:
        many.add(parameters.spec.target)
    check_guesses(source, many)


def count_more_rows(session: Session, source: Source, model: Parameters) -> Counts:
    """With the model's own features and bins."""
    training = survey_more_rows(session, source, model)
    (counts,) = count(training, training.rows(), model.spec, [model.edges])
    note_unlabelled(training, counts)
    return counts


def with_counts(model: Parameters, counts: Counts, sign: int, limits: Limits) -> Parameters:
    """The model plus or less these counts."""
    result = changed(model, counts, sign)
    if sign < 0 and len(result.classes) < 2:
        raise Error("The model would be left with under two classes. Nothing was forgotten.")
    check_classes(result.spec, result.classes)
    check_limits(result, limits)
    return result
