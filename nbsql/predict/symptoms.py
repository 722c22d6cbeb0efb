"""Three ways in which a column can stop meaning what it did: empty, in other units, or later.

A model holds edges and counts, but no least or greatest value. So each test asks whether most
values now lie where few did in training, and whether there are enough rows to rule out chance.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import accumulate
from typing import NamedTuple

from nbsql.model.spec import Feature
from nbsql.model.tallies import Comparison, Tally

SURPRISE = 14  # nats. Rows like the training rows show as much less than once in a million times.
LEAST_SHARE = 0.05  # assumed of what training seldom saw, so that fewer than 5 rows prove nothing
TAIL = 0.125  # fine bins are taken together, up to this share of the training rows
COMMON = 0.25  # a bin with this share is one value, such as 0, which may be the same in any unit

# Most numbers must lie in a region, and few must have done so. Dates arrive gradually.
MOST_NUMBERS, FEW_NUMBERS = 0.75, 0.35
MOST_DATES, FEW_DATES = 0.5, 0.51

FAR = 3  # standard deviations, between two means
FAR_FOR_DATES = 1.75  # evenly spread dates end at 1.73
STRETCHED = 5  # times, between two standard deviations
LEAST_GAUSSIAN_ROWS = 20
# A variance is judged as if the column had tails as heavy as amounts of money can.
KURTOSIS = 200
UNLIKELY = 3.72  # standard errors, which chance exceeds once in 10,000 times

OTHER_UNITS = "If its units have changed, convert it in a --query or fit again."


class Region(NamedTuple):
    bins: frozenset[int]  # from 1
    words: str


def symptom_of(column: Comparison) -> str | None:
    """In words, with what it does to the scores and what would mend it."""
    feature = column.feature
    if not column.now.filled:
        return gone_missing(column)
    if not (column.then.filled and feature.is_numeric):
        return None
    if feature.treatment == "gaussian":
        return moved_curve(column)
    return later_dates(column) if feature.reads_dates else other_units(column)


def is_surprising(rows: float, share: float, expected: float) -> bool:
    """Whether so large a share is beyond chance, by Chernoff's bound."""
    expected = max(expected, LEAST_SHARE)
    if share <= expected:
        return False
    divergence = share * math.log(share / expected)
    if share < 1:
        divergence += (1 - share) * math.log((1 - share) / (1 - expected))
    return rows * divergence > SURPRISE


def gone_missing(column: Comparison) -> str | None:
    if not is_surprising(column.now.rows, 1, column.then.missing):
        return None
    share = (
        "some" if column.feature.treatment == "multinomial" else percent(1 - column.then.missing)
    )
    return (
        f"{column.feature.column!r} is missing in every row, though {share} of the training rows"
        " had it. It no longer tells the rows apart; see whether it is still being filled."
    )


# ---- Binned numbers and dates ----


def other_units(column: Comparison) -> str | None:
    then, now = bin_counts(column, column.then), bin_counts(column, column.now)
    views = [(then, now, "its values")]
    commonest = max(then, key=then.__getitem__)
    if then[commonest] >= COMMON * column.then.cells:
        views.append((then | {commonest: 0}, now | {commonest: 0}, "its less common values"))

    for before, after, what in views:
        for region in regions(column, before):
            was, is_now = share_in(region, before), share_in(region, after)
            has_moved = is_now >= MOST_NUMBERS and was <= FEW_NUMBERS
            if has_moved and is_surprising(sum(after.values()), is_now, was):
                return (
                    f"{column.feature.column!r} has {percent(is_now)} of {what} {region.words},"
                    f" against {percent(was)} in training. {OTHER_UNITS}"
                )
    return None


def later_dates(column: Comparison) -> str | None:
    """Or earlier ones."""
    edges, name = column.edges, column.feature.column
    if not edges:
        return None
    then, now = bin_counts(column, column.then), bin_counts(column, column.now)
    mend = without_trend(name)
    ends = [(len(edges) + 1, "after", edges[-1], "latest"), (1, "before", edges[0], "earliest")]
    for outer, side, edge, extreme in ends:
        was, is_now = then[outer] / column.then.cells, now[outer] / column.now.cells
        if is_now < MOST_DATES:
            continue
        start = f"{name!r} has {percent(is_now)} of its dates {side} {day_of(edge)}"
        if not was:  # the edge is the end of the training period, as in a tuned model
            return (
                f"{start}, beyond the training period, where its trend adds nothing."
                f" Fit with --calendar {name} or --exclude {name} to leave the trend out."
            )
        if was <= FEW_DATES and is_surprising(column.now.cells, is_now, was):
            return (
                f"{start}, against {percent(was)} in training. Any date beyond the training period"
                f" is scored as the {extreme} ones in it were, which shifts all those rows alike."
                f" {mend}"
            )
    return None


def without_trend(name: str) -> str:
    return f"Fit with --calendar {name} to use its month and weekday, or with --exclude {name}."


def bin_counts(column: Comparison, tally: Tally) -> dict[int, float]:
    return {number: tally.values.get(str(number), 0) for number in range(1, len(column.edges) + 2)}


def share_in(region: Region, counts: dict[int, float]) -> float:
    return sum(counts[number] for number in region.bins) / (sum(counts.values()) or 1)


def regions(column: Comparison, fitted: dict[int, float]) -> Iterator[Region]:
    """Where a change of units would take the values."""
    edges, counts = column.edges, list(fitted.values())
    if not edges or not any(counts):
        return

    def edge(number: int) -> str:
        return shown(column.feature, edges[number - 1])

    last = len(counts)
    low_end, high_start = tail_length(counts), last + 1 - tail_length(counts[::-1])
    low, high = frozenset(range(1, low_end + 1)), frozenset(range(high_start, last + 1))
    yield Region(high, f"above {edge(high_start - 1)}")
    yield Region(low, f"below {edge(low_end)}")

    # Numbers of both signs spread to both sides, or shrink toward 0.
    zero = bisect_left(edges, 0) + 1
    if low_end < zero < high_start:
        yield Region(low | high, f"below {edge(low_end)} or above {edge(high_start - 1)}")
    if 2 < zero < last - 1:
        near = frozenset((zero - 1, zero, zero + 1))
        yield Region(near, f"between {edge(zero - 2)} and {edge(zero + 1)}")


def tail_length(counts: Sequence[float]) -> int:
    """How many of the first bins make up a tail."""
    most = TAIL * sum(counts)
    return max(1, sum(so_far <= most for so_far in accumulate(counts)))


# ---- Gaussian features ----


def moved_curve(column: Comparison) -> str | None:
    feature, then, now = column.feature, column.then, column.now
    if now.cells < LEAST_GAUSSIAN_ROWS or not then.variance:
        return None
    ratio = math.sqrt(now.variance / then.variance)
    far = FAR_FOR_DATES if feature.reads_dates else FAR
    is_far = abs(now.mean - then.mean) > far * math.sqrt(then.variance)
    is_stretched = not feature.reads_dates and (ratio > STRETCHED or 0 < ratio < 1 / STRETCHED)
    if not (is_far or (is_stretched and spreads_differ(then, now))):
        return None
    if feature.reads_dates:
        effect = "The further a date lies from training, the more it outweighs the other columns."
        return f"{curves_in_words(column)} {effect} {without_trend(feature.column)}"
    return f"{curves_in_words(column)} {OTHER_UNITS}"


def spreads_differ(then: Tally, now: Tally) -> bool:
    """By more than chance would make them."""
    rows = 1 / (1 / then.cells + 1 / now.cells)
    if not (then.variance and now.variance):  # some rows of a mostly constant column can all agree
        return then.variance != now.variance and rows > 10 * KURTOSIS
    return abs(math.log(now.variance / then.variance)) > UNLIKELY * math.sqrt(KURTOSIS / rows)


def curves_in_words(column: Comparison) -> str:
    feature, centre = column.feature, column.edges[0]

    def curve(tally: Tally) -> str:
        if feature.reads_dates:
            return day_of(centre + tally.mean)
        return f"{rounded(centre + tally.mean)} ± {rounded(math.sqrt(tally.variance))}"

    return (
        f"{feature.column!r} averages {curve(column.now)}, against {curve(column.then)}"
        " in training."
    )


# ---- Figures in a sentence ----


def percent(share: float) -> str:
    """Only none is 0%, and only all is 100%."""
    if 0 < share < 0.005:
        return "under 1%"
    return "over 99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def shown(feature: Feature, number: float) -> str:
    return day_of(number) if feature.reads_dates else rounded(number)


def rounded(number: float) -> str:
    return f"{number:,.1f}".removesuffix(".0") if 1000 <= abs(number) < 1e15 else f"{number:.4g}"


def day_of(seconds: float) -> str:
    try:
        # A tuned model's period starts a second before its first date.
        return (datetime(1970, 1, 1) + timedelta(seconds=seconds + 1)).date().isoformat()
    except OverflowError:
        return "the end of the calendar"
