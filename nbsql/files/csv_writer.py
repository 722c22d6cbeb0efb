"""Spells rows as CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, TextIO
from uuid import UUID

from nbsql.files import joined_lines

Batches = Iterable[Sequence[tuple[Any, ...]]]

HARMLESS = r"[-=+@]+|[-+][\d.,]+([eE][-+]?\d+)?%?|-inf"
# These search cells that each follow a NUL.
FORMULA_START = re.compile(r"\0(?=[-=+@\t\r])")
FORMULA = re.compile(rf"{FORMULA_START.pattern}(?!(?:{HARMLESS})(?:\0|\Z))")
# What the csv module spells well by itself.
PLAIN = {str, int, float, date, datetime, time, UUID, type(None)}


def write_csv(
    stream: TextIO,
    names: Sequence[str],
    batches: Batches,
    delimiter: str = ",",
    *,
    defuse: bool = True,
) -> int:
    """Returns the number of rows. With `defuse`, a spreadsheet will run no cell as a formula."""
    spelling = CsvSpelling(delimiter, defuse=defuse)
    stream.write(spelling.quoted([names], csv.QUOTE_MINIMAL))
    row_count = 0
    for batch in batches:
        row_count += len(batch)
        if joined_lines.is_joined(batch, len(names)):
            stream.write(spelling.of_joined([line for (line,) in batch]))
        else:
            stream.write(spelling.of_rows(batch))
    return row_count


@dataclass(frozen=True)
class CsvSpelling:
    delimiter: str
    defuse: bool

    def of_rows(self, rows: Sequence[Sequence[Any]]) -> str:
        text = self.quoted(rows, csv.QUOTE_MINIMAL)
        # The csv module may leave a carriage return unquoted, which would split its row.
        return self.quoted(rows, csv.QUOTE_NONNUMERIC) if "\r" in text else text

    def of_joined(self, lines: Sequence[str]) -> str:
        cells = "".join(lines)
        needs_quotes = joined_lines.needs_quotes(cells, self.delimiter)
        if needs_quotes or (self.defuse and FORMULA.search(cells)):
            return self.of_rows([joined_lines.split(line) for line in lines])
        return joined_lines.as_csv(lines, self.delimiter)

    def quoted(self, rows: Sequence[Sequence[Any]], quoting: Any) -> str:
        columns = [self.column(cells) for cells in zip(*rows, strict=True)]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=self.delimiter, lineterminator="\n", quoting=quoting)
        writer.writerows(zip(*columns, strict=True))
        return text.getvalue()

    def column(self, cells: Sequence[Any]) -> Sequence[Any]:
        """Checks a whole column at once, because few need any work cell by cell."""
        types = set(map(type, cells))
        if not types <= PLAIN:
            cells = [cell if cell is None else as_text(cell) for cell in cells]
            types = {str}
        if self.defuse and str in types and may_hold_formula(cells):
            return [defused(cell) if isinstance(cell, str) else cell for cell in cells]
        return cells


def may_hold_formula(cells: Sequence[Any]) -> bool:
    return bool(FORMULA_START.search("\0" + "\0".join(map(str, set(cells)))))


def defused(text: str) -> str:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    return "'" + text if FORMULA.match("\0" + text.replace("\0", " ")) else text


def as_text(cell: object) -> str:
    if isinstance(cell, bool | dict | list):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes | bytearray | memoryview):
        return cell.hex()
    return format(cell, "f") if isinstance(cell, Decimal) else str(cell)
