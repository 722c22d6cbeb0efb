"""Finds how the lines of a text file split into cells.

DuckDB's sniffer is not used: it knows no columns that spaces separate, and it reads some files
as a single column, such as those with a line of spaces.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from nbsql.files.aligned import aligned_rows, title_lines
from nbsql.files.layout import LONGEST_ROW, NUMBER_OR_DATE, Row
from nbsql.files.text_file import TextFile

DELIMITERS = "\t;|,"  # The first wins a tie. A comma may be a decimal mark.
QUOTED = re.compile(r'"[^"]*"')
SPACED_VALUE = re.compile(r"[-/.\d]{8,10} \d+:\S+|\d\d? [A-Za-z]{3,9} \d{4}|\d+ days?( \d+:\S+)?")
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


@dataclass(frozen=True)
class Evenness:
    """How evenly a delimiter splits some lines."""

    rows: int  # of the commonest width above 1
    share: float  # of all rows


def split(
    lines: Iterable[str], delimiter: str, quote: str, *, strict: bool = True
) -> Iterator[Row]:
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


def evenness(delimiter: str, lines: Iterable[str]) -> Evenness:
    widths = Counter(len(row) for row in split(lines, delimiter, '"', strict=False) if row)
    even_rows = max((rows for width, rows in widths.items() if width > 1), default=0)
    return Evenness(even_rows, even_rows / max(1, widths.total()))


def find_delimiter(text: TextFile, top: Sequence[str], skip: int) -> str:
    """The one that splits the rows most evenly."""
    lines = top[skip:]
    scores = {delimiter: evenness(delimiter, lines) for delimiter in DELIMITERS}
    best = max(DELIMITERS, key=lambda delimiter: scores[delimiter].share)
    is_convincing = scores[best].share > 0.5 and separates(best, lines)
    if not is_convincing and is_spaced(lines):
        return " "
    first_line = lines[0] if lines else ""
    if scores[best].rows <= 1 and best not in first_line:
        return ","  # a single column
    tied = [delimiter for delimiter in DELIMITERS if scores[delimiter].share == scores[best].share]
    if len(tied) > 1 and count_varies(best, text.lines(skip)):
        # The top of a sorted file is not typical, so the whole file decides.
        return max(tied, key=lambda delimiter: evenness(delimiter, text.lines(skip)).share)
    return best


def count_varies(delimiter: str, lines: Iterable[str]) -> bool:
    return len({line.count(delimiter) for line in lines}) > 1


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
    score = evenness(" ", lines)
    if score.rows < 2 or score.share <= 0.5:
        return False
    rows = [row for row in split(lines, " ", '"', strict=False) if row]
    if len(rows[0]) == 1:
        return False  # the name of a single column
    has_quoted_names = '" "' in lines[0]
    has_numbers = any(map(NUMBER_OR_DATE.fullmatch, rows[-1]))
    return len(rows[1]) > 2 or has_quoted_names or has_numbers


def find_quote(text: TextFile, delimiter: str) -> str:
    """A single quote, if it wraps a cell in most rows and no cell opens with a double one."""
    if not text.holds("'"):
        return '"'
    edge = re.escape(delimiter) + r"\r\n"
    # Each pattern opens with its quote and then looks back, which is much the quickest to search.
    wrapped_in_single = rf"'(?<![^{edge} ]')[^'\r\n]*'(?= *(?:[{edge}]|\Z))"
    opens_with_double = rf'"(?<![^{edge}]")|"(?<=[{edge}] ")'
    wrapped_cells = sum(1 for _ in re.finditer(wrapped_in_single.encode(), text.content))
    if not wrapped_cells or re.search(opens_with_double.encode(), text.content):
        return '"'
    line_count = sum(1 for _ in text.lines())
    return "'" if wrapped_cells > line_count / 2 else '"'


def has_padded_quotes(text: TextFile, delimiter: str, quote: str) -> bool:
    """Whether a quoted cell comes after several spaces, where DuckDB would keep its quotes."""
    if not (quote and text.holds(quote) and text.holds(f"  {quote}")):
        return False
    padded = rf"(?:\A|[{re.escape(delimiter)}\r\n]) {{2,}}{quote}"
    return bool(re.search(padded.encode(), text.content))
