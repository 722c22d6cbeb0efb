"""Replaces a file whole or not at all, and one writer at a time."""

import math
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from nbsql.errors import Error


def check_folder(path: Path) -> None:
    if not path.parent.is_dir():
        raise Error(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_dir():
        raise Error(f"Cannot write {path}: it is a folder.")


@contextmanager
def locked_file(path: Path) -> Iterator[None]:
    """One writer of `path` at a time, among all threads and processes."""
    import portalocker

    target = path.resolve()
    lock_file = str(target.with_name(f".{target.name}.lock"))
    lock = portalocker.TemporaryFileLock(
        lock_file, timeout=math.inf, check_interval=0.05, fail_when_locked=False
    )
    try:
        lock.acquire()
    except (OSError, portalocker.LockException) as error:
        raise Error(f"Cannot write {path}: {getattr(error, 'strerror', None) or error}.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yields a path to write, which takes the place of `path` only if the block succeeds."""
    try:
        target = path.resolve()
        with TemporaryDirectory(prefix=".nbsql-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
    except OSError as error:
        raise Error(f"Cannot write {path}: {error.strerror or error}.") from error
