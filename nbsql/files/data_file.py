"""A data file as a typed view in DuckDB. One thread at a time may use it."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from nbsql.data.columns import Column, Kind
from nbsql.errors import Error
from nbsql.files.cells import Cells
from nbsql.files.data_path import DataPath, ParquetSet
from nbsql.files.formats import decompressed, format_of
from nbsql.files.json_lines import load_json
from nbsql.files.kinds import Wanted
from nbsql.files.options import FileOptions
from nbsql.files.parquet import Parquet
from nbsql.files.store import Store
from nbsql.files.text import load_text
from nbsql.files.view import make_view
from nbsql.files.workbook import load_workbook

LOADERS = {"text": load_text, "json": load_json, "workbook": load_workbook}


class DataFile:
    """Parquet keeps its own types. Other formats are loaded once, as text, and cast on demand."""

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, data: DataPath, name: str, options: FileOptions
    ) -> None:
        self.store = Store(connection, name, data.place, options)
        with self.clear_errors(), TemporaryDirectory(prefix="nbsql-") as scratch:
            self.content = self.load(data, Path(scratch))

    def load(self, data: DataPath, scratch: Path) -> Parquet | Cells:
        if isinstance(data, ParquetSet):
            files = [data.root / file for file in data.files]
            return Parquet(self.store, files, key_folders=data.has_key_folders)
        file = decompressed(data.as_file(scratch), scratch, data.place)
        if not file.stat().st_size:
            raise Error(f"{data.place} is empty.")
        format = format_of(data.path, file)
        if format == "archive":
            raise Error(f"{data.place} is an archive of files. Unpack it, and name the data file.")
        if format == "database":
            raise Error(f"{data.place} is a database, which can only be opened as a plain file.")
        if format == "parquet":
            return Parquet(self.store, [file], temporary=file != data.path)
        return LOADERS[format](self.store, file, scratch)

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
        with self.clear_errors():
            if isinstance(self.content, Parquet):
                return self.content.make_view(kinds)
            return make_view(self.content, Wanted(kinds, label, strict, frozenset(lenient)), long)

    @contextmanager
    def clear_errors(self) -> Iterator[None]:
        place = self.store.place
        try:
            yield
        except UnicodeError as error:
            raise Error(
                f"{place} is not text, or not in the encoding expected. "
                "Name its encoding with --encoding."
            ) from error
        except OSError as error:
            raise Error(f"Cannot read {place}: {error.strerror or error}.") from error
        except (duckdb.Error, csv.Error) as error:
            reason = str(error).splitlines()[0].split(" Error: ", 1)[-1]
            reason = re.sub(r' in file ".*?"', "", reason)  # which may be a temporary copy
            raise Error(f"Cannot read {place}: {reason}") from error
