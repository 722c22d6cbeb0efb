"""What a column with no firm type holds, judged by all of its cells and so not by their order."""

from dataclasses import dataclass

from nbsql.data.columns import Kind

FEW_VALUES = 10  # numbers in text are left as categories up to here, since bins would be the same
MANY_STRAYS = 500  # so many other cells make a column text, however long it is


@dataclass(frozen=True)
class Census:
    """Counts of cells. Those that are NULL, or a mark for missing, are in none of them."""

    cells: int
    different: int
    numbers: int = 0
    fractions: int = 0
    codes: int = 0  # digits that are not meant as a number, such as 007
    dates: int = 0
    times: int = 0  # the dates that have one
    clocks: int = 0  # times of day alone
    truths: int = 0
    blobs: int = 0

    def nearly_all(self, fitting: int) -> bool:
        """A few strays do not make a column text: they are reported when it is read."""
        strays = self.cells - fitting
        allowed = min(self.cells / 3, max(2, self.cells / 20), MANY_STRAYS - 1)
        return fitting > 0 and strays <= allowed

    @property
    def number_kind(self) -> Kind:
        return "number" if self.fractions else "integer"

    @property
    def date_kind(self) -> Kind:
        return "timestamp" if self.times else "date"

    def kind_of_text(self) -> Kind:
        if self.nearly_all(self.numbers) and not self.codes:
            return self.number_kind
        return self.date_kind if self.nearly_all(self.dates) else "text"
