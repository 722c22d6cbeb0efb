"""Finds the rows that a command names, in a database, a data file or a frame."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbsql.data.columns import POSITION, Column, Table
from nbsql.engines.duckdb import DuckSession
from nbsql.errors import Error
from nbsql.files.options import FileOptions
from nbsql.options import RowOptions, SplitOptions, names_of, require
from nbsql.query.cell import Cell
from nbsql.query.dbt import refuse_references
from nbsql.query.source import Catalogued, Source
from nbsql.query.sql import finish
from nbsql.query.templates import render
from nbsql.sessions.session import Session
from nbsql.sources.attached import AttachedFile, AttachedFrame, data_path
from nbsql.sources.catalog import find_table, query_source, source_as_typed, table_source
from nbsql.sources.connect import engine_of, is_frame, is_url, not_rows, open_session
from nbsql.sources.kinds import as_wanted, settled, with_exact_label
from nbsql.sources.reading import Reading


class Reader:
    def __init__(self, source: Any, read_only: bool, file_options: FileOptions) -> None:
        self.file_options = file_options
        self.views: dict[str, AttachedFile | AttachedFrame] = {}
        self.default: str | None = None  # the view of SOURCE, if that is no database
        self.session: Session
        is_path = isinstance(source, str | os.PathLike) and not is_url(source)
        if is_frame(source) or (is_path and not engine_of(Path(source))):
            if is_frame(source):
                require(not file_options.null, "null= only applies to a data file, not a frame.")
            self.session = DuckSession(":memory:")
            self.default = self.attach(source)
        else:
            require(file_options == FileOptions(), "The file options only apply to a data file.")
            self.session = open_session(source, read_only)

    @property
    def in_memory(self) -> bool:
        return self.default is not None

    @property
    def files(self) -> list[AttachedFile]:
        return [each for each in self.views.values() if isinstance(each, AttachedFile)]

    def holds(self, path: Path) -> bool:
        """Whether writing `path` would change the rows of a data file that was opened."""
        return any(each.path.holds(path) for each in self.files)

    def named(self, rows: Any) -> str | None:
        """The table that `rows` means: a name, or beside a data file another file or a frame."""
        if rows is None or (isinstance(rows, str) and (rows in self.views or not self.in_memory)):
            return rows
        require(self.in_memory, "Rows of a database are named by their table.")
        return '"' + self.attach(rows).replace('"', '""') + '"'

    def attach(self, data: Any) -> str:
        """Make a view of a data file or a frame, and return its name."""
        session = self.session
        assert isinstance(session, DuckSession)
        require(is_frame(data) or isinstance(data, str | os.PathLike), not_rows(data))
        with session.transaction():
            if is_frame(data):
                name = self.free_name("data")
                self.views[name] = AttachedFrame(session, data, name)
            elif engine_of(Path(data)):
                raise Error(f"{data} is a database, where a data file is needed.")
            else:
                path = data_path(data)
                name = self.free_name(path.stem)
                self.views[name] = AttachedFile(session, path, name, self.file_options)
        return name

    def free_name(self, name: str) -> str:
        while name.lower() in map(str.lower, self.views):
            name += "_2"
        return name

    def source(
        self,
        options: RowOptions,
        reading: Reading,
        target: str | None = None,
        trusting: bool = False,
        split: SplitOptions = SplitOptions(),
    ) -> Source:
        """When `trusting`, a column whose first cells have few values keeps its guessed kind."""
        refuse_references(options)
        session, reading = self.session, reading.of(options)
        with session.transaction():
            source = self.described(options, reading)
            if options.long:
                source = settled(session, source, names_of(options.long), trusting=False)
            else:
                if reading.label is not None:
                    lenient = [*reading.lenient, *names_of(options.id), *names_of(split.group)]
                    source = settled(session, source, lenient, trusting)
                    source = with_exact_label(source, reading.label)
                source = as_wanted(session, source, reading.kinds)
        facts = replace(source.facts, in_order=self.in_memory and not source.costly)
        return replace(source, facts=facts).arranged(target, split)

    def described(self, options: RowOptions, reading: Reading) -> Source:
        name = options.table or self.default
        if name is None:
            require(options.query, "Name the rows with --table or --query.")
            return query_source(self.session, options)
        table = Table((name,)) if name in self.views else Table.parse(name)
        if table.schema or table.name not in self.views:
            is_metered = self.session.dialect.tuning.is_metered
            if is_metered and (source := source_as_typed(self.session, options, name)):
                return source
            found = find_table(self.session, name)
            table = found.table
            if table.name not in self.views:
                return table_source(self.session, options, found)

        view = self.views[table.name]
        columns = view.columns(reading, for_query=bool(options.query))
        if options.query:
            return query_source(self.session, options, columns)
        source = Source.of(self.session.dialect, options, table, tuple(columns))
        if isinstance(view, AttachedFile):
            return replace(source, name=view.path.name)
        return replace(source, facts=Catalogued(position=POSITION))

    def retype(self, source: Source, reading: Reading) -> None:
        """Read a data file as it was read for `source`, if it has been read otherwise since."""
        name = source.table.name if source.table else self.default
        if name in self.views:
            self.views[name].columns(reading.of(source.options), bool(source.options.query))

    def lining_up(
        self, source: Source, carried: list[Column] | None
    ) -> Callable[[Any], Any] | None:
        """For predictions of a pandas frame's rows: how to give them back with its index."""
        view = self.views.get(source.table.name) if source.table and source.facts.position else None
        if not isinstance(view, AttachedFrame) or view.frame.pandas is None or carried is None:
            return None

        def line_up(result: Any) -> Any:
            positions = self.positions(source) if source.options.where else None
            return view.frame.lined_up(result, positions, carried)

        return line_up

    def positions(self, source: Source) -> list[int]:
        """Where in their frame the rows are that meet --where."""
        cell = Cell.of(source.dialect, POSITION).value
        select = render(source.dialect, "checks/positions", rows=source.rows(), position=cell)
        with self.session.lock:
            self.retype(source, Reading())
            return [position for (position,) in self.session.rows(finish("Check", select))]
