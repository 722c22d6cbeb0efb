"""Splits text whose columns are lined up with spaces."""

import re
from collections.abc import Sequence
from itertools import pairwise

from nbsql.files.layout import Row

MOST_TITLE_LINES = 4


def aligned_table(lines: Sequence[str], skip: int | None) -> list[Row] | None:
    """A file's rows, if its columns line up below the titles."""
    start = title_lines(lines) if skip is None else skip
    rows = aligned_rows(lines[start:])
    if not rows:
        return None
    titles: list[Row] = [[line] for line in lines[:start]]
    return titles + rows


def title_lines(lines: Sequence[str]) -> int:
    """Above aligned columns, titles end with a blank line."""
    for number, line in enumerate(lines[:MOST_TITLE_LINES], 1):
        if "  " in line:
            return 0
        if not line.strip():
            return number
    return 0


def aligned_rows(lines: Sequence[str]) -> list[Row] | None:
    """Cut where every line has a space, so that a cell may be empty or hold spaces itself."""
    lines = [line.rstrip() for line in lines]
    if not any("  " in line for line in lines) or any('"' in line for line in lines):
        return None
    spans = column_spans(lines)
    header = next(line for line in lines if line)
    if not fits_header(spans, header):
        return None
    return [[line[span].strip() for span in spans] for line in lines]


def column_spans(lines: Sequence[str]) -> list[slice]:
    longest = max(map(len, lines))
    starts = []
    after_gap = True
    for offset in range(longest):
        is_gap = all(line[offset : offset + 1] in ("", " ") for line in lines)
        if after_gap and not is_gap:
            starts.append(offset)
        after_gap = is_gap
    return [slice(start, end) for start, end in pairwise([*starts, longest])]


def fits_header(spans: Sequence[slice], header: str) -> bool:
    """The cuts must be those of the header, in which only the row labels may lack a name."""
    names = [header[span].strip() for span in spans]
    if len(names) < 2 or not all(names[1:]):
        return False
    given = [name for name in names if name]
    return given == header.split() or given == re.split(" {2,}", header.strip())
