"""Where a live run's predictions go. Checked before any work, so that nothing is lost."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nbsql.data.columns import Table
from nbsql.errors import Error, UsageError, log, notice
from nbsql.files.output import check_writable, columns_of_rows
from nbsql.options import Destination
from nbsql.predict import deliver
from nbsql.predict.obstacles import REASONS, obstacle_query
from nbsql.predict.outputs import Output
from nbsql.query.script import Plan
from nbsql.query.templates import finish
from nbsql.sessions.session import Session
from nbsql.sources.reader import Reader


@dataclass(frozen=True)
class Place:
    """A table or view that may be written."""

    session: Session
    table: Table
    is_view: bool
    exists: bool

    def write(self, output: Output) -> None:
        written = self.session.apply(self.plan(output))
        report_written(self.table, written)

    def plan(self, output: Output) -> Plan:
        if self.is_view:
            return deliver.view(output, self.table, replacing=self.exists)
        if not self.exists:
            return deliver.created(output, self.table)
        if not self.session.dialect.empty:
            return deliver.created(output, self.table, replacing=True)
        if self.session.can_hold(self.table, output.columns):
            return deliver.refilled(output, self.table)
        notice(f"{self.table} has other columns, so it is made anew, without grants or indexes.")
        return deliver.created(output, self.table, replacing=True)


def report_written(place: object, rows: int | None) -> None:
    if rows is None:
        log.info("Wrote %s.", place)
    else:
        log.info("Wrote %s %s to %s.", f"{rows:,}", "row" if rows == 1 else "rows", place)


def checked_place(
    destination: Destination, reader: Reader | None, output: Output, model_tables: Sequence[Table]
) -> Place:
    """For --into or --view."""
    if reader is None or reader.in_memory:
        raise UsageError(
            "These rows are in no database that could keep a table. Use --output FILE."
        )
    session, is_view = reader.session, bool(destination.view)
    if not session.dialect.writes:
        raise Error(f"nbsql only reads from {session.dialect.name}. Use --output FILE.")
    named = Table.parse(destination.into or destination.view or "")
    deliver.refuse_named_source(output.source, named, destination.replace, model_tables)
    with session.transaction():
        table = session.locate(named)
        if table and not destination.replace:
            raise Error(f"{named} {REASONS['exists']}")
        if table and (obstacle := find_obstacle(session, output, table, is_view)):
            raise Error(f"{named} {REASONS[obstacle]}")
    return Place(session, table or named, is_view, exists=table is not None)


def find_obstacle(session: Session, output: Output, table: Table, is_view: bool) -> str | None:
    kind = "view" if is_view else "table"
    if session.dialect.catalog:
        query = obstacle_query(output, table, kind, replace=True, stops=False)
        [(number,)] = session.rows(finish("Catalog", query))
        return list(REASONS)[int(number) - 1] if number else None
    if session.reads(output.source.user_rows(), table):
        return "read"
    if not set(output.telltales) <= {name.lower() for name in session.column_names(table)}:
        return "not predictions"
    return None if session.tables(table.schema)[table.name] == is_view else f"not a {kind}"


def check_file(path: Path, replace: bool, reader: Reader | None, output: Output) -> None:
    """For --output."""
    check_writable(path)
    rows = output.source.options
    named_in_query = f"{path.name}'" in f"{rows.query} {rows.where}"
    if (reader and reader.holds(path)) or (named_in_query and path.exists()):
        raise Error(f"{path} {REASONS['read']}")
    if not path.exists():
        return
    if not replace:
        raise Error(f"{path} {REASONS['exists']}")
    columns = columns_of_rows(path)
    if columns is not None and not set(output.telltales) <= set(columns):
        raise Error(f"{path} {REASONS['not predictions']}")
