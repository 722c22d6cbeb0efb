"""A table whose last columns are weights, drawn as bars to either side of 0."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

from nbsql.present.blocks import Table, signed
from nbsql.present.text import LEAST_LABEL, Grid, Line

LONGEST_BAR = 24  # characters
SHORTEST_BAR = 6


class BarRow(NamedTuple):
    texts: Sequence[str]
    weights: Sequence[float]


@dataclass(frozen=True)
class Bars:
    drawing: ClassVar[str] = "bars"

    title: str
    header: Sequence[str]
    rows: Sequence[BarRow]
    note: str = ""
    has_signs: bool = True

    @property
    def weight_columns(self) -> int:
        return len(self.rows[0].weights) if self.rows else 1

    def spelled(self, weight: float) -> str:
        return signed(weight) if self.has_signs else f"{weight:.2f}"

    @cached_property
    def limits(self) -> tuple[float, float]:
        weights = [0, *(weight for row in self.rows for weight in row.weights)]
        return min(weights), max(weights)

    def place(self, weight: float) -> float:
        """From 0 at the left of the room for bars to 1 at its right."""
        low, high = self.limits
        return (weight - low) / (high - low or 1)

    def lines(self, width: int) -> Iterator[Line]:
        """The bars are left out where they would crowd the labels."""
        grid = Grid(self.table(room=0))
        grid.widths[0] = min(grid.widths[0], max(LEAST_LABEL, width // 2 - 1))
        spare = width - grid.width(range(len(self.header)))
        room = min(LONGEST_BAR, spare // self.weight_columns - grid.gap - len("│"))
        return self.table(room if room >= SHORTEST_BAR else 0).lines(width)

    def table(self, room: int) -> Table:
        """With so many characters for each bar."""
        header = list(self.header[: -self.weight_columns])
        for name in self.header[-self.weight_columns :]:
            header += [name, ""] if room else [name]
        rows = []
        for row in self.rows:
            cells = list(row.texts)
            for weight in row.weights:
                cells.append(self.spelled(weight))
                if room:
                    cells.append(self.bar(weight, room))
            rows.append(cells)
        return Table(self.title, header, rows, self.note)

    def bar(self, weight: float, room: int) -> str:
        left = round(self.place(0) * room)
        length = round((self.place(weight) - self.place(0)) * room)
        against, in_favour = "░" * -length, "█" * min(length, room - left)
        return f"{against:>{left}}│{in_favour:<{room - left}}"
