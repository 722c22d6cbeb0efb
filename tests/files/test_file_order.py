"""A file sorted by any column reads as it does shuffled."""

import random
import re
from collections import Counter

import pytest
from saved_files import load

from nbsql.errors import Error

ROWS = 3000
# Each column has rare cells that sorting brings together, beyond or within the first thousand rows.
CELLS = {
    "late numbers": lambda r: "0" if r.random() < 0.4 else f"{r.uniform(1, 9):.2f}",
    "late text": lambda r: r.choice(["1", "2", "3", "more"]),
    "mostly missing": lambda r: "" if r.random() < 0.6 else str(r.randrange(99)),
    "late decimal mark": lambda r: "1.234" if r.random() < 0.9 else "9.5",
    "late day": lambda r: f"{r.choice([1, 2, 3, 25])}/01/2024",
    "wrapped": lambda r: r.choice(["'a'", "'b'", "c", "d", "e"]),
    "padded quotes": lambda r: r.choice(['  "p q"', "a", "b"]),
    "other delimiter": lambda r: r.choice(["a|b", "a|c", "z"]),
    "bare NA": lambda r: r.choice(["NA", '"NA"', '"x"']),
    "truth": lambda r: r.choice(["True", "False", "NA"]),
    "lines": lambda r: r.choice(['"a;b\nc;d\ne;f\ng"', "z"]),
}


def outcome(path, header, rows):
    path.write_text(header + "".join(",".join(row) + "\n" for row in rows))
    try:
        kinds, found = load(path)
    except Error as error:
        return re.sub(r"[Rr]ow \d+( holds '.*?')?", "a row", str(error))
    return kinds, Counter(found)


@pytest.mark.parametrize("header", ["x,n,y\n", ""])
@pytest.mark.parametrize("name", CELLS)
def test_sorting_changes_nothing(tmp_path, name, header):
    r = random.Random(name)
    rows = [(CELLS[name](r), f"{r.uniform(0, 9):.1f}", r.choice("ab")) for _ in range(ROWS)]
    shuffled = outcome(tmp_path / "t.csv", header, rows)
    assert sum(shuffled[1].values()) == ROWS
    for at, reverse in ((0, False), (0, True), (1, False), (2, True)):
        rows.sort(key=lambda row: row[at], reverse=reverse)
        assert outcome(tmp_path / "t.csv", header, rows) == shuffled


def test_stray_cells_at_the_top_are_refused_as_they_are_further_down(tmp_path):
    rows = [("unknown", "a")] * 700 + [(str(n), "b") for n in range(20_000)]
    refusal = outcome(tmp_path / "t.csv", "x,y\n", rows)
    assert "--categorical" in refusal
    assert outcome(tmp_path / "t.csv", "x,y\n", rows[::-1]) == refusal


def test_a_header_with_unnamed_columns_is_no_title(tmp_path):
    rows = [("spam", "buy", "it", "now", "")] * 1100 + [("ham", "hello", "", "", "")] * 4000
    kinds, _ = outcome(tmp_path / "t.csv", "y,text,,,\n", rows)
    assert list(kinds) == ["y", "text", "column3", "column4"]
