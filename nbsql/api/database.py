"""The Python twin of the command line."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

from nbsql.api.model import Model
from nbsql.api.rows import Rows
from nbsql.data.columns import Table
from nbsql.errors import Error, each_notice_once, hide_passwords, notice
from nbsql.evaluate import holdout
from nbsql.evaluate.metrics import Evaluation
from nbsql.evaluate.queries import refuse_own_rows
from nbsql.files.options import FileOptions
from nbsql.options import (
    DecisionOptions,
    ModelOptions,
    RowOptions,
    SplitOptions,
    refuse_unknown,
    require,
)
from nbsql.present.summary import Summary
from nbsql.query.inputs import spec_for
from nbsql.query.source import Source
from nbsql.query.sql import Statement
from nbsql.sessions.session import Session
from nbsql.sources.reader import Reader, Reading
from nbsql.storage import formats
from nbsql.storage.plans import default_name
from nbsql.storage.shelf import FileShelf, TableShelf, only_model
from nbsql.train import checks
from nbsql.train.learner import Learner, Misled
from nbsql.train.staged_counts import scratch_for

ModelName = str | os.PathLike[str] | None


def connect(source: Any = None, *, read_only: bool = False, **file_options: Any) -> "Database":
    """`source` is a URL, a path, a frame, or an open engine or connection. Default: $NBSQL_URL."""
    source = os.environ.get("NBSQL_URL") or None if source is None else source
    require(source is not None, "Name a database or a file as SOURCE, or set NBSQL_URL.")
    options = FileOptions.take(file_options)
    refuse_unknown(file_options, FileOptions)
    return Database(Reader(source, read_only, options))


def load(path: str | os.PathLike[str]) -> Model:
    shelf = FileShelf(Path(path))
    return Model(shelf.load(), shelf)


class Database:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.session = reader, reader.session

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.session.lock:
            self.session.close()

    def fit(
        self, table: Any = None, *, model: ModelName = None, replace: bool = False, **options: Any
    ) -> Model:
        with self.session.lock, ExitStack() as afterwards:
            with self.session.transaction(), each_notice_once():
                options["table"] = self.reader.named(table)
                learner = self.learner(dict(options), trusting=True)
                shelf = self.shelf_for(learner.source, model)
                if shelf:
                    shelf.claim(learner.spec, replace)
                in_tables = isinstance(shelf, TableShelf)
                scratch = afterwards.enter_context(scratch_for(self.session, in_tables))
                try:
                    learner.survey()
                    parameters = learner.learn_from_all(scratch)
                except Misled:
                    learner = self.learner(options)
                    learner.survey()
                    parameters = learner.learn_from_all(scratch)
                learner.check_target(parameters.class_rows)
                learner.note_unlabelled()
                checks.note_odd_values(parameters)
            if isinstance(shelf, TableShelf):
                shelf.save(parameters, replace, scratch.table if scratch else None)
            elif shelf:
                shelf.save(parameters, replace)
        return Model(parameters, shelf, self.reader)

    def evaluate(
        self, table: Any = None, *, report: ModelName = None, **options: Any
    ) -> Evaluation:
        split, decision = SplitOptions.take(options), DecisionOptions.take(options)
        if report:
            import nbsql.present.report as reports

            reports.check(Path(report))
        with self.session.transaction(), recording(self.session) as statements:
            options["table"] = self.reader.named(table)
            learner, test = self.learner(options, split=split), None
            learner.survey()
            if split.test is not None:
                spec = learner.spec
                rows = RowOptions(self.reader.named(split.test), long=learner.source.options.long)
                reading = Reading(spec.kinds | {spec.target: spec.target_kind}, strict=False)
                test = self.reader.source(rows, reading, spec.target)
                refuse_own_rows(learner.source, test)
            evaluation = holdout.evaluate(learner, test, decision)
        evaluation.statements = statements
        if report:
            reports.write(evaluation, Path(report))
        return evaluation

    def model(self, name: ModelName = None) -> Model:
        """A stored model. With no name, the only one there is."""
        shelf = self.shelf(name or only_model(self.models()))
        return Model(shelf.load(), shelf, self.reader)

    def models(self, schema: str | None = None) -> list[str]:
        if not self.reader.in_memory:
            return TableShelf.names(self.session, Table.parse(schema).parts if schema else ())
        if (own := Path(f"{self.reader.default}.nbsql.json")).exists():
            return [str(own)]
        return sorted(map(str, Path().glob("*.nbsql.json")))

    def describe(self, name: str) -> tuple[str | None, ...]:
        """A model's source, target and method, without reading its counts."""
        try:
            spec = self.shelf(name).spec()
        except Error as failure:
            notice(str(failure))
            spec = None
        return (spec.source, spec.target, spec.method) if spec else (None, None, None)

    def predict(self, table: Any = None, *, model: ModelName = None, **options: Any) -> Rows | None:
        return self.model(model).predict(table, **options)

    def explain(self, table: Any = None, *, model: ModelName = None, **options: Any) -> Rows | None:
        return self.model(model).explain(table, **options)

    def show(self, model: ModelName = None) -> Summary:
        return self.model(model).show()

    def update(self, table: Any = None, *, model: ModelName = None, **options: Any) -> Model:
        return self.model(model).update(table, **options)

    def forget(self, table: Any = None, *, model: ModelName = None, **options: Any) -> Model:
        return self.model(model).forget(table, **options)

    def export(
        self, path: str | os.PathLike[str], model: ModelName = None, replace: bool = False
    ) -> None:
        self.model(model).save(path, replace)

    def drop(self, model: str | os.PathLike[str]) -> None:
        self.shelf(model).drop()

    def shelf(self, name: str | os.PathLike[str]) -> FileShelf | TableShelf:
        if formats.is_file(Path(name)):
            return FileShelf(Path(name))
        require(not self.reader.in_memory, "The model of a data file is a file: --model NAME.json")
        return TableShelf.find(self.session, Table.parse(str(name)))

    def shelf_for(self, source: Source, name: ModelName) -> FileShelf | TableShelf | None:
        """Where a new model goes. That of a frame is only kept if it is given a name."""
        if not name and not self.reader.in_memory:
            return TableShelf.find(self.session, default_name(source))
        if not name and not self.reader.paths:
            return None
        path = Path(name or f"{source.table or self.reader.default}.nbsql.json")
        if self.reader.holds(path):
            raise Error(f"{path} holds the rows, so the model cannot replace it.")
        return self.shelf(name or path)

    def learner(
        self, options: dict[str, Any], trusting: bool = False, split: SplitOptions = SplitOptions()
    ) -> Learner:
        """A `trusting` one leaves it to the counts to show if a column has few values after all."""
        rows, settings = RowOptions.take(options), ModelOptions.take(options)
        refuse_unknown(options, RowOptions, ModelOptions, SplitOptions, DecisionOptions)
        reading = Reading.to_learn(settings)
        source = self.reader.source(rows, reading, settings.target, trusting, split)
        return Learner(self.session, source, spec_for(source, settings), settings)


@contextmanager
def recording(session: Session) -> Iterator[list[Statement]]:
    statements: list[Statement] = []

    @contextmanager
    def record(_: Session, statement: Statement) -> Iterator[None]:
        if statement.stage not in ("Catalog", "Columns"):
            statements.append(Statement(statement.stage, hide_passwords(statement.sql)))
        yield

    session.watchers.append(record)
    try:
        yield statements
    finally:
        session.watchers.remove(record)
