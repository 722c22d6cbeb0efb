"""An engine on a server, through SQLAlchemy, which is only imported once there is a connection."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, override

from nbsql.data.columns import Column, ExactName, Form, Kind, Table
from nbsql.data.type_names import column_of
from nbsql.errors import Error
from nbsql.query.dialect import Dialect
from nbsql.query.sql import Sql
from nbsql.sessions.session import JOINED, Described, Ending, Session
from nbsql.sessions.streams import Row

if TYPE_CHECKING:
    import sqlalchemy as sa

# What a column is to an engine that cannot make a number of its form.
PLAIN_KINDS: dict[Form, Kind] = {"time": "text", "duration": "other"}
DECIMAL_TYPE = re.compile(r"dec|(big)?num|fixed$", re.IGNORECASE)
# The groups of type codes that every driver has, by PEP 249, each with a name of its kind.
TYPE_GROUPS = {"STRING": "text", "NUMBER": "number", "DATETIME": "timestamp"}


def complaint_of(failure: Exception, url: sa.URL) -> str:
    """What the driver says, less any secret of the URL."""
    cause = getattr(failure, "orig", None) or failure
    status = getattr(cause.args[0], "status", None) if cause.args else None
    message = str(getattr(status, "errorMessage", None) or getattr(cause, "message", None) or cause)
    secrets = [url.password] if url.password else []
    for name, value in url.query.items():
        if value and re.search("pass|pwd|token|secret|key|odbc|base64", name, re.IGNORECASE):
            secrets.append(str(value))
    for secret in secrets:
        message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
    return message


class AlchemySession(Session):
    # Some drivers raise their transport's errors unwrapped, and those share no other base.
    failures = (Exception,)

    def __init__(self, connection: sa.Connection, owned: bool, dialect: Dialect) -> None:
        super().__init__()
        self.connection = connection
        self.owned = owned
        self.dialect = dialect
        self.transactions = dialect.transactions

    @override
    def execute(self, sql: str, stream: bool = False) -> Any:
        options = {"no_parameters": True, "stream_results": stream and self.owned}
        return self.connection.exec_driver_sql(str(sql), execution_options=options)

    @override
    def stream(self, sql: str) -> Callable[[int], Sequence[Row]]:
        return self.execute(sql, stream=True).fetchmany  # type: ignore[no-any-return]

    @override
    def complaint(self, failure: Exception) -> str:
        if isinstance(failure, Error):
            raise failure
        return complaint_of(failure, self.connection.engine.url)

    @override
    def cursor_of(self, result: Any) -> Any:
        return result.cursor

    @override
    def columns(self, relation: Sql, table: Table | None) -> list[Column]:
        with self.transaction():
            described = self.description(relation)
            type_names = self.type_names(described, relation)
        columns = []
        for each, type_name in zip(described, type_names, strict=True):
            is_whole = each.precision and each.scale == 0 and DECIMAL_TYPE.match(type_name)
            column = column_of(ExactName(each.name), "integer" if is_whole else type_name)
            if column.form and not self.dialect.can(self.dialect.number_spelling(column.form)):
                column = Column(column.name, PLAIN_KINDS.get(column.form, "number"))
            columns.append(column)
        return columns

    def type_names(self, described: Sequence[Described], relation: Sql) -> list[str]:
        return [self.type_name(column.type) for column in described]

    def type_name(self, code: Any) -> str:
        """Most drivers report a type as its name, or as a Python class. Some give a number."""
        if type(code) is int:
            driver = self.connection.dialect.loaded_dbapi
            groups = [group for group in TYPE_GROUPS if getattr(driver, group, None) == code]
            return TYPE_GROUPS[groups[0]] if groups else ""
        name = getattr(code, "__name__", None) or getattr(code, "name", code)
        return re.sub(r"^DB_TYPE_(BINARY_)?|_TYPE$", "", str(name))

    @override
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        from sqlalchemy import inspect

        schema_name = self.for_inspector(schema)
        with self.transaction(), self.translating("Catalog"):
            inspector = inspect(self.connection)
            found = dict.fromkeys(inspector.get_table_names(schema_name), False)
            with suppress(NotImplementedError):
                found |= dict.fromkeys(inspector.get_view_names(schema_name), True)
        driver = self.connection.dialect
        if driver.requires_name_normalize:
            found = {driver.denormalize_name(name): is_view for name, is_view in found.items()}
        return {ExactName(name): is_view for name, is_view in found.items()}

    def for_inspector(self, parts: Sequence[str]) -> str | None:
        """SQLAlchemy takes a lower-case name for its capitals, unless it is marked as quoted."""
        driver, name = self.connection.dialect, ".".join(parts)
        if driver.requires_name_normalize and parts and isinstance(parts[-1], ExactName):
            return driver.normalize_name(name)
        return name or None

    @override
    def primary_key(self, table: Table) -> list[str]:
        from sqlalchemy import exc, inspect

        if not self.transactions.rows:
            return []
        name, schema = self.for_inspector([table.name]), self.for_inspector(table.schema)
        assert name
        with self.transaction(), self.translating("Catalog"):
            inspector = inspect(self.connection)
            try:
                key = inspector.get_pk_constraint(name, schema)
            except NotImplementedError, exc.NoSuchTableError, exc.UnreflectableTableError:
                return []
        return list(key["constrained_columns"])

    def settings(self, write: bool) -> Sequence[str]:
        """The statements that open a transaction of our own, and last as long as it does."""
        return ()

    @override
    def begin(self, write: bool) -> Ending:
        connection = self.connection
        if not self.transactions.rows:
            return JOINED
        is_theirs = not self.owned and connection.in_transaction()
        if self.autocommits():
            return self.begin_by_statement(is_theirs)
        if not is_theirs:
            transaction: sa.Transaction = connection.begin()
            try:
                self.control(*self.settings(write))
            except BaseException:
                transaction.rollback()  # or the next one could not begin
                raise
        elif self.transactions.tables:
            transaction = connection.begin_nested()
        elif write:
            raise Error(
                f"On {self.dialect.name}, creating a table would commit your open transaction."
                " Commit or roll it back first, or pass nbsql the Engine."
            )
        else:
            return JOINED
        return Ending(transaction.commit, transaction.rollback)

    def begin_by_statement(self, is_theirs: bool) -> Ending:
        outer = None if is_theirs else self.connection.begin()
        if self.transactions.begin:
            self.control(self.transactions.begin)

        def end(statement: str) -> None:
            self.control(statement)
            if outer:
                outer.commit()

        return Ending(partial(end, "COMMIT"), partial(end, "ROLLBACK"))

    def autocommits(self) -> bool:
        driver_connection: Any = self.connection.connection.dbapi_connection
        try:
            return self.connection.dialect.detect_autocommit_setting(driver_connection)
        except NotImplementedError:
            return False

    @override
    def close(self) -> None:
        if self.owned:
            with suppress(Exception):  # a connection that broke has nothing left to close
                self.connection.close()
