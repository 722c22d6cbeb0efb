"""Quoting and templates for DuckDB, the one engine that reads and writes data files."""

import glob
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nbsql.data.columns import Table
from nbsql.engines.duckdb import ENGINE
from nbsql.query import templates
from nbsql.query.sql import Sql, Statement

DUCKDB = ENGINE.dialect


def literal(text: str) -> Sql:
    return DUCKDB.literal(text)


def literals(texts: Iterable[str]) -> Sql:
    return DUCKDB.literals(texts)


def identifier(name: str | Table) -> Sql:
    return DUCKDB.identifier(name)


def subquery(template: str, /, **values: Any) -> Sql:
    """A template of sql/files/, as a part of another."""
    return templates.render(DUCKDB, f"files/{template}", **values)


def statement(stage: str, template: str, /, **values: Any) -> Statement:
    """A template of sql/files/, ready to run."""
    return templates.statement(DUCKDB, stage, f"files/{template}", **values)


def exact_path(path: Path) -> str:
    """DuckDB would take * ? and [ as a pattern."""
    return glob.escape(str(path.absolute()))
