"""Opens the database, data file or frame that holds a request's rows."""

import os
import re
from pathlib import Path
from typing import Any

from nbsql.api.requests import RowsRequest
from nbsql.errors import UsageError
from nbsql.files.options import FileOptions
from nbsql.options import RowOptions, flag_of, require
from nbsql.sources.connect import is_frame
from nbsql.sources.reader import Reader
from nbsql.sources.vetting import vet

NO_DATABASE = "This model is in no database. To score a table, open it with db.model(...)."


def open_reader(source: Any, files: FileOptions, *, read_only: bool) -> Reader:
    reader = unvetted_reader(source, files, read_only=read_only)
    vet(reader.session)
    return reader


def unvetted_reader(source: Any, files: FileOptions, *, read_only: bool) -> Reader:
    if source is None:
        source = os.environ.get("NBSQL_URL") or None
    require(source is not None, "Name a database or a file as SOURCE, or set NBSQL_URL.")
    return Reader(source, read_only, files)


def refuse_file_options(files: FileOptions, reader: Reader | None) -> None:
    """For a call that opens no file. It may only repeat what `reader` was opened with."""
    in_force = reader.file_options if reader else FileOptions()
    for name, value in vars(files).items():
        if value is None or value == getattr(in_force, name):
            continue
        if reader and reader.files:
            raise UsageError(f"The option {name!r} belongs to connect, which opened the file.")
        raise UsageError(f"{flag_of(name)} only applies to a data file, and none is read here.")


def rows_to_learn(reader: Reader, request: RowsRequest) -> RowOptions:
    refuse_file_options(request.files, reader)
    return request.rows_in(reader.named(request.table))


def rows_for_model(home: Reader | None, request: RowsRequest) -> tuple[Reader, RowOptions]:
    """The rows are where the model was opened, its `home`, unless they are a file or a frame."""
    table = request.table
    if home and (table is None or names_a_table(home, table)):
        refuse_file_options(request.files, home)
        return home, request.rows_in(table)

    require(table is not None, "Name the rows: a data file, a frame, or a database.")
    if home is None and isinstance(table, str) and re.fullmatch(r"\w+", table):
        require(Path(table).exists(), NO_DATABASE)
    files = request.files
    if is_frame(table):
        refuse_file_options(files, None)
    elif home and files == FileOptions():
        files = home.file_options
    return open_reader(table, files, read_only=True), request.rows


def names_a_table(reader: Reader, table: object) -> bool:
    return isinstance(table, str) and (table in reader.views or not reader.in_memory)
