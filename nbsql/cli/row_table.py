"""A batch of result rows as a table for people."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, islice
from typing import Any

from nbsql.files.csv_writer import as_text
from nbsql.present.blocks import Table, counted
from nbsql.present.text import Grid, wrapped

Batch = Sequence[Sequence[Any]]
HALF_BAR = 10
NARROWEST = 6
WIDEST = 40


def table_lines(names: Sequence[str], batch: Batch, width: int) -> list[str]:
    """Input columns make way for `predicted`, `probability` and what follows them."""
    every = range(len(names))
    own = names.index("predicted") if "predicted" in names else len(names)

    def spelled(at: int, cell: Any) -> str:
        if at > own and isinstance(cell, float):
            return f"{cell:.4f}"
        return text_of(cell, "undetermined" if at == own else "")

    rows = [[spelled(at, cell) for at, cell in enumerate(row)] for row in batch]
    left = [at for at in every if not any(type(row[at]) in (int, float, Decimal) for row in batch)]
    grid = Grid(Table("", names, rows, left=left))
    shown = {0, *every[own : own + 2]}
    if grid.width(every) > width:
        grid.narrow(WIDEST)
    squeeze(grid, sorted(shown), width)
    for at in [*every[own:], *every[:own]]:
        if grid.width([*shown | {at}]) <= width:
            shown.add(at)
    hidden = len(names) - len(shown)
    note = ""
    if hidden:
        note = f"{counted(hidden, 'more column')} did not fit. --format csv shows all."
    return grid.lines(sorted(shown)) + [line for line, _ in wrapped(note, "", width)]


def reason_lines(names: Sequence[str], batch: Batch, width: int) -> Iterator[str]:
    """The rows of explain: a heading for each prediction, and a bar for each weight."""
    heaviest = max((abs(row[-1] or 0) for row in batch), default=0) or 1
    rows = [
        [feature, text_of(value), "" if weight is None else f"{weight:+.3f}", bar(weight, heaviest)]
        for *_, feature, value, weight in batch
    ]
    grid = Grid(Table("", [*names[-3:], ""], rows, left=(0, 1)))
    squeeze(grid, [0, 1], width - grid.width([2, 3]) - grid.gap)
    lines = iter(grid.lines(range(4)))
    yield from islice(lines, 2)
    for (*ids, predicted, against), reasons in groupby(batch, lambda row: row[:-3]):
        who = ", ".join(f"{name} {text_of(cell)}" for name, cell in zip(names, ids, strict=False))
        heading = f"{text_of(predicted, 'undetermined')} rather than {text_of(against)}"
        yield ""
        yield from (line for line, _ in wrapped(f"{who}: {heading}" if who else heading, "", width))
        yield from islice(lines, len(list(reasons)))


def text_of(cell: Any, null: str = "") -> str:
    return null if cell is None else as_text(cell)


def squeeze(grid: Grid, columns: Sequence[int], width: int) -> None:
    while grid.width(columns) > width:
        widest = max(columns, key=grid.widths.__getitem__)
        if grid.widths[widest] <= NARROWEST:
            return
        grid.widths[widest] -= 1


def bar(weight: float | None, heaviest: float) -> str:
    length = round((weight or 0) / heaviest * HALF_BAR)
    return f"{'░' * -length:>{HALF_BAR}}│{'█' * length:<{HALF_BAR}}"
