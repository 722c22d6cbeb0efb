"""Finds the rows that a command names, in a database, a data file or a frame."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nbsql.data.columns import POSITION, Column, Kind, Table, match_name
from nbsql.errors import Error, may_hold_password, not_found
from nbsql.files.data_path import DataPath
from nbsql.files.options import FileOptions
from nbsql.model.choosing import wanted_kinds
from nbsql.options import ModelOptions, RowOptions, SplitOptions, names_of, require
from nbsql.query.cell import Cell
from nbsql.query.source import Catalogued, Source
from nbsql.query.templates import statement
from nbsql.sessions.session import Session
from nbsql.sources.connect import embedded, engine_of, is_frame, is_url, not_rows, open_session
from nbsql.sources.kinds import as_wanted, settled, with_exact_label

if TYPE_CHECKING:
    from nbsql.files.frames import Frame

QUALIFIED = re.compile(r"(from|join)\s+[^\s(]+\.")


@dataclass(frozen=True)
class Reading:
    """How to read cells that have no types of their own, as in a data file."""

    kinds: Mapping[str, Kind] = field(default_factory=dict)
    label: str | None = None  # only when learning
    strict: bool = True
    lenient: Sequence[str] = ()  # these are text if doubtful, even when strict
    long: Sequence[str] = ()  # the attribute and value columns. `kinds` is then by attribute.

    @classmethod
    def to_learn(cls, options: ModelOptions) -> "Reading":
        lenient = [*names_of(options.categorical), *names_of(options.exclude)]
        return cls(wanted_kinds(options), options.target, not options.features, lenient)

    def of(self, rows: RowOptions) -> "Reading":
        return replace(self, long=names_of(rows.long)[1:]) if rows.long else self


class Reader:
    def __init__(self, source: Any, read_only: bool, file_options: FileOptions) -> None:
        self.file_options = file_options
        self.views: dict[str, Callable[[Reading, bool], list[Column]]] = {}  # True for a --query
        self.paths: dict[str, DataPath] = {}  # by the name of its view
        self.frames: dict[str, Frame] = {}
        self.default: str | None = None
        is_path = isinstance(source, str | os.PathLike) and not is_url(source)
        if is_frame(source) or (is_path and not engine_of(Path(source))):
            self.session = embedded("duckdb", None)
            self.default = self.attach(source)
        else:
            require(file_options == FileOptions(), "The file options only apply to a data file.")
            self.session = open_session(source, read_only)

    @property
    def in_memory(self) -> bool:
        return self.default is not None

    def holds(self, path: Path) -> bool:
        """Whether writing `path` would change the rows of a data file that was opened."""
        return any(each.holds(path) for each in self.paths.values())

    def attach(self, data: Any) -> str:
        """Make a view of a data file or a frame, and return its name."""
        require(is_frame(data) or isinstance(data, str | os.PathLike), not_rows(data))
        with self.session.transaction():
            return self.attach_frame(data) if is_frame(data) else self.attach_file(data)

    def free_name(self, name: str) -> str:
        while name.lower() in map(str.lower, self.views):
            name += "_2"
        return name

    def attach_frame(self, data: Any) -> str:
        from nbsql.files.frames import Frame

        if self.default is None:
            require(not self.file_options.null, "null= only applies to a data file, not a frame.")
        name = self.free_name("data")
        self.frames[name] = frame = Frame(self.session.connection, data, name)  # type: ignore[attr-defined]

        def view(_: Reading, for_query: bool) -> list[Column]:
            with self.session.transaction(), self.session.translating("Frame"):
                frame.register(for_query)
            return frame.columns

        self.views[name] = view
        return name

    def attach_file(self, data: str | os.PathLike[str]) -> str:
        from nbsql.files.data_file import DataFile

        if engine_of(Path(data)):
            raise Error(f"{data} is a database, where a data file is needed.")
        path = data_path(data)
        name = self.free_name(path.stem)
        file = DataFile(self.session.connection, path, name, self.file_options)  # type: ignore[attr-defined]
        made: list[tuple[Reading, list[Column]]] = []

        def view(reading: Reading, _: bool) -> list[Column]:
            if not made or made[0][0] != reading:
                with self.session.transaction():
                    columns = file.columns(**vars(reading))
                made[:] = [(reading, columns)]
            return made[0][1]

        self.paths[name], self.views[name] = path, view
        return name

    def retype(self, source: Source, reading: Reading) -> None:
        """Read a data file as it was read for `source`, if it has been read otherwise since."""
        name = source.table.name if source.table else self.default
        if name in self.views:
            self.views[name](reading.of(source.options), bool(source.options.query))

    def lining_up(
        self, source: Source, carried: list[Column] | None
    ) -> Callable[[Any], Any] | None:
        """For predictions of a pandas frame's rows: how to give them back with its index."""
        position = source.facts.position
        frame = self.frames.get(source.table.name) if source.table else None
        if position is None or frame is None or frame.pandas is None or carried is None:
            return None

        def line_up(result: Any) -> Any:
            positions = None
            if source.options.where:
                with self.session.lock:
                    self.retype(source, Reading())
                    positions = positions_of(self.session, source, position)
            return frame.lined_up(result, positions, carried)

        return line_up

    def named(self, rows: Any) -> str | None:
        """The table that `rows` means: a name, or beside a data file another file or a frame."""
        if rows is None or (isinstance(rows, str) and (rows in self.views or not self.in_memory)):
            return rows
        require(self.in_memory, "Rows of a database are named by their table.")
        return '"' + self.attach(rows).replace('"', '""') + '"'

    def find(self, text: str) -> tuple[Table, bool]:
        """The table as the database spells it, and whether it is a view."""
        table = Table((text,)) if text in self.views else Table.parse(text)
        if table.name in self.views and not table.schema:
            return table, True
        known = self.session.tables(table.schema)
        if name := match_name(table.name, list(known)):
            return table.renamed(name), known[name]
        if table.schema and text in (known := {**known, **self.session.tables(())}):
            return Table((text,)), known[text]
        raise not_found("table or view", table.name, known, ".".join(table.schema))

    def source(
        self,
        options: RowOptions,
        reading: Reading,
        target: str | None = None,
        trusting: bool = False,
        split: SplitOptions = SplitOptions(),
    ) -> Source:
        """When `trusting`, a column whose first cells have few values keeps its guessed kind."""
        name = options.table or self.default
        require(name or options.query, "Name the rows with --table or --query.")
        reading = reading.of(options)
        with self.session.transaction():
            table, is_view = self.find(name) if name else (None, True)
            in_memory = []
            if table and table.name in self.views:
                in_memory = self.views[table.name](reading, bool(options.query))
            if table and not options.query:
                source = self.table_source(options, table, is_view, in_memory)
            else:
                source = self.query_source(options, in_memory)
            if options.long:
                source = settled(self.session, source, names_of(options.long), trusting=False)
            else:
                if reading.label is not None:
                    lenient = [*reading.lenient, *names_of(options.id), *names_of(split.group)]
                    source = settled(self.session, source, lenient, trusting)
                    source = with_exact_label(source, reading.label)
                source = as_wanted(self.session, source, reading.kinds)
        facts = replace(source.facts, in_order=self.in_memory and not source.costly)
        return replace(source, facts=facts).arranged(target, split)

    def table_source(
        self, options: RowOptions, table: Table, is_view: bool, in_memory: list[Column]
    ) -> Source:
        session, dialect = self.session, self.session.dialect
        source = Source.of(dialect, options, table)
        columns = in_memory or session.columns(source.unfiltered(), table)
        names = [column.name for column in columns]
        key = [] if is_view else session.primary_key(table)
        hides_row_ids = {"rowid", "ctid"} & {name.lower() for name in names}
        # A SQLite table with a key of its own may have no row ids.
        may_lack_row_ids = is_view or hides_row_ids or (key and dialect.can(dialect.stored_type))
        if table.name in self.paths:
            source = replace(source, name=self.paths[table.name].name)
        facts = Catalogued(
            primary_key=tuple(filter(None, (match_name(each, names) for each in key))),
            indirect=is_view,
            has_row_ids=bool(dialect.row_id) and not may_lack_row_ids,
            position=POSITION if table.name in self.frames else None,
        )
        return replace(source, columns=tuple(columns), facts=facts)

    def query_source(self, options: RowOptions, in_memory: list[Column]) -> Source:
        session = self.session
        source = Source.of(session.dialect, options, None)
        twins = {column.as_typed for column in in_memory}
        columns = [
            each for each in session.columns(source.unfiltered(), None) if each.name not in twins
        ]
        names = [column.name.lower() for column in columns]
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise Error(f"The query returns two columns called {twice!r}. Rename one with AS.")
        views = [name.lower() for name, view in session.tables(()).items() if view]
        query = str(options.query).lower()  # a dot may lead to a view of another schema
        indirect = any(name in query for name in views) or bool(QUALIFIED.search(query))
        return replace(source, columns=tuple(columns), facts=Catalogued(indirect=indirect))


def positions_of(session: Session, source: Source, column: Column) -> list[int]:
    """Where in their frame the rows are that meet --where."""
    cell = Cell.of(source.dialect, column).value
    query = statement(
        source.dialect, "Check", "checks/positions", rows=source.rows(), position=cell
    )
    return [position for (position,) in session.rows(query)]


def data_path(source: str | os.PathLike[str]) -> DataPath:
    try:
        return DataPath.of(source)
    except Error:
        if not may_hold_password(str(source)):
            raise
    raise Error(
        "SOURCE is neither a file nor a URL of the form driver://user@host/database. It is not"
        " shown here, since it may hold a password."
    )
