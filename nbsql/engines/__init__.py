"""The dialects, by name."""

from nbsql.engines.executed import DuckDB, MariaDB, MySQL, PostgreSQL, Spark, SQLite, Trino
from nbsql.engines.unexecuted import Oracle, SQLServer
from nbsql.errors import UsageError
from nbsql.query.dialect import Dialect

__all__ = ["DIALECTS", "Dialect", "find_dialect", "named_dialect"]

DIALECTS: dict[str, Dialect] = {
    dialect.name: dialect()
    for dialect in (DuckDB, SQLite, PostgreSQL, MariaDB, MySQL, Spark, Trino, SQLServer, Oracle)
}
ALIASES = {"postgres": "postgresql", "hive": "spark", "tsql": "mssql", "sqlserver": "mssql"}


def find_dialect(name: str) -> Dialect | None:
    return DIALECTS.get(ALIASES.get(name.lower(), name.lower()))


def named_dialect(name: str) -> Dialect:
    if dialect := find_dialect(name):
        return dialect
    raise UsageError(f"There is no dialect {name!r}. Choose from {', '.join(DIALECTS)}.")
