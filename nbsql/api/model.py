"""A fitted model, and what can be done with one."""

import os
import re
import threading
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from nbsql.api.rows import Rows
from nbsql.data import values
from nbsql.data.columns import Kind, Table
from nbsql.errors import Error, UsageError, listed
from nbsql.files.options import FileOptions
from nbsql.model.parameters import Counts, Parameters
from nbsql.model.predict_one import Prediction, by_column
from nbsql.options import (
    DecisionOptions,
    Destination,
    ModelOptions,
    RowOptions,
    ScoreColumns,
    refuse_unknown,
    require,
)
from nbsql.predict.checks import check_scoring
from nbsql.predict.destination import check_file, checked_place, report_written
from nbsql.predict.fitted import Fitted
from nbsql.present.summary import Summary
from nbsql.sources.connect import is_frame
from nbsql.sources.reader import Reader, Reading, typed_row
from nbsql.sources.spelling import spelt_for
from nbsql.storage import formats
from nbsql.storage.plans import Store
from nbsql.storage.shelf import FileShelf, TableShelf
from nbsql.train import checks
from nbsql.train.learner import Learner

NO_DATABASE = "This model is in no database. To score a table, open it with db.model(...)."


class Model:
    """Holds the counts as they were when it was fitted or opened. Threads may share one."""

    __module__ = "nbsql"  # the name that a pickle finds it by

    def __init__(
        self,
        parameters: Parameters,
        shelf: FileShelf | TableShelf | None = None,
        reader: Reader | None = None,
    ) -> None:
        self._fitted, self._shelf, self._reader = Fitted(parameters), shelf, reader
        self._changing = threading.Lock()

    def __getstate__(self) -> dict[str, str | None]:
        """A pickle holds what a model's file does, and that file's path, but no connection."""
        path = self._shelf.name if isinstance(self._shelf, FileShelf) else None
        return {"model": formats.to_json(self.parameters), "path": path}

    def __setstate__(self, state: dict[str, str]) -> None:
        parameters = formats.from_bytes(state["model"].encode(), "The pickled model")
        Model.__init__(self, parameters, FileShelf(Path(state["path"])) if state["path"] else None)

    def __copy__(self) -> "Model":
        return Model(self.parameters, self._shelf, self._reader)

    def __deepcopy__(self, _: object) -> "Model":
        return self.__copy__()  # the counts never change in place

    @property
    def parameters(self) -> Parameters:
        return self._fitted.parameters

    @property
    def name(self) -> str | None:
        return self._shelf.name if self._shelf else None

    @property
    def target(self) -> str:
        return self.parameters.spec.target

    @property
    def features(self) -> list[str]:
        return list(self.kinds)

    @property
    def classes(self) -> list[Any]:
        kind = self.parameters.spec.target_kind
        return [values.value_of(label, kind) for label in self.parameters.classes]

    @property
    def kinds(self) -> dict[str, Kind]:
        """The kind of each column that scoring reads."""
        return self._fitted.kinds

    @property
    def tables(self) -> list[Table]:
        return list(self._store.tables().values()) if self._store else []

    @property
    def _store(self) -> Store | None:
        return self._shelf.store if isinstance(self._shelf, TableShelf) else None

    def __repr__(self) -> str:
        return f"<nbsql.Model of {self.target!r}: {listed(self.classes)}>"

    def show(self) -> Summary:
        return Summary(self.parameters)

    def _repr_html_(self) -> str:
        return self.show()._repr_html_()

    def save(self, path: str | os.PathLike[str], replace: bool = False) -> None:
        if self._reader and self._reader.holds(Path(path)):
            raise Error(f"{path} holds the rows, so the model cannot replace it.")
        FileShelf(Path(path)).save(self.parameters, replace)

    def predict_one(self, row: Mapping[str, Any]) -> Prediction:
        return self._fitted.single.predict(row)

    def predict(self, table: Any = None, **options: Any) -> Rows | None:
        """Lazy rows, or None if they went `into` a table, a `view` or an `output` file."""
        return self._score("predict", table, options)

    def explain(self, table: Any = None, **options: Any) -> Rows | None:
        return self._score("explain", table, options)

    def update(self, table: Any = None, **options: Any) -> "Model":
        return self._change(table, options, 1)

    def forget(self, table: Any = None, **options: Any) -> "Model":
        return self._change(table, options, -1)

    def _open(self, table: Any, options: dict[str, Any]) -> tuple[Reader, RowOptions]:
        """The model's own database, unless the rows are a file or a frame."""
        reader, file_options = self._reader, FileOptions.take(options)
        is_name = (
            reader and isinstance(table, str) and (table in reader.views or not reader.in_memory)
        )
        if reader is None or not (table is None or is_name):
            require(table is not None, "Name the rows: a data file, a frame, or a database.")
            if reader is None and isinstance(table, str) and re.fullmatch(r"\w+", table):
                require(Path(table).exists(), NO_DATABASE)
            if reader and file_options == FileOptions() and not is_frame(table):
                file_options = reader.file_options
            reader, table = Reader(table, True, file_options), None
        options["table"] = table
        return reader, RowOptions.take(options)

    def _score(self, job: str, table: Any, options: dict[str, Any]) -> Rows | None:
        fitted = self._fitted
        request, destination = fitted.request(job, options), Destination.take(options)
        row, inline = options.pop("row", None), options.pop("inline", False)
        reader, reading = None, Reading(fitted.kinds, strict=False)
        if row:
            rows = RowOptions.take(options)
            require(not (table or rows.query or rows.long), "--row takes the place of other rows.")
            session, source = typed_row(by_column(row, list(fitted.kinds)), fitted.kinds, rows)
        else:
            reader, rows = self._open(table, options)
            session = reader.session
        refuse_unknown(options, RowOptions, Destination, DecisionOptions, ScoreColumns)

        with session.lock:
            if reader:
                source = spelt_for(reader.source(rows, reading), fitted.parameters)
            at_home = reader is not None and reader is self._reader
            follow = not inline and at_home and bool(destination.view or fitted.is_large(source))
            in_slices = job == "predict" and destination.into and fitted.can_slice(source)
            ranges = session.slices(source.table) if in_slices and source.table else []
            in_database = bool(destination.into or destination.view)
            scorer = fitted.scorer(source, self._store if follow else None)
            output = request(source.sliced(ranges), scorer, not in_database)
            place = checked_place(destination, reader, output, self.tables) if in_database else None
            if destination.output:
                check_file(Path(destination.output), destination.replace, reader, output)
            check_scoring(session, source, fitted.parameters, fitted.spec_for(source))
            if place:
                place.write(output)
                return None

        prepare = partial(reader.retype, source, reading) if reader else lambda: None
        line_up = reader.lining_up(source, output.row_for_row) if reader else None
        result = Rows(session, output, prepare, line_up)
        if destination.output:
            report_written(destination.output, result._write(Path(destination.output)))
            return None
        return result

    def _change(self, table: Any, options: dict[str, Any], sign: int) -> "Model":
        reader, rows = self._open(table, options)
        refuse_unknown(options, RowOptions)

        def changed(old: Parameters) -> Parameters:
            spec, known = old.spec, self.parameters.spec
            if (spec.source, spec.target) != (known.source, known.target):
                raise Error(
                    f"{self.name} is now a model of {spec.target!r} in {spec.source}, and no"
                    " longer the one that was opened. Nothing was changed; open it again."
                )
            kinds = {**spec.kinds, spec.target: spec.target_kind}
            with reader.session.transaction():
                source = reader.source(rows, Reading(kinds, strict=False), spec.target)
                if spec.long and not source.long_id:
                    raise UsageError(
                        "This model was fitted on vertical rows, so these need --long too."
                    )
                source = spelt_for(source, old, labelled=True)
                learner = Learner(reader.session, source, spec, ModelOptions())
                learner.survey(choose=False)
                (counts,) = learner.count(source, spec, [old.edges])
                learner.note_unlabelled()
            new = Parameters(spec, old.edges, Counts().add(old.counts).add(counts, sign))
            checks.check_change(old, new, counts, sign)
            checks.check_size(new, source.dialect.longest_category)
            return new

        # A fit takes the session before the model's file too, so neither can wait for the other.
        with self._changing, reader.session.lock:
            parameters = self._shelf.change(changed) if self._shelf else changed(self.parameters)
            self._fitted = Fitted(parameters)
        return self
