"""Finds out which rows must stay together in a split."""

from dataclasses import dataclass
from typing import NamedTuple

from nbsql.data.columns import Column
from nbsql.evaluate.splits import Grouping
from nbsql.model.spec import Spec
from nbsql.pipeline.raw_data import raw_data
from nbsql.query.cell import all_null
from nbsql.query.guards import insist_on_none
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql
from nbsql.sessions.session import Session
from nbsql.train.training import Training


@dataclass(frozen=True)
class Groups:
    count: int  # among the labelled rows. A row that is in none counts as one.
    grouping: Grouping  # with no levels, if every row may go its own way
    key: Column | None  # an integer that names each row


class GroupCount(NamedTuple):
    named: int  # groups
    nameless: int  # rows that are in none

    @property
    def total(self) -> int:
        return self.named + self.nameless


def find_groups(training: Training) -> Groups:
    source = training.source
    by_id = count_ids(training)
    ids_repeat = by_id.total < training.labelled_rows
    key = None if ids_repeat or by_id.nameless else source.integer_key
    if not source.groups:
        levels = [source.ids] if ids_repeat else []
        return Groups(by_id.total, Grouping(levels, never_null=not by_id.nameless, is_id=True), key)

    if ids_repeat:
        rows = training.rows()
        check = rows.render("checks/guards_only", guards=[nests_ids(rows)])
        training.session.rows(rows.statement("Check", check))
    by_group = count_groups(training.session, source, training.spec, source.groups)
    levels = [source.groups, source.ids] if ids_repeat and by_group.nameless else [source.groups]
    return Groups(by_group.total, Grouping(levels, never_null=not by_group.nameless), key)


def count_ids(training: Training) -> GroupCount:
    source = training.source
    is_primary_key = [column.name for column in source.ids] == list(source.facts.primary_key)
    if source.long or not source.ids or is_primary_key or id_rises(training):
        return GroupCount(named=int(training.labelled_rows), nameless=0)
    return count_groups(training.session, source, training.spec, source.ids)


def id_rises(training: Training) -> bool:
    """Most integer ids do, which shows far more cheaply than a count that none repeats."""
    rows, id = training.rows(), training.source.integer_key
    if not (id and rows.dialect.tuning.streams_windows):
        return False
    select = rows.render("evaluate/split/rising", rows=rows.rows, id=rows.cell(id).value)
    [(falls,)] = training.session.rows(rows.statement("Groups", select))
    return not falls


def count_groups(session: Session, source: Source, spec: Spec, columns: list[Column]) -> GroupCount:
    rows = raw_data(Relation.of(source), spec, columns=columns)
    cells = [rows.cell(column) for column in columns]
    select = rows.render(
        "evaluate/split/groups",
        rows=rows.rows,
        keys=[cell.identity() for cell in cells],
        all_null=all_null(cells),
    )
    [(named, nameless)] = session.rows(rows.statement("Groups", select))
    return GroupCount(int(named), int(nameless))


def nests_ids(rows: Relation) -> Sql:
    """A guard. Otherwise keeping each group together would tear an id apart."""
    ids = [rows.cell(column) for column in rows.source.ids]
    torn = rows.render(
        "checks/torn_ids",
        rows=rows.rows,
        ids=[cell.identity() for cell in ids],
        groups=[rows.cell(column).identity() for column in rows.source.groups],
        has_no_id=all_null(ids),
    )
    message = (
        "Rows that share an --id lie in more than one --group."
        " Give only one, and --exclude the other."
    )
    return insist_on_none(rows.dialect, torn, message)
