"""Takes the result of a query out of a session, as batches of rows or as a file."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from nbsql.data.columns import Column
from nbsql.engines.duckdb import DuckSession
from nbsql.files import joined_lines, output
from nbsql.files.duckdb_sql import statement
from nbsql.files.whole_files import whole_file
from nbsql.query.sql import Statement, raw
from nbsql.sessions.session import Session
from nbsql.sessions.streams import Row


def csv_batches(
    session: Session, query: Statement, columns: Sequence[Column], prepare: Callable[[], object]
) -> Iterator[Sequence[Row]]:
    """Batches that only `write_csv` can read."""
    if isinstance(session, DuckSession) and joined_lines.can_join(columns):
        query = joined_lines.joining(query, columns)
    return session.batches(query, len(columns), prepare)


def write_result(
    session: Session,
    query: Statement,
    columns: Sequence[Column],
    prepare: Callable[[], object],
    path: Path,
) -> int:
    """Returns the number of rows."""
    suffix = path.suffix.lower()
    if suffix == ".parquet" and isinstance(session, DuckSession) and session.owned:
        return copy_to_parquet(session, query, prepare, path)
    if suffix in output.DELIMITERS:
        batches = csv_batches(session, query, columns, prepare)
    else:
        batches = session.batches(query, len(columns), prepare)
    return output.write_file(path, [column.name for column in columns], batches)


def copy_to_parquet(
    session: Session, query: Statement, prepare: Callable[[], object], path: Path
) -> int:
    """DuckDB writes the file itself, so no row passes through Python."""
    with session.lock, whole_file(path) as draft:
        prepare()
        copy = statement(query.stage, "copy_to_parquet", query=raw(query.sql), path=str(draft))
        [(row_count,)] = session.rows(copy)
    return int(row_count)
