"""A model that is kept in tables of a live database."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Self

from nbsql.data.columns import ExactName, Table, match_name
from nbsql.errors import Error, not_found
from nbsql.model.parameters import Parameters
from nbsql.model.spec import Spec
from nbsql.query.writing import WritingDialect
from nbsql.sessions.session import Session
from nbsql.storage import plans, table_format
from nbsql.storage.integrity import refuse_other_model
from nbsql.storage.tables import PARTS, ModelTables
from nbsql.train.staged_counts import StagedCounts

INFO_SUFFIX = "_info"


class TableStorage:
    def __init__(self, session: Session, name: Table) -> None:
        self.session = session
        self.tables = ModelTables.of(session.dialect, name)
        self.name = str(name)

    @classmethod
    def find(cls, session: Session, name: Table) -> Self:
        """The model that a name means if there is one, in any letter case or visible schema."""
        info = session.locate(ModelTables.of(session.dialect, name).parts["info"])
        return cls(session, info.renamed(model_name(info.name)) if info else name)

    def present(self) -> dict[str, Table]:
        known = list(self.session.tables(self.tables.name.schema))
        parts = self.tables.parts
        return {part: table for part, table in parts.items() if match_name(table.name, known)}

    def is_ours(self, part: str, table: Table) -> bool:
        columns = {name.lower() for name in self.session.column_names(table)}
        return columns - {"line"} == PARTS[part].keys()  # some engines need that as a key

    def own_tables(self) -> dict[str, Table]:
        present = self.present()
        for part, table in present.items():
            if not self.is_ours(part, table):
                raise Error(f"The table {table} was not made by nbsql. Choose another --model.")
        return present

    def heading(self) -> table_format.Heading | None:
        """None if there is no model, or only the empty tables of a failed first fit."""
        rows = self.session.rows(self.tables.read(whole=False))
        return table_format.heading_from_rows(rows, self.name) if rows else None

    def claim(self, spec: Spec, overwrite: bool) -> None:
        """Refuses, before any work, a place that this model may not take."""
        self.refuse_long_names()
        with self.session.transaction():
            has_model = "info" in self.own_tables()
            old = self.heading() if has_model and not overwrite else None
            if old:
                refuse_other_model(old.spec, spec, self.name)

    def refuse_long_names(self) -> None:
        for table in self.tables.written.values():
            self.session.dialect.identifier(table)

    def require_whole(self) -> None:
        with self.session.transaction():
            present = self.present()
            if len(present) == len(PARTS) and self.is_ours("info", present["info"]):
                return
            if "info" in present:
                raise Error(f"Some tables of the model {self.name} are gone. Fit it again.")
            raise self.absence()

    def absence(self) -> Error:
        return not_found("model", self.name, model_names(self.session, self.tables.name.schema))

    def load(self) -> Parameters:
        with self.session.transaction():
            self.require_whole()
            return self.read()

    def read(self) -> Parameters:
        rows = self.session.rows(self.tables.read())
        if not any(row[0] == table_format.INFO for row in rows):
            raise self.absence()
        return table_format.from_rows(rows, self.name)

    def save(
        self, parameters: Parameters, overwrite: bool, staged: StagedCounts | None = None
    ) -> None:
        transactions = self.session.dialect.transactions
        may_leave_tables = transactions.rows and not transactions.tables and not self.present()
        try:
            self.session.apply(plans.save(self.tables, parameters, overwrite, staged))
        except BaseException:
            with suppress(Error):
                if may_leave_tables and not self.heading():
                    self.session.apply(self.tables.drop())
            raise

    def change(self, changed: Callable[[Parameters], Parameters]) -> Parameters:
        """Read and rewrite under one lock, so that two updates at once both count."""
        self.require_whole()
        with self.session.transaction(write=True):
            self.session.run(*self.tables.lock())
            old = self.read()
            parameters = changed(old)
            self.rewrite(parameters, old)
        return parameters

    def rewrite(self, parameters: Parameters, old: Parameters) -> None:
        plan = plans.save(self.tables, parameters, overwrite=True)
        if plan.dialect.transactions.rows:
            plan = replace(plan, setup=())  # the tables are there, and DDL might commit
        self.session.apply(plan)

    def drop(self) -> None:
        if not self.own_tables():
            raise self.absence()
        self.session.apply(self.tables.drop())


def model_name(info: str) -> str:
    """From the name of its info table, whose suffix shows whether the engine has folded it."""
    stem = info[: -len(INFO_SUFFIX)]
    return ExactName(stem) if info.endswith(INFO_SUFFIX) else stem


def model_names(session: Session, schema: tuple[str, ...] = ()) -> list[str]:
    if not isinstance(session.dialect, WritingDialect):
        return []
    names = []
    with session.transaction():
        known = session.tables(schema)
        folded = {name.lower() for name in known}
        stems = [model_name(name) for name in known if name.lower().endswith(INFO_SUFFIX)]
        for stem in sorted(stems):
            if not all(f"{stem.lower()}_{part}" in folded for part in PARTS):
                continue
            storage = TableStorage(session, Table((*schema, stem)))
            if storage.is_ours("info", storage.tables.parts["info"]):
                names.append(storage.name)
    return names
