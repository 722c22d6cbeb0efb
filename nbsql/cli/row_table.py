"""A batch of result rows as a table for people."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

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
    return grid.lines(sorted(shown)) + [line.text for line in wrapped(note, "", width)]


class Reason(NamedTuple):
    """The last columns of a row of explain. Those before them name the row."""

    predicted: Any
    against: Any
    feature: str
    value: Any
    weight: float | None


def reason_lines(names: Sequence[str], batch: Batch, width: int) -> Iterator[str]:
    """The rows of explain: a heading for each prediction, and a bar for each weight."""
    id_count = len(names) - len(Reason._fields)
    reasons = [Reason._make(row[id_count:]) for row in batch]
    heaviest = max((abs(reason.weight or 0) for reason in reasons), default=0) or 1
    rows = []
    for reason in reasons:
        weight = "" if reason.weight is None else f"{reason.weight:+.3f}"
        rows.append([reason.feature, text_of(reason.value), weight, bar(reason.weight, heaviest)])
    grid = Grid(Table("", ["feature", "value", "weight", ""], rows, left=(0, 1)))
    squeeze(grid, [0, 1], width - grid.width([2, 3]) - grid.gap)
    title, rule, *lines = grid.lines(range(4))
    yield from (title, rule)

    previous = None
    for row, reason, line in zip(batch, reasons, lines, strict=True):
        ids = dict(zip(names, row[:id_count], strict=False))
        if (ids, reason.predicted, reason.against) != previous:
            previous = (ids, reason.predicted, reason.against)
            yield ""
            yield from (part.text for part in wrapped(heading(ids, reason), "", width))
        yield line


def heading(ids: dict[str, Any], reason: Reason) -> str:
    contest = f"{text_of(reason.predicted, 'undetermined')} rather than {text_of(reason.against)}"
    who = ", ".join(f"{name} {text_of(cell)}" for name, cell in ids.items())
    return f"{who}: {contest}" if who else contest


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
    against, in_favour = "░" * max(-length, 0), "█" * max(length, 0)
    return f"{against:>{HALF_BAR}}│{in_favour:<{HALF_BAR}}"
