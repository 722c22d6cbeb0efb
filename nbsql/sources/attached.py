"""A data file or a frame, as a view of an in-memory DuckDB."""

import os
from typing import Any

from nbsql.data.columns import Column
from nbsql.engines.duckdb import DuckSession
from nbsql.errors import Error, may_hold_password
from nbsql.files.data_path import DataPath
from nbsql.files.options import FileOptions
from nbsql.sources.reading import Reading


class AttachedFrame:
    def __init__(self, session: DuckSession, data: Any, name: str) -> None:
        from nbsql.files.frames import Frame  # which imports Arrow

        self.session = session
        self.frame = Frame(session.connection, data, name)

    def columns(self, reading: Reading, for_query: bool) -> list[Column]:
        """Makes the view."""
        with self.session.transaction(), self.session.translating("Frame"):
            self.frame.register(for_query)
        return self.frame.columns


class AttachedFile:
    def __init__(
        self, session: DuckSession, path: DataPath, name: str, options: FileOptions
    ) -> None:
        from nbsql.files.data_file import DataFile  # which imports DuckDB

        self.session = session
        self.path = path
        self.file = DataFile(session.connection, path, name, options)
        self.last_reading: Reading | None = None
        self.last_columns: list[Column] = []

    def columns(self, reading: Reading, for_query: bool) -> list[Column]:
        """Makes the view, unless it was last made for the same reading."""
        if reading != self.last_reading:
            with self.session.transaction():
                self.last_columns = self.file.columns(**vars(reading))
            self.last_reading = reading
        return self.last_columns


def data_path(source: str | os.PathLike[str]) -> DataPath:
    try:
        return DataPath.of(source)
    except Error:
        if not may_hold_password(str(source)):
            raise
    raise Error(
        "SOURCE is neither a file nor a URL of the form driver://user@host/database. It is not"
        " shown here, since it may hold a password."
    )
