"""Every other engine, through SQLAlchemy."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import sqlalchemy as sa

from nbsql.data.columns import Column, Form, Kind, Table
from nbsql.data.type_names import column_of
from nbsql.engines import Dialect, find_dialect
from nbsql.errors import DatabaseError, Error, UsageError, missing_extra
from nbsql.query.sql import Sql
from nbsql.query.templates import statement
from nbsql.sessions.session import JOINED, Ending, Row, Session

# What a bare scheme means here, and the extra that installs its driver.
DRIVERS = {
    "postgres": ("postgresql+psycopg", "postgresql"),
    "postgresql": ("postgresql+psycopg", "postgresql"),
    "mysql": ("mysql+pymysql", "mysql"),
    "mariadb": ("mariadb+pymysql", "mysql"),
    "hive": ("hive", "spark"),
    "spark": ("hive", "spark"),
    "trino": ("trino", "trino"),
    "mssql": ("mssql+pyodbc", "mssql"),
    "oracle": ("oracle+oracledb", "oracle"),
}
MYSQL_TYPES = {
    **dict.fromkeys((1, 2, 3, 8, 9, 13, 16), "integer"),
    **dict.fromkeys((0, 5, 246), "decimal"),
    **dict.fromkeys((7, 12), "timestamp"),
    **dict.fromkeys((6, 15, 247, 248, 249, 250, 251, 252, 253, 254), "text"),
    4: "float",
    10: "date",
    11: "time",
}


def create_engine(text: str | sa.URL) -> sa.Engine:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise UsageError("SOURCE is not a URL of the form driver://user@host/database.") from None
    if "@" in f"{url.host}{url.database}" and url.password:
        raise UsageError("The URL has more than one @. Write an @ in a password as %40.")
    default, extra = DRIVERS.get(url.get_backend_name(), (url.drivername, ""))
    url = url.set(drivername=url.drivername if "+" in url.drivername else default)
    try:
        return sa.create_engine(url, poolclass=sa.NullPool)
    except (ImportError, sa.exc.NoSuchModuleError) as failure:
        if extra and url.drivername == default:
            raise missing_extra(f"A {url.get_backend_name()} URL", extra) from None
        raise Error(f"Install the driver for {url.drivername} URLs ({failure}).") from None
    except (sa.exc.ArgumentError, ValueError, TypeError):
        raise UsageError(f"SOURCE is not a URL that {url.drivername} takes.") from None


class AlchemySession(Session):
    # Some drivers raise their transport's errors unwrapped, and those share no other base.
    failures = (Exception,)

    def __init__(self, source: sa.Engine | sa.Connection) -> None:
        super().__init__()
        self.url = source.engine.url
        self.owned = isinstance(source, sa.Engine)
        with self.translating("Connect"):
            self.connection = source.connect() if isinstance(source, sa.Engine) else source
        driver = self.connection.dialect
        self.name = "mariadb" if getattr(driver, "is_mariadb", False) else driver.name.split(".")[0]
        self.dialect = find_dialect(self.name) or self.standard_dialect()

    def standard_dialect(self) -> Dialect:
        driver, dialect = self.connection.dialect, Dialect()
        dialect.name = self.name
        dialect.longest_name = driver.max_identifier_length
        preparer = driver.identifier_preparer
        dialect.name_quotes = preparer.initial_quote + preparer.final_quote
        select_one = str(sa.select(sa.literal_column("1")).compile(dialect=driver))
        dialect.from_nothing = " ".join(select_one.split()).partition("1")[2]
        self.dialect = dialect
        try:
            (answers,) = self.own("standard_check")
        except DatabaseError as failure:
            raise Error(f"{self.name} lacks standard SQL that nbsql needs. {failure}") from None
        needs = "64-bit floats", "64-bit integers", "natural logarithms", "exact text", "literals"
        for need, answer in zip(needs, answers, strict=True):
            if not answer:
                raise Error(f"nbsql cannot be right on {self.name}: its check of {need} failed.")
        return dialect

    def execute(self, sql: str, stream: bool = False) -> Any:
        options = {"no_parameters": True, "stream_results": stream and self.owned}
        mysql = self.name in ("mysql", "mariadb")
        thread = getattr(self.connection.connection, "thread_id", None) if mysql else None
        running = thread and thread()
        try:
            return self.connection.exec_driver_sql(sql, execution_options=options)
        except KeyboardInterrupt:
            if running:  # this driver only hangs up, and the server would work on
                with suppress(sa.exc.DBAPIError), self.connection.engine.connect() as second:
                    second.exec_driver_sql(
                        statement(self.dialect, "", "db/kill", thread=running).sql
                    )
            raise

    def stream(self, sql: str) -> Callable[[int], Sequence[Row]]:
        return self.execute(sql, stream=True).fetchmany  # type: ignore[no-any-return]

    def describe(self, failure: Exception) -> str:
        if isinstance(failure, Error):
            raise failure
        cause = getattr(failure, "orig", None) or failure
        status = getattr(cause.args[0], "status", None) if cause.args else None
        message = str(
            getattr(status, "errorMessage", None) or getattr(cause, "message", None) or cause
        )
        hidden = [v for k, v in self.url.query.items() if re.search("pass|pwd|token|odbc", k, re.I)]
        for secret in filter(None, [self.url.password, *hidden]):
            message = re.sub(rf"(?<!\w){re.escape(str(secret))}(?!\w)", "***", message)
        return message

    def described(self, result: Any) -> Any:
        return result.cursor.description

    def columns(self, relation: Sql, table: Table | None) -> list[Column]:
        with self.transaction():
            described = self.description(relation)
            type_names = self.type_names(described, relation)
            columns = [
                self.within_reach(column_of(each[0], type_name))
                for each, type_name in zip(described, type_names, strict=True)
            ]
            for column in columns if not self.dialect.writes else ():
                if column.kind == "text" and self.own("blurred", relation=relation, column=column):
                    raise Error(
                        f"The collation of the column {column.name!r} ignores case or accents, and"
                        f" nbsql cannot switch that off on {self.name}. Recast it in a --query."
                    )
        return columns

    def within_reach(self, column: Column) -> Column:
        """The column as it can be read here, if the dialect cannot make a number of its form."""
        if column.form is None or getattr(self.dialect, f"{column.form}_number"):
            return column
        kinds: dict[Form, Kind] = {"time": "text", "duration": "other"}
        return Column(column.name, kinds.get(column.form, "number"))

    def type_names(self, described: list[Any], relation: Sql) -> list[str]:
        """Drivers report types as catalog numbers, protocol numbers, names or Python classes."""
        codes = [column[1] for column in described]
        if self.name == "postgresql":
            known: dict[int, str] = dict(self.own("postgresql_types", codes=sorted(set(codes))))
            names = [known[code] for code in codes]
        elif self.name in ("mysql", "mariadb"):
            names = [MYSQL_TYPES.get(code, "") for code in codes]
            (sets,) = self.own("mysql_charsets", relation=relation, names=[c[0] for c in described])
            binary = [(n, s) == ("text", "binary") for n, s in zip(names, sets, strict=True)]
            names = ["blob" if is_binary else n for n, is_binary in zip(names, binary, strict=True)]
        else:
            spelt = [
                getattr(code, "__name__", None) or getattr(code, "name", code) for code in codes
            ]
            names = [re.sub(r"^DB_TYPE_(BINARY_)?|_TYPE$", "", str(name)) for name in spelt]
        whole = [bool(column[4]) and column[5] == 0 for column in described]
        return [
            "integer" if is_whole and re.match("dec|num", name, re.I) else name
            for name, is_whole in zip(names, whole, strict=True)
        ]

    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        if self.dialect.name == "spark":  # its SQLAlchemy dialect lists the wrong column
            views = {row[1] for row in self.own("spark_tables", schema=schema, views=True)}
            listing = self.own("spark_tables", schema=schema, views=False)
            return {row[1]: row[1] in views for row in listing}
        if self.dialect.name == "postgresql":
            return dict(self.own("postgresql_tables", schema=schema))
        name = ".".join(schema) or None
        with self.transaction(), self.translating("Catalog"):
            inspector = sa.inspect(self.connection)
            found = dict.fromkeys(inspector.get_table_names(name), False)
            with suppress(NotImplementedError):
                found |= dict.fromkeys(inspector.get_view_names(name), True)
        stored = getattr(self.connection.dialect, "denormalize_name", str)
        folds = self.connection.dialect.requires_name_normalize
        return {str(stored(name) if folds else name): view for name, view in found.items()}

    def reads(self, relation: Sql, table: Table) -> bool:
        """Spark's plan names each table and view that it has resolved."""
        [(plan,)] = self.own("spark_plan", relation=relation)
        schema = re.escape(table.schema[-1]) if table.schema else "[^.]+"
        resolved = rf"SubqueryAlias \w+\.{schema}\.{re.escape(table.name)}$"
        return bool(re.search(resolved, plan.replace("`", ""), re.IGNORECASE | re.MULTILINE))

    def primary_key(self, table: Table) -> list[str]:
        if not self.dialect.transactions:
            return []
        with self.transaction(), self.translating("Catalog"):
            name, schema = table.name, ".".join(table.schema) or None
            if self.connection.dialect.requires_name_normalize:
                name = self.connection.dialect.normalize_name(name)
            try:
                key = sa.inspect(self.connection).get_pk_constraint(name, schema)
            except (NotImplementedError, sa.exc.NoSuchTableError, sa.exc.UnreflectableTableError):
                return []
        return list(key["constrained_columns"])

    def begin(self, write: bool) -> Ending:
        connection, dialect = self.connection, self.dialect
        if not dialect.transactions:
            return JOINED
        theirs = not self.owned and connection.in_transaction()
        if self.autocommits():
            outer = None if theirs else connection.begin()
            self.control("write")

            def end(action: str) -> None:
                self.control(action)
                if outer:
                    outer.commit()

            return partial(end, "commit"), partial(end, "rollback")
        if not theirs:
            transaction: sa.Transaction = connection.begin()
            self.control(f"{'write' if write else 'read'}_{dialect.name}")
        elif dialect.transactional_ddl:
            transaction = connection.begin_nested()
        elif write:
            raise Error(
                f"On {self.name}, creating a table would commit your open transaction."
                " Commit or roll it back first, or pass nbsql the Engine."
            )
        else:
            return JOINED
        return transaction.commit, transaction.rollback

    def autocommits(self) -> bool:
        try:
            driver_connection = self.connection.connection.dbapi_connection
            return self.connection.dialect.detect_autocommit_setting(driver_connection)  # type: ignore[arg-type]
        except NotImplementedError:
            return False

    def close(self) -> None:
        if self.owned:
            with suppress(Exception):  # a connection that broke has nothing left to close
                self.connection.close()
