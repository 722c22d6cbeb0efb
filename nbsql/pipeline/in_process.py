"""Runs a stage on counts that are held in Python, so that its rules need no second copy."""

from collections.abc import Callable
from contextlib import closing

from nbsql.engines.duckdb import DuckSession
from nbsql.engines.sqlite.session import SQLiteSession
from nbsql.query.sql import Statement
from nbsql.query.stages import Query
from nbsql.sessions.streams import Row

FEW_COUNTS = 5000  # up to here SQLite is done before DuckDB has started


def run_in_process(build: Callable[[Query], Statement], counts: int) -> list[Row]:
    session = SQLiteSession(None) if counts < FEW_COUNTS else DuckSession(":memory:")
    with closing(session):
        return session.rows(build(Query(session.dialect)))
