"""Checks where predictions are to go, before any work, so that nothing of the user's is lost."""

from pathlib import Path

from nbsql.columns import Table, match_name
from nbsql.db.output import check_writable
from nbsql.errors import Error, UsageError
from nbsql.options import Destination
from nbsql.plan.source import Source
from nbsql.reader import Reader
from nbsql.templates import quoted


def check_destination(destination: Destination, reader: Reader | None, source: Source) -> None:
    place = destination.into or destination.view or destination.output
    if not place:
        return
    if destination.output:
        taken = file_exists(Path(place), reader)
    else:
        taken = table_exists(Table.parse(place), destination, reader, source)
    if taken and not destination.replace:
        raise Error(f"{place} exists. Choose another name, or add --replace to overwrite it.")


def file_exists(path: Path, reader: Reader | None) -> bool:
    check_writable(path)
    if reader and reader.holds(path):
        raise Error(f"{path} is read to make the result, so the result cannot replace it.")
    return path.exists()


def table_exists(
    table: Table, destination: Destination, reader: Reader | None, source: Source
) -> bool:
    if reader is None or reader.in_memory:
        raise UsageError(
            "These rows are in no database that could keep a table. Use --output FILE."
        )
    session, dialect = reader.session, source.dialect
    if not dialect.writes:
        raise Error(f"nbsql only reads from {dialect.name}. Use --output FILE.")
    name = match_name(table.name, list(session.tables(table.schema)))
    # Elsewhere the old table is dropped first, so a view over it fails and all is rolled back.
    unguarded = destination.view or not dialect.transactional_ddl
    if name and destination.replace and unguarded and source.indirect:
        described = session.description(quoted(dialect, table.renamed(name)))
        if "predicted" not in {column[0].lower() for column in described}:
            raise Error(
                f"{table} holds no predictions, and {source.name} may read from it."
                " If it does not, drop it yourself."
            )
    return bool(name)
