"""Where a script is to run, and what can be looked up about that place."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from nbsql.api.database import Database
from nbsql.api.readers import open_reader, refuse_file_options
from nbsql.api.requests import RowsRequest, RowsScriptRequest, ScriptRequest
from nbsql.api.stored import OpenModel, is_model_file, open_model, open_model_file
from nbsql.data.columns import Table
from nbsql.engines import find_engine, named_dialect
from nbsql.errors import UsageError
from nbsql.files.options import FileOptions
from nbsql.options import PathName, require
from nbsql.query.dialect import Dialect
from nbsql.query.source import Source
from nbsql.sources.reader import Reader
from nbsql.storage.in_tables import TableStorage
from nbsql.storage.tables import ModelTables, default_name


@dataclass(frozen=True)
class Site:
    dialect: Dialect
    reader: Reader | None  # of SOURCE, which may be a data file or another engine
    connected: Reader | None  # the same, if it is the database that the script is to run in

    def readable_model(self, name: PathName | None) -> OpenModel | None:
        """The model, if it can be read from here."""
        if name and is_model_file(name):
            return open_model_file(name)
        return open_model(self.reader, name) if self.reader else None

    def model_tables(
        self, name: PathName | None, learned_from: Source | None = None
    ) -> ModelTables:
        """The tables of a model. A new one may take its name from its rows."""
        if is_model_file(name):
            raise UsageError(
                "A script keeps its model in tables, not in a file. Leave out --model or give it a"
                " table name; nbsql emit export then fetches the model as a file."
            )
        if name:
            table = Table.parse(str(name))
        elif learned_from:
            table = default_name(learned_from)
        else:
            raise UsageError("A blind script needs the --model that it is to use.")
        if self.connected:
            table = TableStorage.find(self.connected.session, table).tables.name
        return ModelTables.of(self.dialect, table)


@contextmanager
def open_site(request: ScriptRequest) -> Iterator[Site]:
    files = request.files if isinstance(request, RowsRequest) else FileOptions()
    dialect = request.engine.dialect
    if dialect and request.source is None:
        refuse_file_options(files, None)
        yield Site(named_dialect(dialect), reader=None, connected=None)
    elif isinstance(request.source, Database):
        refuse_file_options(files, request.source.reader)
        yield site_beside(request.source.reader, dialect)
    else:
        with Database(open_reader(request.source, files, read_only=True)) as db:
            yield site_beside(db.reader, dialect)


def site_beside(reader: Reader, dialect: str | None) -> Site:
    if dialect:
        return Site(named_dialect(dialect), reader, connected=None)
    live = reader.session.dialect
    engine = find_engine(live.name)
    plain = engine.dialect if engine else live  # without the functions that a live session adds
    return Site(plain, reader, connected=None if reader.in_memory else reader)


def refuse_idle_source(request: RowsScriptRequest) -> None:
    """For a script that reads no model from SOURCE, so that only its columns could be of use."""
    require(
        request.source is None or not request.declared.columns,
        "--columns takes the place of SOURCE here. Give only one of them.",
    )
