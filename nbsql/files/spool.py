"""Batches that wait on disk, for a writer that must see the last row before it writes the first."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.batches = 0

    def add(self, batch: object) -> None:
        pickle.dump(batch, self.file)
        self.batches += 1

    def __iter__(self) -> Iterator[Any]:
        self.file.seek(0)
        for _ in range(self.batches):
            yield pickle.load(self.file)


@contextmanager
def spool_beside(path: Path) -> Iterator[Spool]:
    """The output's own disk is the likeliest to have room."""
    with TemporaryFile(dir=path.parent) as file:
        yield Spool(file)
