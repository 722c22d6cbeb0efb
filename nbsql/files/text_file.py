"""A text file in UTF-8, whatever its encoding was."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from mmap import mmap
from pathlib import Path
from typing import TextIO

import chardet

from nbsql.errors import notice
from nbsql.files.layout import SAMPLE_ROWS

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


@dataclass(frozen=True)
class TextFile:
    """To read by lines, or to search as a whole."""

    path: Path
    content: mmap

    def open(self) -> TextIO:
        return self.path.open(encoding="utf-8-sig", newline="")

    def lines(self, start: int = 0, stop: int | None = None) -> Iterator[str]:
        with self.open() as file:
            yield from islice(file, start, stop)

    def holds(self, text: str) -> bool:
        return self.content.find(text.encode(), 0) >= 0

    def lines_after(self, top: Sequence[str]) -> list[str]:
        """Lines from evenly spaced places in the rest of the file."""
        size = len(self.content)
        step = 1 + size // SAMPLE_ROWS
        lines = []
        for offset in range(len("".join(top).encode()), size, step):
            line_break = self.content.find(b"\n", offset, offset + step)
            if line_break < 0:
                continue
            next_break = self.content.find(b"\n", line_break + 1)
            if next_break >= 0:
                lines.append(self.content[line_break + 1 : next_break].decode())
        return [line for line in lines if "\r" not in line.rstrip("\r")]


def in_utf8(file: Path, given_encoding: str | None, place: str, temp_folder: Path) -> Path:
    """The file itself, or a copy of it."""
    encoding = given_encoding or find_encoding(file)
    if encoding.lower().startswith(("ascii", "utf-8")):
        return file
    if not given_encoding and not encoding.lower().startswith("utf"):
        notice(f"{place} is read as {encoding}. If accents look wrong, use --encoding.")
    copy = temp_folder / "utf-8.csv"
    with (
        file.open(encoding=encoding, newline="") as old,
        copy.open("w", encoding="utf-8", newline="") as new,
    ):
        shutil.copyfileobj(old, new)
    return copy


def find_encoding(path: Path) -> str:
    sample = telling_bytes(path)
    found = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding="cp1252")
    return found["encoding"] or "utf-8"


def telling_bytes(path: Path) -> bytes:
    """Plain ASCII says nothing, and the first accent may come late."""
    with path.open("rb") as file:
        while block := file.read(65536):
            if not block.isascii():
                return block + file.read(64)  # the block may end inside a character
        file.seek(0)
        return file.read(4096)
