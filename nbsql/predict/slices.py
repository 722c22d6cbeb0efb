"""Scores a table in ranges of row ids, for a session that can run several statements at once."""

from collections.abc import Callable
from dataclasses import replace

from nbsql.data.columns import Table
from nbsql.model.spec import Spec
from nbsql.predict.outputs import Output
from nbsql.query.source import Source
from nbsql.query.sql import finish
from nbsql.query.stages import Query, select_from, union_all
from nbsql.sessions.session import Session


def in_slices(
    session: Session, source: Source, spec: Spec, output_for: Callable[[Source], Output]
) -> Output:
    """The union of work tables that are filled side by side, or else the plain output."""
    ranges = session.slices(source.table) if source.table and can_slice(source, spec) else []
    if not ranges:
        return output_for(source)
    slices = {}
    for number, row_ids in enumerate(ranges, 1):
        part = output_for(replace(source, row_ids_between=row_ids))
        table = Table((f"nbsql_slice{number}", "nbsql_slice"))
        slices[table] = finish(part.step, part.query.create_table(table, part.select))
    select = union_all(select_from(source.dialect.identifier(table)) for table in slices)
    return replace(part, source=source, query=Query(source.dialect), select=select, slices=slices)


def can_slice(source: Source, spec: Spec) -> bool:
    """Words are split by Python, which would take the slices in turn."""
    hides_row_ids = any(column.name.lower() == "_rowid_" for column in source.columns)
    return not (source.facts.indirect or source.costly or spec.texts or hides_row_ids)
