"""Finds the rows that a command names, in a database, a data file or a frame."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from nbsql.columns import Column, Kind, Table, match_name
from nbsql.db.connect import embedded, engine_of, is_frame, is_url, not_rows, open_session
from nbsql.db.data_path import DataPath
from nbsql.db.file_options import FileOptions
from nbsql.db.session import Session
from nbsql.errors import Error, not_found
from nbsql.options import ModelOptions, RowOptions, names_of, require
from nbsql.plan.source import Source
from nbsql.spec import wanted_kinds
from nbsql.values import key_of, span_text

QUALIFIED = re.compile(r"(from|join)\s+[^\s(]+\.")


@dataclass(frozen=True)
class Reading:
    """How to read a data file, whose cells have no types of their own."""

    kinds: Mapping[str, Kind] = field(default_factory=dict)
    label: str | None = None
    strict: bool = True
    lenient: Sequence[str] = ()  # these are text if doubtful, even when strict
    long: Sequence[str] = ()  # the attribute and value columns. `kinds` is then by attribute.

    @classmethod
    def to_learn(cls, options: ModelOptions) -> "Reading":
        lenient = [*names_of(options.categorical), *names_of(options.exclude)]
        return cls(wanted_kinds(options), options.target, not options.features, lenient)

    def of(self, rows: RowOptions) -> "Reading":
        return (
            Reading(self.kinds, strict=False, long=names_of(rows.long)[1:]) if rows.long else self
        )


class Reader:
    def __init__(self, source: Any, read_only: bool, file_options: FileOptions) -> None:
        self.file_options = file_options
        self.views: dict[str, Callable[[Reading], list[Column]]] = {}
        self.paths: dict[str, DataPath] = {}  # by the name of its view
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
        import duckdb

        from nbsql.db.files import DataFile

        connection: duckdb.DuckDBPyConnection = self.session.connection  # type: ignore[attr-defined]
        require(is_frame(data) or isinstance(data, str | os.PathLike), not_rows(data))
        path = None if is_frame(data) else DataPath.of(data)
        name = path.stem if path else "data"
        while name.lower() in map(str.lower, self.views):
            name += "_2"
        if path is None:
            with self.session.transaction(), self.session.translating("Frame"):
                connection.register(name, with_spans_as_text(data))
            self.views[name] = lambda _: []
            return name
        if engine_of(Path(data)):
            raise Error(f"{data} is a database, where a data file is needed.")
        self.paths[name] = path
        file = DataFile(connection, path, name, self.file_options)
        made: list[tuple[Reading, list[Column]]] = []

        def view(reading: Reading) -> list[Column]:
            if not made or made[0][0] != reading:
                with self.session.transaction():
                    columns = file.columns(**vars(reading))
                made[:] = [(reading, columns)]
            return made[0][1]

        self.views[name] = view
        return name

    def retype(self, source: Source, reading: Reading) -> None:
        """Read a data file as it was read for `source`, if it has been read otherwise since."""
        name = source.table.name if source.table else self.default
        if name in self.views:
            self.views[name](reading.of(source.options))

    def named(self, rows: Any) -> str | None:
        """The table that `rows` means: a name, or beside a data file another file or a frame."""
        if rows is None or (isinstance(rows, str) and (rows in self.views or not self.in_memory)):
            return rows
        require(self.in_memory, "Rows of a database are named by their table.")
        with self.session.transaction():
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

    def source(self, options: RowOptions, reading: Reading, target: str | None = None) -> Source:
        session, name = self.session, options.table or self.default
        require(name or options.query, "Name the rows with --table or --query.")
        reading = reading.of(options)
        with session.transaction():
            table, is_view = self.find(name) if name else (None, True)
            columns = self.views[table.name](reading) if table and table.name in self.views else []
            source = Source.of(session.dialect, options, None if options.query else table)
            if options.query or not columns:
                whole = Source.of(session.dialect, replace(options, where=None), source.table)
                twins = {column.as_typed for column in columns}
                columns = session.columns(whole.relation, source.table)
                columns = [column for column in columns if column.name not in twins]
            if options.query:
                views = [name.lower() for name, view in session.tables(()).items() if view]
                query = options.query.lower()  # a dot may lead to a view of another schema
                is_view = any(name in query for name in views) or bool(QUALIFIED.search(query))
            key = session.primary_key(table) if table and not (is_view or options.query) else []
        names = [column.name.lower() for column in columns]
        if len(set(names)) < len(names) and options.query:
            twice = next(name for name in names if names.count(name) > 1)
            raise Error(f"The query returns two columns called {twice!r}. Rename one with AS.")
        # A SQLite table with a key of its own may have no row ids.
        plain = not is_view and not options.query and not {"rowid", "ctid"} & set(names)
        plain = plain and not (key and session.dialect.stored_type)
        if table and table.name in self.paths and not options.query:
            source = replace(source, name=self.paths[table.name].name)
        source = replace(
            source,
            columns=tuple(columns),
            primary_key=tuple(
                filter(None, (match_name(k, [c.name for c in columns]) for k in key))
            ),
            indirect=is_view,
            has_row_ids=plain and bool(session.dialect.row_id),
            in_order=self.in_memory and not source.costly,
        )
        return source.vertical(target)


def with_spans_as_text(frame: Any) -> Any:
    """DuckDB has no type for pandas' periods, or for the intervals that `cut` makes."""
    for name, own in frame.dtypes.items() if hasattr(frame, "iloc") else ():
        inner = own.categories.dtype if own.name == "category" else own
        if inner.name.startswith(("interval", "period")):
            frame = frame.copy(deep=False)
            frame[name] = frame[name].map(span_text, na_action="ignore")
    return frame


def typed_row(
    row: Mapping[str, Any], kinds: Mapping[str, Kind], options: RowOptions
) -> tuple[Session, Source]:
    """One row as a query, on an engine in this process."""
    session, columns, cells = embedded("duckdb", None), [], {}
    for name in {**row, **kinds}:
        kind, value = kinds.get(name, "text"), row.get(name)
        cells[name] = key = None if value == "" else key_of(value, kind, f"--row {name}")
        if key and kind == "timestamp":
            cells[name] = datetime.fromtimestamp(float(key), UTC).replace(tzinfo=None).isoformat()
        columns.append(Column(name, "number" if kind == "integer" and "." in f"{key}" else kind))
    source = Source(session.dialect, "the typed row", columns=tuple(columns), options=options)
    return session, replace(source, relation=source.render("rows/typed", row=cells))
