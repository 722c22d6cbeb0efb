"""Where the rows of a data file come from."""

import os
from dataclasses import dataclass
from pathlib import Path

from nbsql.errors import Error, not_found


@dataclass(frozen=True)
class DataPath:
    path: Path

    @classmethod
    def of(cls, source: str | os.PathLike[str]) -> "DataPath":
        require_file(Path(source))
        return cls(Path(source))

    @property
    def stem(self) -> str:
        """Names the rows in a --query, and their model's file."""
        return self.path.stem

    @property
    def name(self) -> str:
        """What a model records as its source."""
        return os.path.relpath(self.path)

    def holds(self, path: Path) -> bool:
        """Whether writing `path` would change these rows."""
        return path.exists() and path.samefile(self.path)


def require_file(path: Path) -> None:
    if path.is_dir():
        raise Error(f"{path} is a folder, where a file is needed.")
    if not path.is_file():
        nearby = os.listdir(path.parent) if path.parent.is_dir() else []
        error = not_found("file", str(path), (str(path.parent / name) for name in nearby))
        raise Error(str(error).partition(" Found:")[0])
