"""The options that settle what a data file leaves ambiguous."""

import codecs
import re
import unicodedata
from dataclasses import dataclass

from nbsql.errors import UsageError
from nbsql.options import Names, Options, names_of, option

PARQUET_SUFFIXES = (".parquet", ".pq")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat")
DATA_SUFFIXES = TEXT_SUFFIXES + PARQUET_SUFFIXES + JSON_SUFFIXES + WORKBOOK_SUFFIXES

SPELLED_OUT = {"tab": "\t", "\\t": "\t", "space": " ", "none": ""}


@dataclass(frozen=True)
class FileOptions(Options):
    """None means that the file itself decides."""

    header: bool | None = option("Whether the file's first row holds the column names.")
    skip: int | None = option("The number of rows above the file's table.")
    delimiter: str | None = option("The character between cells, or 'tab' or 'space'.")
    quote: str | None = option("The character around quoted cells, or 'none'.")
    decimal: str | None = option("The file's decimal mark: '.' or ','.")
    date_order: str | None = option("How to read 01/02/2024: 'dmy' or 'mdy'.")
    encoding: str | None = option("The file's text encoding, such as cp1251.")
    sheet: str | None = option("The name of the worksheet to read.")
    null: Names = option("The cells that mean missing, in every column.", metavar="NA,?")

    def __post_init__(self) -> None:
        object.__setattr__(self, "null", tuple(names_of(self.null)) or None)
        for name in ("delimiter", "quote"):
            given = getattr(self, name)
            object.__setattr__(self, name, SPELLED_OUT.get(given, given))
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise UsageError("--delimiter takes one character, 'tab' or 'space'.")
        if self.quote not in (None, "", '"', "'"):
            raise UsageError("--quote takes a double quote, a single quote or 'none'.")
        if self.decimal not in (None, ".", ","):
            raise UsageError("--decimal takes '.' or ','.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise UsageError("--date-order takes 'dmy' or 'mdy'.")
        if (self.skip or 0) < 0:
            raise UsageError("--skip takes a number of rows, 0 or more.")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(f"--encoding {self.encoding!r} is not a known encoding.") from None

    @property
    def null_cells(self) -> list[str]:
        """The cells that --null names. A column of decimals spells -999 as -999.0."""
        cells = []
        for given in names_of(self.null):
            mark = unicodedata.normalize("NFC", given.strip())
            cells.append(mark)
            whole = re.fullmatch(r"(-?\d+)(\.0+)?", mark)
            if whole:
                cells += [whole[1] + zeros for zeros in ("", ".0", ".00", ",0", ",00")]
        return list(dict.fromkeys(cells))
