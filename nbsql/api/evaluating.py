"""evaluate: score labelled rows with a new or a fitted model, and sum up. It changes no table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from nbsql.api.fitting import surveyed
from nbsql.api.readers import rows_for_model, rows_to_learn
from nbsql.api.requests import EvaluateRequest
from nbsql.api.stored import OpenModel
from nbsql.errors import hide_passwords
from nbsql.evaluate import holdout, judging
from nbsql.evaluate.queries import refuse_own_rows
from nbsql.options import RowOptions
from nbsql.present.evaluation import Evaluation
from nbsql.query.source import Source
from nbsql.query.sql import Statement
from nbsql.sessions.session import Session
from nbsql.sources.reader import Reader
from nbsql.sources.reading import Reading
from nbsql.train.training import Training


def evaluate(reader: Reader, request: EvaluateRequest) -> Evaluation:
    return reported(request, lambda: fit_and_measure(reader, request))


def judge(model: OpenModel, request: EvaluateRequest) -> Evaluation:
    return reported(request, lambda: measure_fitted(model, request))


def reported(request: EvaluateRequest, measure: Callable[[], Evaluation]) -> Evaluation:
    """A report that cannot be written is refused before the work."""
    if not request.reporting.report:
        return measure()

    from nbsql.present import report  # slow to import, and seldom needed

    path = Path(request.reporting.report)
    report.check(path)
    evaluation = measure()
    report.write(evaluation, path)
    return evaluation


def fit_and_measure(reader: Reader, request: EvaluateRequest) -> Evaluation:
    with reader.session.transaction(), recording(reader.session) as statements:
        rows = rows_to_learn(reader, request)
        training = surveyed(reader, rows, request.learning, split=request.split)
        training = replace(training, may_stage=True)
        test = None
        if request.split.test is not None:
            test = open_test_rows(reader, training, request.split.test)
        figures = holdout.evaluate(training, test, request.decision, request.top_classes.top)
    return Evaluation.of(figures, statements)


def measure_fitted(model: OpenModel, request: EvaluateRequest) -> Evaluation:
    fitted, target = model.fitted, label_column(model, request)
    reader, rows = rows_for_model(model.reader, request)
    with reader.session.transaction(), recording(reader.session) as statements:
        source = reader.source(rows, judging.labelled_reading(fitted, target), target)
        joins_to_tables = reader is model.reader and fitted.is_large(source)
        figures = judging.judge(
            reader.session,
            judging.Hearing.of(fitted, source, target),
            request.decision,
            request.top_classes.top,
            followed=model.tables if joins_to_tables else None,
        )
    return Evaluation.of(figures, statements)


def label_column(model: OpenModel, request: EvaluateRequest) -> str:
    return request.learning.target or model.parameters.spec.target


def open_test_rows(reader: Reader, training: Training, table: object) -> Source:
    """The rows of --test, read as the training rows were."""
    spec = training.spec
    rows = RowOptions(reader.named(table), long=training.source.options.long)
    reading = Reading(spec.kinds | {spec.target: spec.target_kind}, strict=False)
    test = reader.source(rows, reading, spec.target)
    refuse_own_rows(training.source, test)
    return test


@contextmanager
def recording(session: Session) -> Iterator[list[Statement]]:
    statements: list[Statement] = []

    @contextmanager
    def record(_: Session, statement: Statement) -> Iterator[None]:
        if statement.stage not in ("Catalog", "Columns") and not statement.repeats:
            statements.append(Statement(statement.stage, hide_passwords(statement.sql)))
        yield

    session.watchers.append(record)
    try:
        yield statements
    finally:
        session.watchers.remove(record)
