"""Finds out which rows must stay together in a split."""

from dataclasses import dataclass

from nbsql.data.columns import Column
from nbsql.evaluate.splits import Grouping
from nbsql.query.inputs import labelled
from nbsql.train.learner import Learner


@dataclass(frozen=True)
class Groups:
    count: int  # among the labelled rows. A row that is in none counts as one.
    grouping: Grouping  # with no levels, if every row may go its own way
    key: Column | None  # an integer that names each row


def find_groups(learner: Learner) -> Groups:
    source, rows = learner.source, int(learner.rows)
    ids = source.ids
    if source.long_id or [column.name for column in ids] == list(source.primary_key):
        ids = []  # they cannot repeat
    named, nameless = count_groups(learner, ids) if ids and not id_rises(learner) else (rows, 0)
    ids_repeat = named + nameless < rows
    key = None if ids_repeat or nameless else source.integer_key
    if source.groups:
        if ids_repeat:
            learner.session.rows(source.query("Check", source.render("rows/nested")))
        named, nameless = count_groups(learner, source.groups)
        levels = [source.groups, ids] if ids_repeat and nameless else [source.groups]
    else:
        levels = [ids] if ids_repeat else []
    grouping = Grouping(levels, never_null=not nameless, is_id=not source.groups)
    return Groups(named + nameless, grouping, key)


def id_rises(learner: Learner) -> bool:
    """Most integer ids do, which shows far more cheaply than a count that none repeats."""
    source = learner.source
    if not (source.integer_key and source.dialect.streams_windows):
        return False
    query = source.query("Groups", source.render("rows/rising", column=source.integer_key))
    return not learner.session.rows(query)[0][0]


def count_groups(learner: Learner, columns: list[Column]) -> tuple[int, int]:
    """The groups that these columns make, and the rows that they put in none."""
    rows = labelled(learner.source, learner.spec, columns=columns)
    query = rows.query("Groups", rows.render("rows/groups", columns=columns))
    [(named, nameless)] = learner.session.rows(query)
    return int(named), int(nameless)
