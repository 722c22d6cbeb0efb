"""Refuses a split that would leave one side empty."""

from nbsql.errors import Error, listed, notice
from nbsql.evaluate.groups import Groups
from nbsql.evaluate.splits import Splits
from nbsql.options import names_of
from nbsql.query.source import Source
from nbsql.train.training import Training

TRAINED, TESTED, NEITHER = 0, 1, 2  # see evaluate/split/tested.sql


def group_names(source: Source) -> str:
    """The columns that keep rows together, for a message."""
    return listed(names_of(source.split.group) or [column.name for column in source.ids])


def check_sizes(training: Training, groups: Groups) -> None:
    source, rows = training.source, training.labelled_rows
    split = source.split
    if split.folds:
        flag = f"--folds {split.folds}"
        needed: float = split.folds
    else:
        flag = f"--holdout {split.size:g}"
        held = split.size if split.size >= 1 else int(rows * split.size + 0.5)
        needed = held + 1
    if needed > rows:
        raise Error(f"{flag} needs more rows than the {rows:.0f} labelled ones of {source.name}.")
    if not groups.grouping.levels:
        return
    names = group_names(source)
    if groups.count < (split.folds or 2):
        raise Error(
            f"Rows that share {names} stay together, and {flag} needs more such groups than the"
            f" {groups.count} of {source.name}."
        )
    notice(f"Rows that share {names} stay together, in {groups.count:,} groups.")


def check_tested(training: Training, splits: Splits) -> None:
    """For --test-where."""
    query = splits.rows.statement("Check", splits.rows.render("evaluate/split/sides"))
    sides = {int(side): rows for side, rows in training.session.rows(query)}
    names = group_names(training.source)
    if TESTED not in sides:
        raise Error("No labelled row meets --test-where, so there is nothing to test on.")
    if TRAINED not in sides and NEITHER not in sides:
        raise Error("Every labelled row meets --test-where, so there is nothing to learn from.")
    mend = f"To learn from them all the same, name {names} in --exclude instead."
    if TRAINED not in sides:
        raise Error(f"All other rows share their {names} with a test row. {mend}")
    if NEITHER in sides:
        notice(f"Left out {sides[NEITHER]:,} rows that share their {names} with a test row. {mend}")
