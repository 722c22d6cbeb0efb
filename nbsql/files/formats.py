"""Tells a file's format and takes off its compression. A pipe has only its first bytes to go by."""

import bz2
import gzip
import lzma
import re
import shutil
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, Literal

from nbsql.errors import Error
from nbsql.files.options import JSON_SUFFIXES, PARQUET_SUFFIXES, TEXT_SUFFIXES, WORKBOOK_SUFFIXES

Format = Literal["text", "json", "workbook", "parquet", "archive", "database"]

SUFFIXES: dict[Format, tuple[str, ...]] = {
    "text": TEXT_SUFFIXES,
    "json": JSON_SUFFIXES,
    "workbook": WORKBOOK_SUFFIXES,
    "parquet": PARQUET_SUFFIXES,
    "archive": (".zip", ".tar", ".tgz", ".7z", ".rar"),
}
FIRST_BYTES: dict[Format, bytes] = {
    "parquet": rb"PAR1\x15",
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "json": rb'\s*(\[\s*)?\{\s*["}]',
    "database": rb"SQLite format 3\x00|.{8}DUCK.\x00",
    "archive": rb".{257}ustar[ \x00]",
}
COMPRESSED_SUFFIXES = (".gz", ".gzip", ".zst", ".zstd", ".bz2", ".xz")


def open_zstd(path: Path) -> Any:
    import pyarrow

    return pyarrow.input_stream(path, compression="zstd")


DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\x28\xb5\x2f\xfd": open_zstd,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}


def without_compression(name: Path) -> Path:
    return name.with_suffix("") if name.suffix.lower() in COMPRESSED_SUFFIXES else name


def format_of(name: Path, file: Path) -> Format:
    """By the suffix of `name`, or else by how `file` begins."""
    suffix = without_compression(name).suffix.lower()
    for format, suffixes in SUFFIXES.items():
        if suffix in suffixes:
            return format
    start = first_bytes(file)
    for format, pattern in FIRST_BYTES.items():
        if re.match(pattern, start, re.DOTALL):
            return format
    return "text"


def decompressed(file: Path, temp_folder: Path, place: str) -> Path:
    """A plain copy of a compressed file, so that all later steps are those of a plain file."""
    start = first_bytes(file)
    for pattern, decompress in DECOMPRESSORS.items():
        if re.match(pattern, start):
            try:
                with decompress(file) as stream:
                    return saved(stream, temp_folder / "plain")
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise Error(f"Cannot decompress {place}: {error}.") from error
    return file


def first_bytes(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(512)


def saved(stream: BinaryIO, path: Path) -> Path:
    with path.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return path
