"""A file's cells as text in DuckDB, and what is known about how each column spells them."""

from collections.abc import Iterable, Sequence

from nbsql.files.expressions import cell_column, cell_columns, mark_column
from nbsql.files.kinds import Habits, Shapes
from nbsql.files.names import named_columns
from nbsql.files.shapes import shapes_by_column
from nbsql.files.staging import StagingTable


class Cells:
    """Columns go by their position, counted from 0."""

    def __init__(self, staging: StagingTable, header: Sequence[str]) -> None:
        self.staging = staging
        self.header = header
        self.columns = dict(enumerate(named_columns(header, staging.place)))
        self.shapes: dict[int, Shapes] = {}
        self.nested: set[int] = set()  # JSON's lists and objects
        self.quoted: set[int] = set()  # their text is in quotes, so what is left of NA is a value
        self.blanked: set[int] = set()  # some of their cells were turned into NULL
        self.decimal = staging.options.decimal
        self.usual_decimal: str | None = "."

    def survey(self) -> None:
        """The last step of loading: apply --null, and see what each column holds."""
        marks = self.staging.options.null_cells
        if marks:
            for position in self.holding(marks, list(self.columns)):
                self.blank(position, marks)
        self.shapes = shapes_by_column(self.staging, list(self.columns))
        if any(self.header):
            self.drop_margins()

    def drop_margins(self) -> None:
        """A sheet's margin, or a delimiter at the end of each line, leaves an empty column."""
        for position, name in enumerate(self.header):
            has_cells = bool(self.shapes[position]) or position in self.blanked
            if not name and not has_cells:
                del self.columns[position]

    def habits(self, columns: Iterable[Shapes]) -> Habits:
        return Habits(
            decimal=self.decimal,
            date_order=self.staging.options.date_order,
            usual_decimal=self.usual_decimal,
            columns=columns,
        )

    def holding(self, marks: Sequence[str], positions: Sequence[int]) -> list[int]:
        """Which of these columns hold any of these cells."""
        if not positions:
            return []
        [answers] = self.staging.run("holds_marks", cells=cell_columns(positions), marks=marks)
        return [position for position, holds in zip(positions, answers, strict=True) if holds]

    def blank(self, position: int, marks: Sequence[str]) -> None:
        kept_in = mark_column(position)
        self.staging.run("add_column", column=kept_in)
        self.staging.run(
            "blank_marks", cell=cell_column(position), mark_column=kept_in, marks=marks
        )
        self.blanked.add(position)
