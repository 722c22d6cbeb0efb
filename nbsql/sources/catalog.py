"""Asks a database about a table or a query, and makes a Source of the answers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nbsql.data.columns import Column, Table, match_name
from nbsql.errors import DatabaseError, Error, not_found
from nbsql.options import RowOptions
from nbsql.query.source import Catalogued, Source
from nbsql.sessions.session import Session

QUALIFIED = re.compile(r"(from|join)\s+[^\s(]+\.")


class Found(NamedTuple):
    table: Table  # as the database spells it
    is_view: bool


def find_table(session: Session, text: str) -> Found:
    table = Table.parse(text)
    known = session.tables(table.schema)
    if name := match_name(table.name, list(known)):
        return Found(table.renamed(name), is_view=known[name])
    if table.schema:  # or is the dot a part of the name?
        known |= session.tables(())
        if text in known:
            return Found(Table((text,)), is_view=known[text])
    raise not_found("table or view", table.name, known, ".".join(table.schema))


def source_as_typed(session: Session, options: RowOptions, text: str) -> Source | None:
    """Spares a statement where the name is spelt as the database has it. It may be a view."""
    try:
        return table_source(session, options, Found(Table.parse(text), is_view=True))
    except DatabaseError:
        return None


def table_source(session: Session, options: RowOptions, found: Found) -> Source:
    dialect, table = session.dialect, found.table
    source = Source.of(dialect, options, table)
    columns = session.columns(source.unfiltered(), table)
    names = [column.name for column in columns]
    key = [] if found.is_view else session.primary_key(table)
    hides_row_ids = {"rowid", "ctid"} & {name.lower() for name in names}
    # A SQLite table with a key of its own may have no row ids.
    may_lack_row_ids = found.is_view or hides_row_ids or (key and dialect.can(dialect.stored_type))
    facts = Catalogued(
        primary_key=tuple(filter(None, (match_name(each, names) for each in key))),
        indirect=found.is_view,
        has_row_ids=bool(dialect.row_id) and not may_lack_row_ids,
    )
    return replace(source, columns=tuple(columns), facts=facts)


def query_source(session: Session, options: RowOptions, attached: Sequence[Column] = ()) -> Source:
    """A query may read a data file that is `attached`, and then shows its hidden columns too."""
    source = Source.of(session.dialect, options, None)
    hidden = {column.as_typed for column in attached}
    columns = session.columns(source.unfiltered(), None)
    columns = [column for column in columns if column.name not in hidden]
    names = [column.name.lower() for column in columns]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise Error(f"The query returns two columns called {twice!r}. Rename one with AS.")
    if session.dialect.tuning.is_metered:  # asking the catalog costs more than assuming a view
        return replace(source, columns=tuple(columns))
    views = [name.lower() for name, is_view in session.tables(()).items() if is_view]
    query = str(options.query).lower()  # a dot may lead to a view of another schema
    indirect = any(name in query for name in views) or bool(QUALIFIED.search(query))
    return replace(source, columns=tuple(columns), facts=Catalogued(indirect=indirect))
