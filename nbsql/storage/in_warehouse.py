"""A model in the tables of an engine where each statement takes a second."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import override

from nbsql.data.columns import Table
from nbsql.errors import DatabaseError, Error
from nbsql.model.parameters import Parameters
from nbsql.model.spec import Spec
from nbsql.sessions.session import Session
from nbsql.sessions.streams import Row
from nbsql.storage import few_statements, table_format
from nbsql.storage.in_tables import TableStorage
from nbsql.storage.integrity import refuse_other_model
from nbsql.train.staged_counts import StagedCounts


@dataclass(frozen=True)
class Claim:
    """What was in a model's place when its fit began."""

    is_free: bool = False
    is_whole: bool = False  # all five tables are there
    old: Parameters | None = None  # their model, where it may have to be put back


class WarehouseStorage(TableStorage):
    """A refit is the usual case, so it tries the old model before it asks the catalog."""

    claimed = Claim()

    @property
    def overwrites_in_place(self) -> bool:
        """With no transaction to bring the old model back."""
        dialect = self.tables.dialect
        return not (dialect.transactions.rows or dialect.can(dialect.exchange_tables))

    @override
    def claim(self, spec: Spec, overwrite: bool) -> None:
        self.refuse_long_names()
        here = replace(self.tables, name=self.session.where_created(self.tables.name))
        try:
            rows = self.session.rows(here.read(self.overwrites_in_place, probing=True))
        except DatabaseError:
            self.claim_by_catalog(spec, overwrite)
            return
        heading = [row for row in rows if row[0] == table_format.INFO]
        if heading and not overwrite:
            old = table_format.heading_from_rows(heading, self.name)
            refuse_other_model(old.spec, spec, self.name)
        self.claimed = Claim(is_whole=True, old=self.to_put_back(rows))

    def to_put_back(self, rows: list[Row]) -> Parameters | None:
        with suppress(Error):  # a damaged model may still be replaced
            if rows and self.overwrites_in_place:
                return table_format.from_rows(rows, self.name)
        return None

    def claim_by_catalog(self, spec: Spec, overwrite: bool) -> None:
        self.claimed = Claim(is_free=not self.present())
        if not self.claimed.is_free:  # the name is spelt otherwise, or the tables are no model's
            self.tables = self.find(self.session, self.tables.name).tables
            self.name = str(self.tables.name)
            super().claim(spec, overwrite)

    @override
    def save(
        self, parameters: Parameters, overwrite: bool, staged: StagedCounts | None = None
    ) -> None:
        claimed, self.claimed = self.claimed, Claim()
        if claimed.is_free:
            self.save_first(parameters)
        elif claimed.is_whole:
            self.rewrite(parameters, claimed.old)
        else:
            super().save(parameters, overwrite, staged)

    def save_first(self, parameters: Parameters) -> None:
        try:
            self.session.apply(few_statements.first_save(self.tables, parameters))
        except BaseException:
            with suppress(Error):
                if "info" not in self.own_tables():
                    self.session.apply(self.tables.drop())
            raise

    @override
    def rewrite(self, parameters: Parameters, old: Parameters | None) -> None:
        try:
            self.session.apply(few_statements.later_save(self.tables, parameters))
        except BaseException:
            with suppress(Error):
                if old and self.overwrites_in_place:
                    self.session.apply(few_statements.later_save(self.tables, old))
            raise


def existing_storage(session: Session, name: Table) -> TableStorage:
    kind = WarehouseStorage if session.dialect.tuning.is_metered else TableStorage
    return kind.find(session, name)


def place_for(session: Session, name: Table) -> TableStorage:
    """Where a model of this name is to be fitted. On a warehouse, `claim` does the finding."""
    if session.dialect.tuning.is_metered:
        return WarehouseStorage(session, name)
    return TableStorage.find(session, name)
