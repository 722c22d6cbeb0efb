"""Settles the kind of each column where its declared type is not the whole truth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from nbsql.data.columns import Column, Kind, match_name
from nbsql.pipeline.readable import READABLE
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.sources.checks import has_values


def settled(session: Session, source: Source, lenient: Sequence[str], trusting: bool) -> Source:
    """With each kind that was guessed from a column's first cells now a fact about all of them."""
    guessed = [column for column in source.columns if column.guessed]
    trusting = trusting and not source.options.where  # or the counts would not show every row
    facts = session.settle(source.unfiltered(), source.table, guessed, trusting) if guessed else {}
    columns = []
    for guess in source.columns:
        column = facts.get(guess.name, guess)
        has_strays = column.loose and column.kind != "other" and not column.checked
        if has_strays and match_name(column.name, lenient):
            column = Column(column.name, "text", loose=True)
        columns.append(column)
    return replace(source, columns=tuple(columns))


def with_exact_label(source: Source, name: str) -> Source:
    """A class must equal the cells that it came from, so a 32-bit float is not rounded here."""
    column = source.by_name.get(match_name(name, list(source.by_name)) or "")
    if column and column.form == "float32":
        return source.with_column(replace(column, form=None))
    return source


def as_wanted(session: Session, source: Source, kinds: Mapping[str, Kind]) -> Source:
    """A batch in which a column is wholly missing may give that column any type."""
    names = list(source.by_name)
    for name, kind in kinds.items():
        column = source.by_name.get(name) or source.by_name.get(match_name(name, names) or "")
        if column is None or column.loose or column.kind in READABLE[kind]:
            continue
        if not has_values(session, source, column):
            source = source.with_column(replace(column, form="empty"))
    return source
