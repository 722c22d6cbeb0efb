"""A row of figures for each column, worst first."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from nbsql.drift.counting import Counted
from nbsql.drift.index import index_of
from nbsql.model.tallies import Comparison, Tally


class FeatureDrift(NamedTuple):
    feature: str  # the column's name
    psi: float
    missing: float  # a share of the rows
    missing_when_fitted: float | None  # None for multinomial words, whose texts were not counted
    unseen: float  # a share of the rows; of a text column, a share of its words


class Judged(NamedTuple):
    figures: FeatureDrift
    is_noise: bool  # the index was scaled down, since chance could explain it
    column: Comparison  # that the index is of


def judged_columns(counted: Counted) -> list[Judged]:
    """A date that counts by its month, weekday and hour goes by the one that moved most."""
    worst: dict[str, Judged] = {}
    for each in sorted(judged_features(counted), key=lambda each: -each.figures.psi):
        worst.setdefault(each.figures.feature, each)
    return list(worst.values())


def judged_features(counted: Counted) -> Iterator[Judged]:
    for column in counted.features:
        if column.feature.treatment == "multinomial":
            yield judged_words(column)
        else:
            yield judged(column, column, column.then.missing)
    if target := counted.target:
        # A fit leaves out the rows that have no class, and so does the index.
        yield judged(target, replace(target, now=filled_rows(target.now)), 0.0)


def judged_words(column: Comparison) -> Judged:
    """The model does not know how many texts were missing, so only the words can be compared."""
    then, now = column.then, column.now
    if not now.cells:
        return judged(column, column, None)
    most_texts = min(then.rows, then.cells) or then.rows
    then = replace(then, rows=most_texts, filled=most_texts if then.cells else 0)
    return judged(column, replace(column, then=then, now=filled_rows(now)), None)


def filled_rows(tally: Tally) -> Tally:
    return replace(tally, rows=tally.filled)


def judged(whole: Comparison, compared: Comparison, missing_when_fitted: float | None) -> Judged:
    index, missing = index_of(compared), whole.now.missing
    unseen = whole.unseen if whole.feature.is_words else whole.unseen * (1 - missing)
    figures = FeatureDrift(whole.feature.column, index.value, missing, missing_when_fitted, unseen)
    return Judged(figures, index.is_noise, compared)
