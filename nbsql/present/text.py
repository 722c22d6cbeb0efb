"""Lays blocks out as lines. Rich's own tables are too slow for streamed rows."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len, set_cell_size

from nbsql.present.blocks import Block, Paragraph, Table, visible

Line = tuple[str, str]  # the text, and its Rich style
LEAST_LABEL = 20
STYLES = {"lead": "bold", "body": "", "warning": "yellow", "note": "dim"}


class Grid:
    """A table whose cells are made safe and measured."""

    def __init__(self, table: Table) -> None:
        self.left, self.gap = table.left, 2
        self.rows = [[visible(cell) for cell in row] for row in (table.header, *table.rows)]
        self.widths = [max(map(cell_len, column)) for column in zip(*self.rows, strict=True)]

    def narrow(self, widest: int) -> None:
        self.widths = [min(width, widest) for width in self.widths]

    def width(self, columns: Sequence[int]) -> int:
        return sum(self.widths[at] + self.gap for at in columns) - self.gap

    def lines(self, columns: Sequence[int]) -> list[str]:
        rule = ["─" * width for width in self.widths]
        return [
            (" " * self.gap).join(self.fitted(row[at], at) for at in columns).rstrip()
            for row in (self.rows[0], rule, *self.rows[1:])
        ]

    def fitted(self, cell: str, at: int) -> str:
        spare = self.widths[at] - cell_len(cell)
        if spare < 0:
            return set_cell_size(cell, self.widths[at] - 1) + "…"
        return cell + " " * spare if at in self.left else " " * spare + cell


def lines(blocks: Iterable[Block], width: int) -> Iterator[Line]:
    for number, block in enumerate(blocks):
        if number:
            yield "", ""
        if isinstance(block, Paragraph):
            yield from wrapped(block.text, STYLES[block.role], width)
        else:
            yield from wrapped(block.title, "bold", width)
            yield from panels(block, width)
            yield from wrapped(block.note, STYLES["note"], width)


def wrapped(text: str, style: str, width: int) -> list[Line]:
    return [(line, style) for line in textwrap.wrap(visible(text), width, break_on_hyphens=False)]


def panels(table: Table, width: int) -> Iterator[Line]:
    """Columns that do not fit go on below, beside the first one again."""
    grid, everything, columns = Grid(table), range(len(table.header)), [0]
    if grid.width(everything) > width:
        grid.gap = 1 if table.look == "heat" else grid.gap
        grid.narrow(max(8, width // 2 - 1))
        # A shorter first column reads better than a second panel.
        if (room := width - grid.width(everything[1:]) - grid.gap) >= LEAST_LABEL:
            grid.widths[0] = min(grid.widths[0], room)
    for at in everything[1:]:
        if len(columns) > 1 and grid.width([*columns, at]) > width:
            yield from ((line, "") for line in [*grid.lines(columns), ""])
            columns = [0]
        columns.append(at)
    yield from ((line, "") for line in grid.lines(columns))
