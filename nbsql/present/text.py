"""Lays text and tables out as lines. Rich's own tables are too slow for streamed rows."""

import re
import textwrap
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, Protocol

# Control characters, line separators, bidi controls and lone surrogates.
INVISIBLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
ASCII_LOOKALIKES = {
    **dict(zip("─│┤┼┬└╭╮╰╯┈█░·…", "-|++++..''.#=.~", strict=True)),
    **dict(zip("▁▂▃▄▅▆▇", "_.,-~=*", strict=True)),
    "≤": "<=",
    "≥": ">=",
}
LEAST_LABEL = 20  # the width below which a first column is not cut


class Line(NamedTuple):
    text: str
    style: str = ""  # Rich's
    spans: Sequence[tuple[int, int, str]] = ()  # the start, end and style of parts of the text


class Tabular(Protocol):
    @property
    def header(self) -> Sequence[str]: ...

    @property
    def rows(self) -> Sequence[Sequence[str]]: ...

    @property
    def left(self) -> Collection[int]:
        """The columns that are aligned left."""


class Grid:
    """A table whose cells are made safe and measured. Columns go by their position."""

    def __init__(self, table: Tabular) -> None:
        from rich.cells import cell_len  # Rich is slow to import

        self.left = table.left
        self.gap = 2
        self.header = [visible(name) for name in table.header]
        self.rows = [[visible(cell) for cell in row] for row in table.rows]
        columns = zip(self.header, *self.rows, strict=True)
        self.widths = [max(map(cell_len, column)) for column in columns]

    def narrow(self, widest: int) -> None:
        self.widths = [min(width, widest) for width in self.widths]

    def width(self, columns: Sequence[int]) -> int:
        return sum(self.widths[column] + self.gap for column in columns) - self.gap

    def lines(self, columns: Sequence[int]) -> list[str]:
        rows = [self.line(row, columns) for row in self.rows]
        return [self.line(self.header, columns), self.rule(columns), *rows]

    def rule(self, columns: Sequence[int]) -> str:
        return self.line(["─" * width for width in self.widths], columns)

    def line(self, row: Sequence[str], columns: Sequence[int]) -> str:
        cells = [self.fitted(row[column], column) for column in columns]
        return (" " * self.gap).join(cells).rstrip()

    def fitted(self, cell: str, column: int) -> str:
        from rich.cells import cell_len, set_cell_size

        spare = self.widths[column] - cell_len(cell)
        if spare < 0:
            return set_cell_size(cell, self.widths[column] - 1) + "…"
        return cell + " " * spare if column in self.left else " " * spare + cell


def panels(table: Tabular, width: int, gap_if_tight: int) -> Iterator[str]:
    """Columns that do not fit go on below, beside the first one again."""
    grid = Grid(table)
    all_columns = range(len(table.header))
    if grid.width(all_columns) > width:
        grid.gap = gap_if_tight
        grid.narrow(max(8, width // 2 - 1))
        # A shorter first column reads better than a second panel.
        room = width - grid.width(all_columns[1:]) - grid.gap
        if room >= LEAST_LABEL:
            grid.widths[0] = min(grid.widths[0], room)
    panel = [0]
    for column in all_columns[1:]:
        if len(panel) > 1 and grid.width([*panel, column]) > width:
            yield from grid.lines(panel)
            yield ""
            panel = [0]
        panel.append(column)
    yield from grid.lines(panel)


def wrapped(text: str, style: str, width: int) -> list[Line]:
    lines = textwrap.wrap(visible(text), width, break_on_hyphens=False)
    return [Line(line, style) for line in lines]


def visible(text: str, keep: str = "") -> str:
    """Spells out the characters that would steer a terminal or reorder a line."""

    def spelled(match: re.Match[str]) -> str:
        character = match[0]
        return character if character in keep else ascii(character).strip("'")

    return INVISIBLE.sub(spelled, text)


def in_ascii(unprintable: str) -> str:
    """For a terminal that lacks these characters, so that drawings keep their shape."""
    return "".join(ASCII_LOOKALIKES.get(character, "?") for character in unprintable)
