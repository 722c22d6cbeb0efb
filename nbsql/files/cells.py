"""A file's cells as text in DuckDB, and what is known about how each column spells them."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from nbsql.errors import Error, notice
from nbsql.files.kinds import Habits, Seen, Shapes, count, most_strays
from nbsql.files.layout import LONGEST_ROW, SAMPLE_ROWS, Layout, Row, even_rows, find_layout
from nbsql.files.store import Store, literal_path, named_columns


class Cells:
    """Columns go by their position, counted from 0, which is called `at`."""

    def __init__(self, store: Store, header: Sequence[str]) -> None:
        self.store, self.header = store, header
        self.columns = dict(enumerate(named_columns(header, store.place)))
        self.shapes: dict[int, dict[str, Seen]] = {}
        self.nested: set[int] = set()  # JSON's lists and objects
        self.quoted: set[int] = set()  # their text is in quotes, so what is left of NA is a value
        self.blanked: set[int] = set()  # some of their cells were turned into NULL
        self.decimal = store.options.decimal
        self.usual_decimal: str | None = "."

    def load_csv(self, path: Path, layout: Layout, **spelling: object) -> None:
        path_text = literal_path(path)
        self.store.run("load_csv", path=path_text, layout=layout, longest=LONGEST_ROW, **spelling)

    def load_rows(self, rows: Iterable[Row], layout: Layout, scratch: Path) -> None:
        with (scratch / "even.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(even_rows(rows, layout, self.store.place))
        self.load_csv(scratch / "even.csv", layout, rewritten=True)

    def tidy(self, layout: Layout) -> None:
        """Take out what a spreadsheet leaves around its data."""
        place = self.store.place
        for what in ("empty", "section title", "repeated header", "totals"):
            [(removed,)] = self.store.run("remove_rows", what=what, header=layout.header)
            if removed:
                notice(f"Skipped {removed} {what} row{'s' * (removed > 1)} in {place}.")
        if layout.has_row_labels:
            if self.store.run("repeated_label"):
                raise Error(
                    f"The header of {place} has one name fewer than its rows have cells, and the "
                    "first cells repeat, so they are no row labels. Add the missing name, or if "
                    "that line is a title, use --skip."
                )
            notice(f"The header of {place} has no name for the row labels. They are 'column1'.")

    def survey(self) -> None:
        """The last step of loading: apply --null, and see what each column holds."""
        marks = self.store.options.null_cells
        if marks:
            for at in self.holding(marks, list(self.columns)):
                self.blank(at, marks)
        self.count_shapes()
        for at, name in enumerate(self.header):
            if any(self.header) and not (name or self.shapes[at] or at in self.blanked):
                del self.columns[at]  # a margin, or a delimiter at the end of each line

    def habits(self, columns: Iterable[Shapes]) -> Habits:
        return Habits(self.decimal, self.store.options.date_order, self.usual_decimal, columns)

    def holding(self, marks: Sequence[str], positions: Sequence[int]) -> list[int]:
        """Which of these columns hold any of these cells."""
        if not positions:
            return []
        [answers] = self.store.run("holds_marks", positions=positions, marks=marks)
        return [at for at, holds in zip(positions, answers, strict=True) if holds]

    def blank(self, at: int, marks: Sequence[str]) -> None:
        self.store.run("blank", at=at, marks=marks)
        self.blanked.add(at)

    def count_shapes(self) -> None:
        """Text is slow to classify, so it is only read until no other rows could outweigh it."""
        [(rows,)] = self.store.run("count_rows")
        self.shapes = {at: {} for at in self.columns}
        self.read_shapes(list(self.columns), limit=SAMPLE_ROWS)
        if rows <= SAMPLE_ROWS:
            return
        enough = most_strays(rows)
        likely_text = [at for at in self.columns if SAMPLE_ROWS / 2 < self.text_cells(at) <= enough]
        if likely_text:
            share = min(map(self.text_cells, likely_text)) / SAMPLE_ROWS
            self.read_shapes(likely_text, limit=round(1.2 * enough / share))
        self.read_shapes([at for at in self.columns if self.text_cells(at) <= enough])

    def text_cells(self, at: int) -> int:
        return count(self.shapes[at], {"text"})

    def read_shapes(self, positions: Sequence[int], limit: int | None = None) -> None:
        if positions:
            for at, shape, *seen in self.store.run("shapes", positions=positions, limit=limit):
                self.shapes[at][shape] = Seen(*seen)


def cells_of_rows(store: Store, rows: Sequence[Row], scratch: Path) -> Cells:
    """Load rows that are already split into cells."""
    top = SAMPLE_ROWS + (store.options.skip or 0)
    further = rows[top :: 1 + len(rows) // SAMPLE_ROWS]
    layout = find_layout(rows[:top], further, store.options, store.place)
    cells = Cells(store, layout.header)
    cells.load_rows(rows, layout, scratch)
    cells.tidy(layout)
    cells.survey()
    return cells
