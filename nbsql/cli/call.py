"""What was typed after a command's name, and the database or model that it opens."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from nbsql.api import stored
from nbsql.api.database import Database
from nbsql.api.readers import open_reader, refuse_file_options
from nbsql.api.requests import Request
from nbsql.cli import terminal
from nbsql.cli.flags import Formatting, Verbosity
from nbsql.files.options import FileOptions
from nbsql.options import ModelChoice, PathName


@dataclass(frozen=True)
class Call:
    typed: Mapping[str, Any]  # by the name of each argument and flag that was given
    source: str | None
    model: PathName | None
    files: FileOptions
    format: str | None
    verbose: bool

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        typed = {name: value for name, value in arguments.items() if value not in (None, ())}
        return cls(
            typed=typed,
            source=typed.get("source"),
            model=ModelChoice.take(typed).model,
            files=FileOptions.take(typed),
            format=Formatting.take(typed).format,
            verbose=Verbosity.take(typed).verbose,
        )

    def request[AnyRequest: Request](self, kind: type[AnyRequest]) -> AnyRequest:
        """Click has refused all other flags but the command line's own, such as --format."""
        own = kind.option_names()
        return kind.parse({name: value for name, value in self.typed.items() if name in own})

    @property
    def model_in_tables(self) -> bool:
        return not stored.is_model_file(self.model)

    @contextmanager
    def database(self, *, writes: bool = False) -> Iterator[Database]:
        with Database(open_reader(self.source, self.files, read_only=not writes)) as db:
            db.session.watchers.append(terminal.watcher(verbose=self.verbose))
            yield db

    @contextmanager
    def open_model(self, *, needs_rows: bool, writes: bool = False) -> Iterator[stored.OpenModel]:
        if self.model and not self.model_in_tables and not needs_rows:
            refuse_file_options(self.files, None)
            yield stored.open_model_file(self.model)
        else:
            with self.database(writes=writes) as db:
                yield stored.open_model(db.reader, self.model)
