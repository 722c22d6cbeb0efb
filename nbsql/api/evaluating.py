"""evaluate: fit on some rows, score the others, and sum up. It changes no table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from nbsql.api.fitting import surveyed
from nbsql.api.readers import rows_to_learn
from nbsql.api.requests import EvaluateRequest
from nbsql.errors import hide_passwords
from nbsql.evaluate import holdout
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
    if not request.reporting.report:
        return measure(reader, request)

    from nbsql.present import report  # slow to import, and seldom needed

    path = Path(request.reporting.report)
    report.check(path)
    evaluation = measure(reader, request)
    report.write(evaluation, path)
    return evaluation


def measure(reader: Reader, request: EvaluateRequest) -> Evaluation:
    with reader.session.transaction(), recording(reader.session) as statements:
        rows = rows_to_learn(reader, request)
        training = surveyed(reader, rows, request.learning, split=request.split)
        training = replace(training, may_stage=True)
        test = None
        if request.split.test is not None:
            test = open_test_rows(reader, training, request.split.test)
        figures = holdout.evaluate(training, test, request.decision)
    return Evaluation.of(figures, statements)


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
