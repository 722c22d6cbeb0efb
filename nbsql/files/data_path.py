"""Where the rows of a data file come from: one file, a pipe, or many Parquet files."""

import glob
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import override

from nbsql.errors import Error, listed, not_found, notice
from nbsql.files.formats import format_of, saved, without_compression
from nbsql.files.options import DATA_SUFFIXES, PARQUET_SUFFIXES

STDIN = ("-", "/dev/stdin")
DESCRIPTOR = re.compile(r"/(dev|proc/self)/fd/\d+")  # what a shell makes of <(...)
WILDCARD = re.compile(r"[*?[]")


@dataclass(frozen=True)
class DataPath:
    """One file, and the base of the other sources."""

    path: Path

    @staticmethod
    def of(source: str | os.PathLike[str]) -> DataPath:
        text = os.fspath(source)
        path = Path(source)
        if text in STDIN:
            return Stdin(path)
        if os.path.exists(path) and (DESCRIPTOR.fullmatch(text) or path.is_fifo()):
            return Pipe(path)
        if text and os.path.isdir(path):
            return ParquetSet.find(path, root=path, pattern="*")
        if WILDCARD.search(text) and not os.path.exists(path):
            # The pattern starts below the last real folder, whose own name is no pattern.
            root = next(folder for folder in path.parents if os.path.isdir(folder))
            return ParquetSet.find(path, root, pattern=str(path.relative_to(root)))
        require_file(path)
        return DataPath(path)

    @property
    def stem(self) -> str:
        """Names the rows in a --query, and their model's file."""
        return without_compression(self.path).stem

    @property
    def name(self) -> str:
        """What a model records as its source."""
        return os.path.relpath(self.path)

    @property
    def place(self) -> str:
        """What messages call it."""
        return self.path.name

    def holds(self, path: Path) -> bool:
        """Whether writing `path` would change these rows."""
        return same_file(path, self.path)

    def as_file(self, temp_folder: Path) -> Path:
        """A file with these bytes that can be read more than once."""
        return self.path


class Pipe(DataPath):
    @property
    @override
    def stem(self) -> str:
        return "stdin" if DESCRIPTOR.fullmatch(str(self.path)) else super().stem

    @property
    @override
    def name(self) -> str:
        return "stdin" if DESCRIPTOR.fullmatch(str(self.path)) else super().name

    @property
    @override
    def place(self) -> str:
        return str(self.path)

    @override
    def as_file(self, temp_folder: Path) -> Path:
        with self.path.open("rb") as pipe:
            return saved(pipe, temp_folder / "piped")


class Stdin(DataPath):
    stem = "stdin"
    name = "stdin"
    place = "stdin"

    @override
    def holds(self, path: Path) -> bool:
        with suppress(OSError):  # either may be no file
            return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
        return False

    @override
    def as_file(self, temp_folder: Path) -> Path:
        if not hasattr(sys.stdin, "buffer"):
            raise Error("There is no stdin to read. Name a file.")
        return saved(sys.stdin.buffer, temp_folder / "piped")


@dataclass(frozen=True)
class ParquetSet(DataPath):
    """The Parquet files that a pattern matches, and those in the folders that it matches."""

    root: Path  # absolute, and the pattern starts here
    pattern: str
    files: tuple[Path, ...]  # relative to the root

    @classmethod
    def find(cls, path: Path, root: Path, pattern: str) -> ParquetSet:
        if (root / "_delta_log").is_dir():
            raise Error(
                f"{root} is a Delta table, whose files may hold deleted rows. "
                "Export it as Parquet first."
            )
        files = matching_files(root, pattern)
        members = [file for file in files if is_parquet(root / file)]
        others = sorted(map(str, set(files) - set(members)))
        if not files:
            raise Error(
                f"There is no file in {path}." if path == root else f"No file matches {path}."
            )
        if not members:
            raise Error(
                f"Only Parquet files can be read as a folder or a pattern, and {path} has "
                f"{listed(others, most=3)}. Name one file."
            )
        unread = [name for name in others if not name.endswith(".nbsql.json")]
        if unread:
            notice(f"Skipped {listed(unread, most=3)} in {path}: only Parquet files are read.")
        return cls(path, Path(os.path.abspath(root)), pattern, tuple(members))

    @property
    @override
    def stem(self) -> str:
        if len(self.path.parts) == 1 and self.pattern == self.path.name:  # such as sales-*.parquet
            return WILDCARD.split(self.pattern)[0].rstrip("-_.= ") or "data"
        return self.root.stem if self.root.suffix.lower() in DATA_SUFFIXES else self.root.name

    @property
    @override
    def place(self) -> str:
        return str(self.path)

    @property
    def has_key_folders(self) -> bool:
        folders = [self.path, *(file.parent for file in self.files)]
        return any("=" in str(folder) for folder in folders)

    @override
    def holds(self, path: Path) -> bool:
        if any(same_file(path, self.root / file) for file in self.files):
            return True
        if path.suffix.lower() not in PARQUET_SUFFIXES or is_hidden(Path(path.name)):
            return False
        return self.would_match(path)

    def would_match(self, path: Path) -> bool:
        """A new file joins the rows if the pattern matches it, or a folder above it."""
        folder_pattern, name_pattern = os.path.split(self.pattern)
        matches = glob.glob(folder_pattern or ".", root_dir=self.root, recursive=True)
        folders = {(self.root / match).resolve() for match in matches}
        if set(Path(folder_pattern).parts) == {"**"}:
            folders.add(self.root.resolve())  # glob leaves out the folder that it starts in
        path = path.absolute().parent.resolve() / path.name
        return any(
            each.parent in folders and fnmatch(each.name, name_pattern)
            for each in (path, *path.parents)
        )


def matching_files(root: Path, pattern: str) -> list[Path]:
    found: set[Path] = set()
    for match in glob.glob(pattern, root_dir=root, recursive=True):
        found.add(Path(match))
        anything_inside = os.path.join(glob.escape(match), "**")
        found.update(map(Path, glob.glob(anything_inside, root_dir=root, recursive=True)))
    return sorted(file for file in found if (root / file).is_file() and not is_hidden(file))


def is_hidden(file: Path) -> bool:
    """Spark and Hive keep their own records under such names: _SUCCESS, _temporary, .crc."""
    names = [name for name in file.parts if name != ".." and "=" not in name]
    return any(name.startswith((".", "_")) for name in names)


def is_parquet(file: Path) -> bool:
    """Hive and Trino write files without a suffix."""
    return format_of(file, file) == "parquet"


def same_file(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)


def require_file(path: Path) -> None:
    if path.is_dir():
        raise Error(f"{path} is a folder, where a file is needed.")
    if not path.is_file():
        nearby = os.listdir(path.parent) if path.parent.is_dir() else []
        error = not_found("file", str(path), (str(path.parent / name) for name in nearby))
        raise Error(str(error).partition(" Found:")[0])
