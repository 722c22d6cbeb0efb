"""Turns whatever names a database into a Session. Each driver is imported only when needed."""

import os
import re
import sqlite3
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote

from nbsql.engines.duckdb import DuckSession
from nbsql.engines.sqlite.helpers import SQLiteFile
from nbsql.engines.sqlite.session import SQLiteSession
from nbsql.errors import Error, UsageError
from nbsql.files.data_path import require_file
from nbsql.files.options import DATA_SUFFIXES
from nbsql.sessions.session import Session

EMBEDDED_URL = re.compile(r"(duckdb|sqlite)(?:\+pysqlite)?://(?:/(.*?))?(?:\?(.*))?", re.S)


def is_url(source: object) -> bool:
    return isinstance(source, str) and "://" in source


def is_frame(source: object) -> bool:
    return hasattr(source, "__arrow_c_stream__") or type(source).__name__.endswith("Frame")


def not_rows(source: object) -> str:
    return f"nbsql cannot read rows from a {type(source).__name__}. Pass a frame, a path or a URL."


def engine_of(path: Path) -> str | None:
    """The engine whose database this file is, or None for anything else."""
    if not os.path.isfile(path):
        return None
    try:
        with path.open("rb") as file:
            start = file.read(16)
    except OSError as failure:
        raise Error(f"Cannot read {path}: {failure.strerror}.") from None
    if start[8:12] == b"DUCK":
        return "duckdb"
    if start == b"SQLite format 3\0":
        return "sqlite"
    if path.suffix.lower() in DATA_SUFFIXES:
        return None
    return {".duckdb": "duckdb", ".db": "sqlite", ".sqlite": "sqlite"}.get(path.suffix.lower())


def embedded(engine: str, path: Path | None, read_only: bool) -> Session:
    if engine == "sqlite":
        return SQLiteFile(path, read_only) if path else SQLiteSession(None)
    return DuckSession(str(path or ":memory:"), read_only=path is not None and read_only)


def open_session(source: Any, read_only: bool) -> Session:
    if isinstance(source, sqlite3.Connection):
        return SQLiteSession(source)
    if type(source).__name__ == "DuckDBPyConnection":
        return DuckSession(source)
    if isinstance(source, str) and (url := EMBEDDED_URL.fullmatch(source)):
        engine, name, settings = url[1], unquote(url[2] or ":memory:"), parse_qs(url[3] or "")
        asked = {value.lower() for values in settings.values() for value in values}
        path = None if name == ":memory:" else Path(name.removeprefix("file:"))
        if path:
            require_file(path)  # both engines would create a file that does not exist
        return embedded(engine, path, read_only or bool(asked & {"ro", "read_only"}))
    if isinstance(source, str | os.PathLike) and not is_url(source):
        return embedded(engine_of(Path(source)) or "duckdb", Path(source), read_only)

    return alchemy_session(source)


def alchemy_session(source: Any) -> Session:
    import sqlalchemy as sa

    from nbsql.sources.servers import create_engine, server_session

    is_ours = isinstance(source, str | sa.URL)
    if is_ours:
        source = create_engine(source)
    if not isinstance(source, sa.Engine | sa.Connection):
        raise UsageError(not_rows(source))
    if source.dialect.name not in ("sqlite", "duckdb"):
        return server_session(source, is_ours)
    if isinstance(source, sa.Engine) and source.url.database not in (None, "", ":memory:"):
        require_file(Path(str(source.url.database).removeprefix("file:")))
    connection = source.connect() if isinstance(source, sa.Engine) else source
    driver: Any = connection.connection.driver_connection
    if source.dialect.name == "duckdb":
        return DuckSession(driver)
    release = connection.close if connection is not source else lambda: None
    return SQLiteSession(driver, release=release, joined=connection.in_transaction)
