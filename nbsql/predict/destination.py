"""Where a live run's predictions go. Checked before any work, so that nothing is lost."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from nbsql.data.columns import Table
from nbsql.errors import Error, UsageError, log, notice
from nbsql.files.output import check_writable, columns_of_rows
from nbsql.options import Destination
from nbsql.predict.appending import Append
from nbsql.predict.delivery import Delivery
from nbsql.predict.differences import other_columns, refuse_other_types
from nbsql.predict.obstacles import (
    Intent,
    Obstacle,
    numbered_obstacle,
    obstacle_query,
    refuse_misread_names,
    refuse_named_source,
)
from nbsql.predict.outputs import Output
from nbsql.query.plan import Plan
from nbsql.query.sql import finish
from nbsql.query.writing import writable
from nbsql.sessions.session import Session
from nbsql.sources.reader import Reader


@dataclass(frozen=True)
class Place:
    """A table or view that may be written."""

    session: Session
    table: Table
    is_view: bool
    exists: bool
    intent: Intent

    @property
    def is_refilled_by_a_script(self) -> bool:
        """A live run would make it anew, if its types were others."""
        is_replaced = self.exists and self.intent == "replace" and not self.is_view
        return is_replaced and writable(self.session.dialect).can_delete

    def write(self, output: Output) -> None:
        written = self.session.apply(self.plan(output))
        if written:
            report_written(self.table, written.rows, written.replaced)
        else:
            report_written(self.table, None)

    def plan(self, output: Output) -> Plan:
        delivery = Delivery(output, self.table)
        if self.intent == "append":
            return Append(delivery, scripted=False, may_be_missing=not self.exists).plan()
        if self.is_view:
            return delivery.as_view(replacing=self.exists)
        if not self.exists or not delivery.dialect.can_delete:
            return delivery.as_new_table(replacing=self.exists)
        if self.session.can_hold(self.table, output.columns):
            return delivery.as_refill()
        notice(f"{self.table} has other columns, so it is made anew, without grants or indexes.")
        return delivery.as_new_table(replacing=True)


def report_written(place: object, rows: int | None, replaced: int = 0) -> None:
    if rows is None:
        log.info("Wrote %s.", place)
        return
    message = f"Wrote {rows:,} {'row' if rows == 1 else 'rows'} to {place}"
    if replaced:
        message += f", replacing {replaced:,} earlier {'row' if replaced == 1 else 'rows'}"
    log.info("%s.", message)


def checked_place(
    destination: Destination,
    intent: Intent,
    reader: Reader | None,
    output: Output,
    model_tables: Sequence[Table],
) -> Place:
    """For --into or --view."""
    if reader is None or reader.in_memory:
        raise UsageError(
            "These rows are in no database that could keep a table. Use --output FILE."
        )
    session, is_view = reader.session, bool(destination.view)
    writable(session.dialect, "Use --output FILE.")
    named = Table.parse(destination.into or destination.view or "")
    refuse_named_source(output.source, named, intent, model_tables)
    if is_view:
        refuse_misread_names(output.source, named, model_tables)
    with session.transaction():
        table = session.locate(named)
        place = Place(session, table or named, is_view, exists=table is not None, intent=intent)
        if table is None:
            return place
        if intent == "create":
            could_append = output.row_for_row is not None and not is_view
            hint = " To add rows to it, use --append." if could_append else ""
            raise Error(f"{Obstacle.EXISTS.error(named)}{hint}")
        obstacle = find_obstacle(place, output)
        if obstacle is Obstacle.OTHER_COLUMNS:
            raise other_columns(session, output, table)
        if obstacle:
            raise obstacle.error(named, intent)
        if intent == "append":
            refuse_other_types(session, output, table)
    return place


def find_obstacle(place: Place, output: Output) -> Obstacle | None:
    session, table, is_view = place.session, place.table, place.is_view
    if writable(session.dialect).catalog:
        query = obstacle_query(output, table, is_view=is_view, intent=place.intent, stops=False)
        [(number,)] = session.rows(finish("Catalog", query))
        return numbered_obstacle(int(number))
    appending = place.intent == "append"
    if session.reads(output.source.unfiltered() if appending else output.source.rows(), table):
        return Obstacle.READ
    present = {name.lower() for name in session.column_names(table)}
    if not set(output.telltales) <= present:
        return Obstacle.NOT_PREDICTIONS
    if session.tables(table.schema)[table.name] != is_view:
        return Obstacle.NOT_A_VIEW if is_view else Obstacle.NOT_A_TABLE
    if appending and present != {name.lower() for name in output.names}:
        return Obstacle.OTHER_COLUMNS
    return None


def check_file(path: Path, replace: bool, reader: Reader | None, output: Output) -> None:
    """For --output."""
    check_writable(path)
    rows = output.source.options
    named_in_query = f"{path.name}'" in f"{rows.query} {rows.where}"
    if (reader and reader.holds(path)) or (named_in_query and path.exists()):
        raise Obstacle.READ.error(path)
    if not path.exists():
        return
    if not replace:
        raise Obstacle.EXISTS.error(path)
    columns = columns_of_rows(path)
    if columns is not None and not set(output.telltales) <= set(columns):
        raise Obstacle.NOT_PREDICTIONS.error(path)
