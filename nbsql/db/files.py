"""A data file as a typed view in DuckDB. Its cells are loaded once, as text, and cast on demand."""

import csv
import glob
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from nbsql.columns import MISSING_MARKS, Column, Kind, Table, match_name
from nbsql.db import file_kinds as cells
from nbsql.db import file_layout as layouts
from nbsql.db.data_path import DataPath
from nbsql.db.file_options import JSON_SUFFIXES, PARQUET_SUFFIXES, WORKBOOK_SUFFIXES, FileOptions
from nbsql.db.type_names import kind_of
from nbsql.dialects import DIALECTS
from nbsql.errors import Error, notice
from nbsql.templates import statement

SAMPLE_ROWS = 1000


class DataFile:
    def __init__(
        self, connection: duckdb.DuckDBPyConnection, data: DataPath, name: str, options: FileOptions
    ) -> None:
        path = data.path
        self.connection, self.path, self.name, self.options = connection, path, name, options
        self.table = Table(("nbsql_cells", name))
        self.positions: dict[str, int] = {}
        self.declared: dict[str, Kind] = {}
        self.shapes: dict[int, dict[str, cells.Seen]] = {}
        self.usual_decimal: str | None = "."
        self.suffix = path.suffix.lower()
        with self.clear_errors(), TemporaryDirectory(prefix="nbsql-") as scratch:
            if not path.stat().st_size:
                raise Error(f"{path.name} is empty.")
            if self.suffix in PARQUET_SUFFIXES:
                described = self.run("parquet", view=name, path=literal_path(path))
                self.declared = {row[0]: kind_of(row[1]) for row in described}
            elif self.suffix in JSON_SUFFIXES:
                self.load_json()
            elif self.suffix in WORKBOOK_SUFFIXES:
                rows = layouts.worksheet_rows(path, options.sheet)
                layout = layouts.find_layout(
                    rows[: SAMPLE_ROWS + (options.skip or 0)], options, path.name
                )
                self.load_rows(rows, layout, Path(scratch))
                self.tidy(layout)
            else:
                self.tidy(self.load_text(Path(scratch)))

    def columns(
        self,
        kinds: Mapping[str, Kind],
        label: str | None = None,
        *,
        strict: bool = True,
        lenient: Iterable[str] = (),
        long: Sequence[str] = (),
    ) -> list[Column]:
        """Make the view. A doubtful column is text if it is `lenient`, or unless `strict`."""
        if self.suffix in PARQUET_SUFFIXES:
            return [Column(name, kind) for name, kind in self.declared.items()]
        names = list(self.positions)
        numeric = [name for name, kind in kinds.items() if long and kind in ("integer", "number")]
        kinds = dict.fromkeys(long, "text") or kinds
        forced = {match_name(name, names): kind for name, kind in kinds.items()}
        target = match_name(label, names) if label else None
        readings, forgiven = [], {match_name(name, names) for name in lenient}
        with self.clear_errors():
            for name, at in self.positions.items():
                kind = forced.get(name)
                if kind == "number" and cells.guess_kind(self.shapes[at]) in ("date", "timestamp"):
                    kind = None  # dates are numbers enough
                if kind is None and name == target:
                    shapes = set(self.shapes[at])
                    kind = "integer" if shapes and shapes <= cells.INTEGERS else "text"
                try:
                    readings.append(self.reading(name, kind or self.declared.get(name)))
                except Error:
                    if kind or (strict and name not in forgiven):
                        raise
                    readings.append(self.reading(name, "text"))
            attribute, value = [match_name(name, names) for name in long] or (None, None)
            if numeric and attribute and value:
                readings[names.index(value)]["numbers"] = self.numbers(attribute, value, numeric)
            self.run("view", view=self.name, readings=readings)
        return [Column(r["name"], r["kind"], as_typed=r["twin"]) for r in readings]

    def numbers(self, attribute: str, value: str, numeric: Sequence[str]) -> dict[str, Any]:
        """How to cast the values of vertical rows whose attribute is `numeric`."""
        rows = {"at": self.positions[attribute], "names": numeric}
        counted = self.shapes_of([self.positions[value]], only=rows)
        shapes = {shape: seen for _, shape, seen in counted}
        return self.reading(value, "number", shapes) | {"rows": rows}

    def reading(
        self, name: str, forced: Kind | None, shapes: cells.Shapes | None = None
    ) -> dict[str, Any]:
        """How to cast a column, once every cell is known to survive it."""
        at, place = self.positions[name], f"column {name!r} of {self.path.name}"
        shapes = self.shapes[at] if shapes is None else shapes
        kind = forced or cells.guess_kind(shapes)
        reading = {"name": name, "at": at, "kind": kind, "twin": None, "numbers": None}
        if kind in ("text", "other"):
            if not forced:
                cells.note_units(shapes, place)
            return reading
        way = None
        mend = "Mend the cell" + (
            ", or the option that names the column."
            if forced
            else f", or use --categorical {name!r}."
        )
        if kind == "boolean":
            readable, expected = cells.BOOLEANS, "true or false"
        elif kind in ("integer", "number"):
            way = self.options.decimal or self.implied(cells.DECIMAL_MARKS, shapes)
            way = way or (None if "1,234" in shapes else self.usual_decimal)
            if not way:
                why = "may have a decimal or a thousands mark. Use --decimal . or --decimal ,"
                cells.refuse_any(shapes, {"1.234", "1,234"}, place, why)
            readable = cells.NUMBERS - cells.DECIMAL_MARKS["." if way == "," else ","]
            expected = "a number with a decimal comma" if way == "," else "a number"
            kind = kind if set(shapes) <= cells.INTEGERS | {"missing"} else "number"
        else:
            way = self.options.date_order or self.implied(cells.DATE_ORDERS, shapes)
            if not way:
                why = "may be day first or month first. Use --date-order dmy or --date-order mdy."
                cells.refuse_any(shapes, {"dmy or mdy"}, place, why)
            readable = cells.DATES - {"mdy" if way == "dmy" else "dmy"}
            expected = f"a date in {way} order" if way else "a date"
        cells.refuse_any(shapes, set(shapes) - readable, place, f"is not {expected}. {mend}")
        reading |= {"kind": kind, "way": way, "shapes": set(shapes)}
        if kind == "date" and self.run("has_time", reading=reading):
            reading["kind"] = "timestamp"
        if "missing" in shapes or (kind != "integer" and self.run("respelled", reading=reading)):
            twin = f"nbsql_typed_{at}"
            reading["twin"] = layouts.unique_names([*self.positions, twin], place)[-1]
        return reading

    def implied(self, ways: Mapping[str, set[str]], shapes: cells.Shapes) -> str | None:
        """A column's own cells settle how it is read, or else those of the file's other columns."""
        own = cells.implied(ways, shapes)
        if own or not set(shapes) & {"1.234", "1,234", "dmy or mdy"}:
            return own
        typed = [other for other in self.shapes.values() if cells.guess_kind(other) != "text"]
        return cells.implied(ways, *typed)

    def count_shapes(self, width: int) -> None:
        """The first rows are enough to show that a column is text. The others are read in full."""
        self.shapes = {at: {} for at in range(width)}
        undecided = list(self.shapes)
        for limit in (SAMPLE_ROWS, None):
            for at, shape, seen in self.shapes_of(undecided, limit):
                self.shapes[at][shape] = seen
            undecided = [
                at for at in undecided if cells.count(self.shapes[at], {"text"}) < SAMPLE_ROWS / 2
            ]
            if not undecided:
                break

    def shapes_of(
        self, positions: Sequence[int], limit: int | None = None, only: object = None
    ) -> list[tuple[int, str, cells.Seen]]:
        rows = self.run("shapes", positions=positions, limit=limit, only=only, marks=MISSING_MARKS)
        return [(at, shape, cells.Seen(*seen)) for at, shape, *seen in rows]

    def load_json(self) -> None:
        path = literal_path(self.path)
        types = {row[0]: row[1] for row in self.run("describe_json", path=path)}
        self.run("load_json", path=path, names=list(types))
        self.count_shapes(len(types))
        self.positions = {name: at for at, name in enumerate(types)}
        for name, type_name in types.items():
            if type_name == "BOOLEAN" or type_name.endswith((")", "]")):
                self.declared[name] = kind_of(type_name)
        self.options = FileOptions(decimal=".", date_order=self.options.date_order)

    def load_text(self, scratch: Path) -> layouts.Layout:
        path, options, place = self.path, self.options, self.path.name
        encoding = options.encoding or layouts.find_encoding(path)
        if not encoding.lower().startswith(("ascii", "utf-8")):
            if not options.encoding and not encoding.lower().startswith("utf"):
                notice(f"{place} is read as {encoding}. If accents look wrong, use --encoding.")
            path = scratch / "utf-8.csv"
            with (
                self.path.open(encoding=encoding, newline="") as old,
                path.open("w", encoding="utf-8", newline="") as new,
            ):
                shutil.copyfileobj(old, new)
        with path.open(encoding="utf-8-sig", newline="") as file:
            lines = list(islice(file, SAMPLE_ROWS + (options.skip or 0)))
            delimiter = options.delimiter or layouts.find_delimiter(lines[options.skip :])
            quote = layouts.find_quote(lines, delimiter) if options.quote is None else options.quote
            self.usual_decimal = None if delimiter == ";" else "."
            sample = layouts.split(lines, delimiter, quote, strict=False)
            layout = layouts.find_layout(sample, options, place)
            # DuckDB reads a regular file fastest. Python evens out the rest, or names the bad row.
            padded_quotes = quote and f"  {quote}" in "".join(lines)
            if layout.rows_above_data <= 1 and delimiter != " " and not padded_quotes:
                with suppress(duckdb.InvalidInputException):
                    self.load_csv(path, layout, delimiter=delimiter, quote=quote, rewritten=False)
                    return layout
            try:
                file.seek(0)
                self.load_rows(layouts.split(file, delimiter, quote), layout, scratch)
            except layouts.UnbalancedQuote:
                if delimiter != "\t" or options.quote:
                    raise
                notice(f"The quotes in {place} do not pair up, so they are read as ordinary text.")
                file.seek(0)
                self.load_rows(layouts.split(file, delimiter, ""), layout, scratch)
        return layout

    def load_rows(self, rows: Iterable[layouts.Row], layout: layouts.Layout, scratch: Path) -> None:
        with (scratch / "even.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(layouts.even_rows(rows, layout, self.path.name))
        self.load_csv(scratch / "even.csv", layout, rewritten=True)

    def load_csv(self, path: Path, layout: layouts.Layout, **spelling: object) -> None:
        longest = layouts.LONGEST_ROW
        self.run("load_csv", path=literal_path(path), layout=layout, longest=longest, **spelling)

    def tidy(self, layout: layouts.Layout) -> None:
        """Name the columns, and take out what a spreadsheet leaves around its data."""
        for what in ("empty", "section title", "repeated header", "totals"):
            [(removed,)] = self.run("remove_rows", what=what, header=layout.header)
            if removed:
                notice(f"Skipped {removed} {what} row{'s' * (removed > 1)} in {self.path.name}.")
        self.count_shapes(len(layout.header))
        for at, name in enumerate(layouts.unique_names(layout.header, self.path.name)):
            if layout.header[at] or not any(layout.header) or self.shapes[at]:
                self.positions[name] = at

    def run(self, template: str, **values: Any) -> list[tuple[Any, ...]]:
        sql = statement(DIALECTS["duckdb"], "File", f"files/{template}", table=self.table, **values)
        return self.connection.execute(sql.sql).fetchall()

    @contextmanager
    def clear_errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            raise Error(
                f"{self.path.name} is not text, or not in the encoding expected. "
                "Name its encoding with --encoding."
            ) from error
        except OSError as error:
            raise Error(f"Cannot read {self.path}: {error.strerror or error}.") from error
        except (duckdb.Error, csv.Error) as error:
            reason = str(error).splitlines()[0].split(" Error: ", 1)[-1]
            raise Error(f"Cannot read {self.path.name}: {reason}") from error


def literal_path(path: Path) -> str:
    """DuckDB would take * ? and [ as a pattern."""
    return glob.escape(str(path.absolute()))
