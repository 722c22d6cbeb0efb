"""What a column with no firm type holds, judged by all of its cells and so not by their order."""

from dataclasses import dataclass

from nbsql.data.columns import Kind

FEW_VALUES = 10  # numbers in text are left as categories up to here, since bins would be the same
# A census costs a scan of a database, which may stop at so many strays: they make a column text.
MANY_STRAYS = 500


def most_strays(cells: int) -> float:
    """A few cells that do not fit leave a column its kind, and are reported when it is read.

    That is 5% of them, or two cells, and at most a third. With more, the column is text.
    """
    return min(cells / 3, max(2, cells / 20))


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
        strays = self.cells - fitting
        return fitting > 0 and strays <= most_strays(self.cells) and strays < MANY_STRAYS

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
