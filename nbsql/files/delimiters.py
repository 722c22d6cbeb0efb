"""Finds how the lines of a text file split into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from mmap import mmap
from pathlib import Path
from typing import TextIO

from nbsql.files.layout import LONGEST_ROW, NUMBER_OR_DATE, SAMPLE_ROWS, Row

DELIMITERS = "\t;|,"  # The first wins a tie. A comma may be a decimal mark.
MOST_TITLE_LINES = 4
QUOTED = re.compile(r'"[^"]*"')
SPACED_VALUE = re.compile(r"[-/.\d]{8,10} \d+:\S+|\d\d? [A-Za-z]{3,9} \d{4}|\d+ days?( \d+:\S+)?")
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


@dataclass(frozen=True)
class Text:
    """A file in UTF-8, to read by lines or to search as a whole."""

    path: Path
    content: mmap

    def open(self) -> TextIO:
        return self.path.open(encoding="utf-8-sig", newline="")

    def lines(self, start: int = 0, stop: int | None = None) -> Iterator[str]:
        with self.open() as file:
            yield from islice(file, start, stop)

    def holds(self, text: str) -> bool:
        return self.content.find(text.encode(), 0) >= 0

    def lines_after(self, top: Sequence[str]) -> list[str]:
        """Lines from evenly spaced places in the rest of the file."""
        start, size = len("".join(top).encode()), len(self.content)
        lines = {}
        for place in range(start, size, 1 + size // SAMPLE_ROWS):
            begin = self.content.find(b"\n", place, place + size // SAMPLE_ROWS + 1) + 1
            if begin and (end := self.content.find(b"\n", begin)) > 0:
                lines[begin] = self.content[begin:end].decode()
        return [line for line in lines.values() if "\r" not in line.rstrip("\r")]


@dataclass(frozen=True)
class Fit:
    """How evenly a delimiter splits some lines."""

    rows: int  # of the commonest width above 1
    share: float


def split(lines: Iterable[str], delimiter: str, quote: str, strict: bool = True) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    if delimiter == " ":
        lines = (line.rstrip(" \r\n") + "\n" for line in lines)
    return csv.reader(
        lines,
        delimiter=delimiter,
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def fit_of(delimiter: str, lines: Iterable[str]) -> Fit:
    widths = Counter(len(row) for row in split(lines, delimiter, '"', strict=False) if row)
    rows = max((rows for width, rows in widths.items() if width > 1), default=0)
    return Fit(rows, rows / max(1, widths.total()))


def find_delimiter(text: Text, top: Sequence[str], skip: int) -> str:
    """The one that splits the rows most evenly."""
    lines = top[skip:]
    fits = {delimiter: fit_of(delimiter, lines) for delimiter in DELIMITERS}
    best = max(fits, key=lambda delimiter: fits[delimiter].share)
    if not (fits[best].share > 0.5 and separates(best, lines)) and is_spaced(lines):
        return " "
    if fits[best].rows <= 1 and best not in "".join(lines[:1]):
        return ","
    tied = [delimiter for delimiter in fits if fits[delimiter].share == fits[best].share]
    if len(tied) > 1 and len({line.count(best) for line in text.lines(skip)}) > 1:
        return max(tied, key=lambda delimiter: fit_of(delimiter, text.lines(skip)).share)
    return best


def separates(delimiter: str, lines: Sequence[str]) -> bool:
    """Whether it is ever more than a decimal mark or a part of quoted text."""
    bare = [QUOTED.sub("", line) for line in lines]
    return delimiter in bare[0] or any(delimiter in DECIMAL_COMMA.sub("", line) for line in bare)


def is_spaced(lines: Sequence[str]) -> bool:
    """Whether spaces separate cells, and are not just those in one column of names or dates."""
    if lines and SPACED_VALUE.fullmatch(lines[-1].strip()):
        return False
    lines = lines[title_lines(lines) :]
    if aligned_rows(lines):
        return True
    fit = fit_of(" ", lines)
    if fit.rows < 2 or fit.share <= 0.5:
        return False
    rows = [row for row in split(lines, " ", '"', strict=False) if row]
    first, second = rows[:2]
    if len(first) == 1:
        return False  # the name of a single column
    return len(second) > 2 or '" "' in lines[0] or any(map(NUMBER_OR_DATE.fullmatch, rows[-1]))


def aligned_table(text: Text, skip: int | None) -> list[Row] | None:
    """The file's rows, if its columns line up below the titles."""
    lines = list(text.lines())
    start = title_lines(lines) if skip is None else skip
    rows = aligned_rows(lines[start:])
    if not rows:
        return None
    return [*([line] for line in lines[:start]), *rows]


def title_lines(lines: Sequence[str]) -> int:
    """Above aligned columns, titles end with a blank line."""
    blank = [number for number, line in enumerate(lines[:MOST_TITLE_LINES], 1) if not line.strip()]
    if blank and not any("  " in line for line in lines[: blank[0]]):
        return blank[0]
    return 0


def aligned_rows(lines: Sequence[str]) -> list[Row] | None:
    """Cut where every line has a space, so that a cell may be empty or hold spaces itself."""
    lines = [line.rstrip() for line in lines]
    header = next((line for line in lines if line), "")
    if not any("  " in line for line in lines) or any('"' in line for line in lines):
        return None
    starts, after_gap = [], True
    for at in range(max(map(len, lines))):
        is_gap = all(line[at : at + 1] in ("", " ") for line in lines)
        if after_gap and not is_gap:
            starts.append(at)
        after_gap = is_gap
    spans = [slice(start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)]
    # The cuts must be those of the header, in which only the row labels may lack a name.
    names = [header[span].strip() for span in spans]
    if len(names) < 2 or not all(names[1:]):
        return None
    if [name for name in names if name] not in (header.split(), re.split(" {2,}", header.strip())):
        return None
    return [[line[span].strip() for span in spans] for line in lines]


def find_quote(text: Text, delimiter: str) -> str:
    """A single quote, if it wraps a cell in most rows and no cell opens with a double one."""
    if not text.holds("'"):
        return '"'
    edge = re.escape(delimiter) + r"\r\n"
    # Each pattern opens with its quote and then looks back, which is much the quickest to search.
    wrapped = rf"'(?<![^{edge} ]')[^'\r\n]*'(?= *(?:[{edge}]|\Z))"
    opened = rf'"(?<![^{edge}]")|"(?<=[{edge}] ")'
    cells = sum(1 for _ in re.finditer(wrapped.encode(), text.content))
    if not cells or re.search(opened.encode(), text.content):
        return '"'
    return "'" if cells > sum(1 for _ in text.lines()) / 2 else '"'


def has_padded_quotes(text: Text, delimiter: str, quote: str) -> bool:
    """Whether a quoted cell comes after several spaces, where DuckDB would keep its quotes."""
    if not (quote and text.holds(quote) and text.holds(f"  {quote}")):
        return False
    padded = rf"(?:\A|[{re.escape(delimiter)}\r\n]) {{2,}}{quote}"
    return bool(re.search(padded.encode(), text.content))
