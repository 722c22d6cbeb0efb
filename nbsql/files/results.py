"""Takes the result of a query out of a session, as batches of rows or as a file."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from nbsql.data.columns import Column
from nbsql.files import output
from nbsql.files.csv_writer import STAND_IN
from nbsql.files.whole_files import whole_file
from nbsql.query.sql import Statement, raw
from nbsql.query.templates import statement
from nbsql.sessions.session import Row, Session


def csv_batches(
    session: Session, query: Statement, columns: Sequence[Column], prepare: Callable[[], object]
) -> Iterator[Sequence[Row]]:
    """Batches for `write_csv`. DuckDB hands over each row as one text."""
    # Engines spell blobs and nested values in their own ways.
    only_scalars = all(column.kind != "other" for column in columns)
    if only_scalars and session.dialect.name == "duckdb":
        facts = {"query": raw(query.sql), "names": columns, "stand_in": STAND_IN}
        query = statement(session.dialect, query.stage, "files/joined_lines", **facts)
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
    if suffix == ".parquet" and session.dialect.name == "duckdb" and session.owned:
        with session.lock, whole_file(path) as draft:
            prepare()
            facts = {"query": raw(query.sql), "path": str(draft)}
            copy = statement(session.dialect, query.stage, "files/copy_to_parquet", **facts)
            [(rows,)] = session.rows(copy)
        return int(rows)
    if suffix in output.DELIMITERS:
        batches = csv_batches(session, query, columns, prepare)
    else:
        batches = session.batches(query, len(columns), prepare)
    return output.write_file(path, [column.name for column in columns], batches)
