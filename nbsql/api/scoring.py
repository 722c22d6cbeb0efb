"""predict and explain: find the rows, build the query, check, and deliver the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from nbsql.api.readers import refuse_file_options, rows_for_model
from nbsql.api.requests import (
    ExplainRequest,
    PredictRequest,
    PredictScriptRequest,
    Request,
    ScoreRequest,
    ScriptRequest,
)
from nbsql.api.rows import Rows
from nbsql.api.stored import OpenModel
from nbsql.data.columns import Table
from nbsql.files.results import write_result
from nbsql.model.predict_one import by_column
from nbsql.pipeline.strays import stray_guards
from nbsql.predict.checks import check_scoring
from nbsql.predict.destination import check_file, checked_place, report_written
from nbsql.predict.explanations import explanations
from nbsql.predict.fitted import Fitted
from nbsql.predict.obstacles import Intent, where_reads
from nbsql.predict.outputs import Output
from nbsql.predict.predictions import predictions
from nbsql.predict.slices import in_slices
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.sources.reader import Reader
from nbsql.sources.reading import Reading
from nbsql.sources.spelling import spelt_for
from nbsql.sources.typed_row import typed_row
from nbsql.storage.tables import ModelTables


@dataclass(frozen=True)
class RowsToScore:
    session: Session
    source: Source
    reading: Reading
    reader: Reader | None  # None for a typed row

    def prepare(self) -> None:
        """A lazy result may be fetched after its data file was read in another way."""
        if self.reader:
            self.reader.retype(self.source, self.reading)


def score(model: OpenModel, request: ScoreRequest) -> Rows | None:
    """Lazy rows, or None if they went to a destination."""
    destination = request.destination
    with locked_rows(model, request) as rows:
        output = output_for(model, rows, request)
        if destination.in_database:
            write_to_database(model, rows, output, request)
            return None
        if destination.output:
            check_file(Path(destination.output), destination.replace, rows.reader, output)
        check_rows(model, rows)

    if destination.output:
        write_to_file(rows, output, Path(destination.output))
        return None
    line_up = rows.reader.lining_up(rows.source, output.row_for_row) if rows.reader else None
    return Rows(rows.session, output, rows.prepare, line_up)


@contextmanager
def locked_rows(model: OpenModel, request: ScoreRequest) -> Iterator[RowsToScore]:
    """Holds the session meanwhile, so that no other thread reads a data file in another way."""
    kinds = model.fitted.kinds
    reading = Reading(kinds, strict=False)
    if request.typed.row:
        refuse_file_options(request.files, model.reader)
        cells = by_column(request.typed.cells(), list(kinds))
        session, source = typed_row(cells, kinds, request.rows)
        yield RowsToScore(session, source, reading, reader=None)
    else:
        reader, options = rows_for_model(model.reader, request)
        with reader.session.lock:
            source = spelt_for(reader.source(options, reading), model.parameters)
            yield RowsToScore(reader.session, source, reading, reader)


def tables_to_follow(
    model: OpenModel, rows: RowsToScore, request: ScoreRequest
) -> ModelTables | None:
    """The model's tables, if the query is to read its weights from them and not hold them."""
    beside_the_model = rows.reader is not None and rows.reader is model.reader
    if request.inlining.inline or not beside_the_model:
        return None
    if request.destination.view or model.fitted.is_large(rows.source):
        return model.tables
    return None


def output_for(model: OpenModel, rows: RowsToScore, request: ScoreRequest) -> Output:
    followed = tables_to_follow(model, rows, request)

    def output(source: Source) -> Output:
        return query(model.fitted, source, request, followed)

    into = request.destination.into if isinstance(request, PredictRequest) else None
    # The helpers that score slices could not see a table that this run has just made.
    if into and not where_reads(rows.source, Table.parse(into)):
        return in_slices(rows.session, rows.source, model.parameters.spec, output)
    return output(rows.source)


def intent_of(request: ScoreRequest) -> Intent:
    if isinstance(request, PredictRequest) and request.appending.append:
        return "append"
    return "replace" if request.destination.replace else "create"


def is_for_dbt(request: Request) -> bool:
    return isinstance(request, PredictScriptRequest) and request.dbt_choice.dbt


def keeps_order(request: ScoreRequest) -> bool:
    """A table or a view has none."""
    return not (request.destination.in_database or is_for_dbt(request))


def query(
    fitted: Fitted, source: Source, request: ScoreRequest, followed: ModelTables | None
) -> Output:
    """The query of predict or explain, which a script holds too."""
    scorer = fitted.scorer(source, followed)
    if isinstance(request, ScriptRequest) or request.destination.view:  # it will run without us
        scorer = scorer.guarded(stray_guards(source, scorer.spec))
    scorer = replace(scorer, positive=fitted.parameters.positive(request.decision.positive))
    ordered = keeps_order(request)
    if isinstance(request, ExplainRequest):
        top = request.explaining.top
        return explanations(
            source, scorer, request.decision, top, ordered, single=bool(request.typed.row)
        )
    assert isinstance(request, PredictRequest)
    places = request.top_classes.places
    return predictions(
        source, scorer, request.decision, request.extras, places, scorer.classes, ordered
    )


def check_rows(model: OpenModel, rows: RowsToScore) -> None:
    check_scoring(rows.session, rows.source, model.parameters, model.fitted.spec_for(rows.source))


def write_to_database(
    model: OpenModel, rows: RowsToScore, output: Output, request: ScoreRequest
) -> None:
    intent, source = intent_of(request), rows.source
    place = checked_place(request.destination, intent, rows.reader, output, model.table_names)
    if intent == "append" and not place.exists and where_reads(source, place.table):
        # --where cannot run until the table is made, so all of the rows are checked.
        rows = replace(rows, source=replace(source, options=replace(source.options, where=None)))
    check_rows(model, rows)
    place.write(output)


def write_to_file(rows: RowsToScore, output: Output, path: Path) -> None:
    written = write_result(rows.session, output.statement(), output.columns, rows.prepare, path)
    report_written(path, written)
