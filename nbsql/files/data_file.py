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
from nbsql.files.staging import StagingTable
from nbsql.files.text import load_text
from nbsql.files.view import make_view
from nbsql.files.workbook import load_workbook


class DataFile:
    """Parquet keeps its own types. Other formats are loaded once, as text, and cast on demand."""

    def __init__(
        self, connection: duckdb.DuckDBPyConnection, data: DataPath, name: str, options: FileOptions
    ) -> None:
        self.staging = StagingTable(connection, name, data.place, options)
        with self.clear_errors(), TemporaryDirectory(prefix="nbsql-") as temp_folder:
            self.content = self.load(data, Path(temp_folder))

    def load(self, data: DataPath, temp_folder: Path) -> Parquet | Cells:
        if isinstance(data, ParquetSet):
            files = [data.root / file for file in data.files]
            return Parquet(self.staging, files, has_key_folders=data.has_key_folders)
        file = decompressed(data.as_file(temp_folder), temp_folder, data.place)
        if not file.stat().st_size:
            raise Error(f"{data.place} is empty.")
        format = format_of(data.path, file)
        if format == "archive":
            raise Error(f"{data.place} is an archive of files. Unpack it, and name the data file.")
        if format == "database":
            raise Error(f"{data.place} is a database, which can only be opened as a plain file.")
        if format == "parquet":
            return Parquet(self.staging, [file], is_temporary=file != data.path)
        if format == "json":
            return load_json(self.staging, file)
        if format == "workbook":
            return load_workbook(self.staging, file, temp_folder)
        return load_text(self.staging, file, temp_folder)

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
            wanted = Wanted(kinds, label, strict=strict, lenient=frozenset(lenient))
            return make_view(self.content, wanted, long)

    @contextmanager
    def clear_errors(self) -> Iterator[None]:
        place = self.staging.place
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
