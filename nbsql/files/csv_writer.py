"""Spells rows as CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, TextIO
from uuid import UUID, uuid4

Batches = Iterable[Sequence[tuple[Any, ...]]]

HARMLESS = r"[-=+@]+|[-+][\d.,]+([eE][-+]?\d+)?%?|-inf"
# These search cells that each follow a NUL.
FORMULA_START = re.compile(r"\0(?=[-=+@\t\r])")
FORMULA = re.compile(rf"{FORMULA_START.pattern}(?!(?:{HARMLESS})(?:\0|\Z))")
# What the csv module spells well by itself.
PLAIN = {str, int, float, date, datetime, time, UUID, type(None)}
STAND_IN = uuid4().hex  # for a NUL inside a cell of a joined row


def write_csv(
    stream: TextIO,
    names: Sequence[str],
    batches: Batches,
    delimiter: str = ",",
    defuse: bool = True,
) -> int:
    """A row may come joined, as one text with a NUL before each cell, which is far quicker."""

    def spelled(batch: Sequence[Sequence[Any]], quoting: Any = csv.QUOTE_MINIMAL) -> str:
        text = io.StringIO()
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n", quoting=quoting)
        columns = (csv_column(cells, defuse) for cells in zip(*batch, strict=True))
        writer.writerows(zip(*columns, strict=True))
        return text.getvalue()

    stream.write(spelled([names]))
    rows = 0
    for batch in batches:
        rows += len(batch)
        if batch and len(batch[0]) < len(names):
            lines = [line for (line,) in batch]
            if is_bare("".join(lines), delimiter, defuse):
                text = "\n".join([line[1:] for line in lines])
                stream.write(text.replace("\0", delimiter) + "\n")
                continue
            batch = list(map(split, lines))
        text = spelled(batch)
        # The csv module may leave a carriage return unquoted, which would split its row.
        stream.write(spelled(batch, csv.QUOTE_NONNUMERIC) if "\r" in text else text)
    return rows


def is_bare(cells: str, delimiter: str, defuse: bool) -> bool:
    """Whether joined cells need no quoting and no defusing."""
    quoted = any(mark in cells for mark in (delimiter, '"', "\r", "\n", STAND_IN))
    return not (quoted or (defuse and FORMULA.search(cells)))


def split(line: str) -> tuple[str, ...]:
    cells = line.split("\0")[1:]
    return tuple([cell.replace(STAND_IN, "\0") for cell in cells] if STAND_IN in line else cells)


def csv_column(cells: Sequence[Any], defuse: bool) -> Sequence[Any]:
    """Checks a whole column at once, because few need any work cell by cell."""
    types = set(map(type, cells))
    if not types <= PLAIN:
        cells, types = [cell if cell is None else as_text(cell) for cell in cells], {str}
    if defuse and str in types and FORMULA_START.search("\0" + "\0".join(map(str, set(cells)))):
        return [defused(cell) if isinstance(cell, str) else cell for cell in cells]
    return cells


def defused(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    return "'" + text if FORMULA.match("\0" + text.replace("\0", " ")) else text


def as_text(cell: object) -> str:
    if isinstance(cell, bool | dict | list):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes | bytearray | memoryview):
        return cell.hex()
    return format(cell, "f") if isinstance(cell, Decimal) else str(cell)
