"""A pair's weights as a grid of coloured numbers."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from string import ascii_uppercase
from typing import ClassVar

from nbsql.present.blocks import STYLES, Table, signed
from nbsql.present.text import LEAST_LABEL, Grid, Line, visible, wrapped

WARM = (224, 217, 210)  # of a terminal's 256 colours, palest first
COOL = (189, 153, 111)
HEADER_WIDTHS = (30, 12, 9, 7, 5)
MOST_HEADER_LINES = 3


@dataclass(frozen=True)
class HeatMap:
    drawing: ClassVar[str] = "heat_map"

    title: str
    down: str  # the name of a column, as is `across`
    across: str
    row_labels: Sequence[str]
    column_labels: Sequence[str]
    weights: Sequence[Sequence[float]]
    note: str = ""

    @cached_property
    def heaviest(self) -> float:
        return max(abs(weight) for row in self.weights for weight in row) or 1

    def spelled(self, weight: float) -> str:
        digits = 1 if self.heaviest >= 2 else 2
        return signed(weight, digits) if round(weight, digits) else "·"

    def lines(self, width: int) -> Iterator[Line]:
        yield from wrapped(self.title, "bold", width)
        yield from wrapped(f"{self.down} down, {self.across} across", STYLES["note"], width)
        yield from self.grid_lines(width)
        yield from wrapped(self.note, STYLES["note"], width)

    def grid_lines(self, width: int) -> Iterator[Line]:
        """Labels that are too wide are folded, or else give way to letters with a key."""
        labels = [visible(label) for label in self.column_labels]
        for widest in HEADER_WIDTHS:
            headers = [textwrap.wrap(label, widest, break_long_words=False) for label in labels]
            header_lines = max(map(len, headers))
            grid = self.fitting(headers, width)
            if grid and header_lines <= MOST_HEADER_LINES:
                yield from self.coloured(grid, header_lines)
                return
        letters = ascii_uppercase[: len(labels)]
        if grid := self.fitting([[letter] for letter in letters], width):
            yield from self.coloured(grid, header_lines=1)
        else:
            yield from Table("", ["", *letters], self.cells(), look="heat").lines(width)
        key = ", ".join(f"{letter}: {label}" for letter, label in zip(letters, labels, strict=True))
        yield from wrapped(key, "", width)

    def cells(self) -> list[list[str]]:
        rows = zip(self.row_labels, self.weights, strict=True)
        return [[label, *map(self.spelled, weights)] for label, weights in rows]

    def fitting(self, headers: list[list[str]], width: int) -> Grid | None:
        """A grid whose first rows are the headers' lines, if there is room for it."""
        bottom_up = zip_longest([""], *(header[::-1] for header in headers), fillvalue="")
        header_rows = list(bottom_up)[::-1]
        grid = Grid(Table("", header_rows[0], [*header_rows, *self.cells()]))
        if grid.width(range(len(grid.widths))) > width:
            grid.gap = 1
        room = width - grid.width(range(1, len(grid.widths))) - grid.gap
        if room < min(grid.widths[0], LEAST_LABEL):
            return None
        grid.widths[0] = min(grid.widths[0], room)
        return grid

    def coloured(self, grid: Grid, header_lines: int) -> Iterator[Line]:
        columns = range(len(grid.widths))
        for row in grid.rows[:header_lines]:
            yield Line(grid.line(row, columns))
        yield Line(grid.rule(columns))
        for row, weights in zip(grid.rows[header_lines:], self.weights, strict=True):
            text = grid.line(row, columns)
            spans = []
            for column, weight in enumerate(weights, 1):
                # From the right, as a wide character in the label takes two places.
                start = len(text) - grid.width(columns[column:])
                spans.append((start - 1, start + grid.widths[column], self.style(weight)))
            yield Line(text, spans=spans)

    def style(self, weight: float) -> str:
        shades = WARM if weight > 0 else COOL
        depth = round(abs(weight) / self.heaviest * len(shades))
        return f"color(16) on color({shades[depth - 1]})" if depth else ""
