"""SQLite. It is a folder because nbsql must also find its columns' kinds, and share its work."""

from nbsql.engines.sqlite.dialect import SQLite
from nbsql.sessions.engine import Engine

ENGINE = Engine(dialect=SQLite(), executed_in_ci=True)
