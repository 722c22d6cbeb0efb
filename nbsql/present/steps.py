"""A number's weights as a curve, with a step of equal width for each bin."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, NamedTuple

from nbsql.present.blocks import COLOURS, STYLES, Table, signed
from nbsql.present.text import Grid, Line, wrapped

MOST_LEVELS = 14  # lines of text
WIDEST = 64  # characters
NARROWEST = 8
SPARKS = "▁▂▃▄▅▆▇"  # a full block would run into the line above
SVG_CHARACTERS = 44  # that fit along the foot of a drawing, with some to spare


class Series(NamedTuple):
    label: str
    weights: Sequence[float]  # for each bin


class Mark(NamedTuple):
    column: int
    start: int  # of its text
    text: str
    edge: int  # how many bins lie before it


@dataclass(frozen=True)
class Steps:
    drawing: ClassVar[str] = "steps"
    colours: ClassVar[Sequence[str]] = COLOURS

    title: str
    series: Sequence[Series]
    bins: Sequence[str]
    edges: Sequence[str]  # between the bins
    rows: Sequence[float]  # in each bin
    note: str = ""

    @cached_property
    def limits(self) -> tuple[float, float]:
        weights = [0, *(weight for each in self.series for weight in each.weights)]
        return min(weights), max(weights)

    def levels(self, most: int) -> list[float]:
        """Round weights that span the curves and 0, highest first."""
        low, high = self.limits
        step = round_step((high - low or 1) / most)
        top, bottom = math.ceil(high / step), math.floor(low / step)
        return [number * step for number in range(max(top, bottom + 1), bottom - 1, -1)]

    @staticmethod
    def level_labels(levels: Sequence[float]) -> list[str]:
        digits = max(0, -math.floor(math.log10(levels[0] - levels[1]) + 1e-9))
        return [signed(level, digits) if level else "0" for level in levels]

    def marks(self, columns: int = SVG_CHARACTERS) -> list[Mark]:
        """As many evenly spaced edges as can be named in so many characters."""
        count = len(self.bins)
        room = max(map(len, self.edges)) + 3
        stride = math.ceil(room * count / columns)
        first = max(1, min(stride, count) // 2)
        marks = []
        for edge in range(first, count, stride):
            column, text = math.ceil(edge * columns / count), self.edges[edge - 1]
            start = max(0, min(column - len(text) // 2, columns - len(text)))
            marks.append(Mark(column, start, text, edge))
        return marks

    def hints(self) -> Iterator[str]:
        """What a page shows for the bin under the pointer."""
        for place, name in enumerate(self.bins):
            weights = [f"{label}: {signed(own[place])}" for label, own in self.series]
            yield "\n".join([name, *weights])

    def lines(self, width: int) -> Iterator[Line]:
        yield from wrapped(self.title, "bold", width)
        drawn = self.plot(width) if len(self.series) == 1 else self.sparklines(width)
        for text in drawn:
            yield Line(text.rstrip())
        yield from wrapped(self.note, STYLES["note"], width)

    def plot(self, width: int) -> Iterator[str]:
        levels = self.levels(MOST_LEVELS)
        labels = self.level_labels(levels)
        margin = max(map(len, labels))
        columns = max(NARROWEST, min(WIDEST, width - margin - 2))
        step = levels[0] - levels[1]
        depths = [round((levels[0] - each) / step) for each in sampled(self.series[0], columns)]
        zero = levels.index(0)
        for depth, (level, label) in enumerate(zip(levels, labels, strict=True)):
            if not min(*depths, zero) <= depth <= max(*depths, zero):
                continue
            background = " " if level else "┈"
            moves = pairwise([depths[0], *depths])
            strokes = [stroke(depth, before, after) or background for before, after in moves]
            yield f"{label:>{margin}} ┤{''.join(strokes)}"
        rule, names = self.foot(columns)
        yield f"{'':{margin}} └{rule}"
        yield f"{'':{margin}}  {names}"

    def sparklines(self, width: int) -> Iterator[str]:
        """One line for each class, all on one scale."""
        low, high = self.limits
        ranges = [f"{signed(min(own))} to {signed(max(own))}" for _, own in self.series]
        grid = Grid(Table("", [""], [[each.label] for each in self.series]))
        grid.narrow(width // 4)
        margin = grid.widths[0] + grid.gap
        columns = max(NARROWEST, min(WIDEST, width - margin - max(map(len, ranges)) - grid.gap))
        for series, (label,), span in zip(self.series, grid.rows, ranges, strict=True):
            shares = [(each - low) / (high - low or 1) for each in sampled(series, columns)]
            sparks = "".join(SPARKS[round(share * (len(SPARKS) - 1))] for share in shares)
            yield f"{grid.fitted(label, 0)}  {sparks}  {span}"
        for text in self.foot(columns):
            yield " " * margin + text

    def foot(self, columns: int) -> tuple[str, str]:
        """A rule with marks, and their names."""
        rule, names = ["─"] * columns, ""
        for mark in self.marks(columns):
            if mark.column < columns and (not names or len(names) < mark.start):
                rule[mark.column] = "┬"
                names = names.ljust(mark.start) + mark.text
        return "".join(rule), names[:columns]


def sampled(series: Series, columns: int) -> list[float]:
    """A weight for each column. Of bins that share one, the heaviest, so that no peak is lost."""
    count = len(series.weights)
    starts = [column * count // columns for column in range(columns + 1)]
    return [
        max(series.weights[start : max(end, start + 1)], key=abs) for start, end in pairwise(starts)
    ]


def stroke(depth: int, before: int, after: int) -> str:
    """What one line of text shows of a curve that moves between two lines."""
    if before == after:
        return "─" if depth == after else ""
    rises = after < before
    if depth == before:
        return "╯" if rises else "╮"
    if depth == after:
        return "╭" if rises else "╰"
    return "│" if min(before, after) < depth < max(before, after) else ""


def round_step(least: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
