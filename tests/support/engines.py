"""A scratch database on each engine, set up and read without going through nbsql."""

import base64
import functools
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import date, datetime
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import duckdb
import sqlalchemy as sa

import nbsql

URLS = json.loads(os.environ.get("NBSQL_TEST_URLS", "{}"))
CLIENTS = json.loads(os.environ.get("NBSQL_TEST_CLIENTS", "{}"))
EMBEDDED = ["duckdb", "sqlite"]
SERVERS = ("postgresql", "mariadb", "mysql", "clickhouse")
CONFORMING = EMBEDDED + [name for name in SERVERS if name in URLS]
WRITING = CONFORMING + [name for name in ("spark", "trino") if name in URLS]
EVERY = WRITING + [name for name in ("firebird",) if name in URLS]

TEXT = {"spark": "STRING", "trino": "VARCHAR", "firebird": "VARCHAR(100)"}
FROM_HEX = {
    "duckdb": "DECODE(UNHEX('{}'))",
    "sqlite": "CAST(X'{}' AS TEXT)",
    "postgresql": "CONVERT_FROM('\\x{}', 'UTF8')",
    "mariadb": "_utf8mb4 X'{}'",
    "mysql": "_utf8mb4 X'{}'",
    "spark": "CAST(X'{}' AS STRING)",
    "trino": "FROM_UTF8(X'{}')",
    "firebird": "_utf8 X'{}'",
    "clickhouse": "unhex('{}')",
}


def scratch(name, folder):
    return (ClickHouse if name == "clickhouse" else Engine)(name, folder)


class Engine:
    def __init__(self, name, folder):
        self.name, self.folder, self.opened = name, folder, []
        self.mysql = name in ("mariadb", "mysql")
        self.database = f"scratch{os.getpid()}"
        if name in EMBEDDED:
            self.path = folder / f"scratch.{name}"
            self.url = f"{name}:///{self.path}"
            self.client = [shutil.which(name + "3" * (name == "sqlite"), path=tools()), "-bail"]
            self.client.append(str(self.path))
            self.path.write_bytes(empty_database(name))
            return
        url = sa.make_url(URLS[name])
        self.server = sa.create_engine(url, poolclass=sa.NullPool)
        if name == "firebird":
            self.url, self.alchemy = URLS[name], self.server
            return
        self.alchemy = self.server.execution_options(**self.outside_transactions)
        self.sql(f"CREATE {'SCHEMA' if name == 'trino' else 'DATABASE'} {self.database}")
        old = url.database.rpartition("/")[2]
        url = url.set(database=url.database.removesuffix(old) + self.database)
        self.url = url.render_as_string(hide_password=False)
        self.alchemy = sa.create_engine(url, poolclass=sa.NullPool)
        *command, last = CLIENTS.get(name, ["", ""])
        self.client = [*command, last.removesuffix(old) + self.database]

    @property
    def outside_transactions(self):
        return {"isolation_level": "AUTOCOMMIT"} if self.name == "postgresql" else {}

    def close(self):
        for each in self.opened:
            each.close()
        if self.name == "firebird":
            self.sql(*(f"DROP TABLE {self.quote(name)}" for name in self.tables()))
        elif self.name == "trino":
            self.sql(*(f"DROP {kind} {self.quote(name)}" for name, kind in self.listing().items()))
            self.sql(f"DROP SCHEMA {self.database}")
        elif self.name not in EMBEDDED:
            self.alchemy = self.server.execution_options(**self.outside_transactions)
            force = {"postgresql": "WITH (FORCE)", "spark": "CASCADE"}.get(self.name, "")
            self.sql(f"DROP DATABASE {self.database} {force}")

    def connect(self):
        self.opened.append(nbsql.connect(self.url))
        return self.opened[-1]

    def release(self):
        """Close our connections, since DuckDB lets only one process at a time write a file."""
        while self.opened:
            self.opened.pop().close()

    def sql(self, *statements):
        """Run and commit these, and return the rows of the last."""
        rows = []
        if self.name in EMBEDDED:
            module = duckdb if self.name == "duckdb" else sqlite3
            with closing(module.connect(str(self.path))) as connection:
                for statement in statements:
                    rows = connection.execute(statement).fetchall()
                connection.commit()
            return rows
        with self.alchemy.connect() as connection:
            for statement in statements:
                options = {"no_parameters": True}
                result = connection.exec_driver_sql(statement, execution_options=options)
                rows = list(map(tuple, result)) if result.returns_rows else []
            connection.commit()
        return rows

    def quote(self, name):
        mark = "`" if self.mysql or self.name == "spark" else '"'
        return mark + name.replace(mark, mark * 2) + mark

    def literal(self, value):
        if isinstance(value, str):
            plain = value.isascii() and (value.isalnum() or not value)
            return f"'{value}'" if plain else FROM_HEX[self.name].format(value.encode().hex())
        if isinstance(value, date):
            kind = "TIMESTAMP" if isinstance(value, datetime) else "DATE"
            return f"{kind * (self.name != 'sqlite')} '{value}'"
        if isinstance(value, float) and value - value != 0:
            can = self.name in ("duckdb", "postgresql")
            return f"CAST('{value}' AS DOUBLE PRECISION)" if can else "NULL"
        if isinstance(value, float):
            return f"{value:.17e}"
        return "NULL" if value is None else str(value).upper()

    def table(self, name, columns, rows):
        """`columns` maps names to kinds or native types; a string of names makes them all text."""
        if isinstance(columns, str):
            columns = dict.fromkeys(columns.split(), "text")
        types = {
            "text": TEXT.get(self.name, "TEXT"),
            "integer": "BIGINT",
            "number": "DOUBLE" if self.name == "spark" else "DOUBLE PRECISION",
            "timestamp": "DATETIME" if self.mysql else "TIMESTAMP",
        }
        declared = ", ".join(f"{self.quote(c)} {types.get(t, t)}" for c, t in columns.items())
        create = f"CREATE TABLE {self.quote(name)} ({declared})"
        if self.name in EMBEDDED:  # opening DuckDB takes longer than filling the table
            self.sql(create, *self.inserts(name, rows))
        else:
            self.sql(create)
            self.insert(name, rows)
        return name

    def insert(self, name, rows):
        rows = list(rows)
        if self.name == "trino" and len(rows) > 20:
            self.sql(self.insert_as_json(name, rows))
        else:
            self.sql(*self.inserts(name, rows))

    def inserts(self, name, rows):
        values = [f"({', '.join(map(self.literal, row))})" for row in rows]
        step = 1 if self.name == "firebird" else 2000
        return [
            f"INSERT INTO {self.quote(name)} VALUES {', '.join(values[start : start + step])}"
            for start in range(0, len(values), step)
        ]

    def insert_as_json(self, name, rows):
        """Trino takes seconds to plan a few hundred rows of VALUES."""
        texts = [[None if self.literal(x) == "NULL" else str(x) for x in row] for row in rows]
        packed = json.dumps(texts).replace("'", "''")
        columns = self.sql(f"DESCRIBE {self.quote(name)}")
        cells = ", ".join(f"CAST(r[{n}] AS {each[1]})" for n, each in enumerate(columns, 1))
        return (
            f"INSERT INTO {self.quote(name)} SELECT {cells}"
            f" FROM UNNEST(CAST(JSON_PARSE('{packed}') AS ARRAY(ARRAY(VARCHAR)))) u (r)"
        )

    def listing(self):
        if self.name == "sqlite":
            return dict(self.sql("SELECT name, type FROM sqlite_master WHERE type <> 'index'"))
        if self.name == "spark":
            return {row[1]: "TABLE" for row in self.sql("SHOW TABLES")}
        if self.name == "firebird":
            names = self.sql(
                "SELECT rdb$relation_name FROM rdb$relations WHERE rdb$system_flag = 0"
            )
            return {name.rstrip(): "TABLE" for (name,) in names}
        schema = {"duckdb": "main", "postgresql": "public"}.get(self.name, self.database)
        return dict(
            self.sql(
                "SELECT table_name, REPLACE(table_type, 'BASE ', '') FROM information_schema.tables"
                f" WHERE table_schema = '{schema}'"
            )
        )

    def tables(self):
        return sorted(self.listing())

    def lasting_tables(self):
        """Without the work tables that only a transaction could take back after a failure."""
        return [
            name for name in self.tables() if self.name != "clickhouse" or "_nbsql_" not in name
        ]

    def run_script(self, script, careless=False):
        """Through the engine's own client where there is one. Returns success and the output."""
        self.release()
        if not self.client[0]:
            try:
                self.run_statements(script)
            except (sa.exc.DBAPIError, sqlite3.Error) as failure:
                return False, str(failure)
            return True, ""
        stops = ("-bail", "-v", "ON_ERROR_STOP=1") if careless else ()
        command = [word for word in self.client if word not in stops]
        command += ["--force"] if careless and self.mysql else []
        done = subprocess.run(command, input=script.encode(), capture_output=True, check=False)
        return done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")

    def run_statements(self, script):
        if self.name != "sqlite":
            return self.sql(*filter(str.strip, script.split(";\n")))
        with closing(sqlite3.connect(self.path, isolation_level=None)) as connection:
            return connection.executescript(script)

    def select(self, script):
        """The rows of an emitted SELECT."""
        return self.sql(script.rstrip().removesuffix(";"))


CLICKHOUSE_TYPES = {
    "text": "String",
    "integer": "Int64",
    "number": "Float64",
    "boolean": "Bool",
    "date": "Date32",
    "timestamp": "DateTime64(6, 'UTC')",
}
CLICKHOUSE_WRITES = {"data_type_default_nullable": 1, "async_insert": 0, "mutations_sync": 1}


class Received(NamedTuple):
    sql: str
    rows_read: int  # from all tables, as ClickHouse counts them


class ClickHouse(Engine):
    """Behind clickhouse_server.py. A column may be NULL unless it says NOT NULL, as elsewhere."""

    def __init__(self, name, folder):
        self.name, self.folder, self.opened, self.mysql = name, folder, [], False
        self.client = ["POST /script"]
        self.address = sa.make_url(URLS[name])
        self.database = "default"
        self.sql(f"CREATE DATABASE scratch{os.getpid()}")
        self.database = f"scratch{os.getpid()}"
        self.url = self.url_of("default")
        self.alchemy = sa.create_engine(self.url, poolclass=sa.NullPool)
        self.received()

    def url_of(self, user):
        """For one of the server's PROFILES."""
        return str(self.address.set(username=user, database=self.database))

    def close(self):
        self.release()
        self.sql(f"DROP DATABASE {self.database} SYNC")

    def request(self, path, text=None, user="default"):
        """The status and the body of the server's answer."""
        login = {"Authorization": "Basic " + base64.b64encode(f"{user}:".encode()).decode()}
        with closing(HTTPConnection(self.address.host, self.address.port)) as connection:
            method, body = ("GET", None) if text is None else ("POST", text.encode())
            connection.request(method, f"{path}?database={self.database}", body, login)
            answer = connection.getresponse()
            return answer.status, answer.read()

    def received(self):
        """The statements that the server has got since this was last asked."""
        return [Received(**each) for each in json.loads(self.request("/log")[1])]

    def sql(self, *statements, user="default", settings=None):
        client = clickhouse_client(self.address.host, self.address.port, user)
        client.database = self.database
        results = []
        for statement in statements:
            is_write = not re.match(r"--|SELECT|WITH", statement)
            own = CLICKHOUSE_WRITES if is_write and settings is None else settings
            results.append(client.query(as_mutation(statement), settings=own))
        return list(map(tuple, results[-1].result_rows)) if results else []

    def quote(self, name):
        return super().quote(name).replace("\\", "\\\\")

    def literal(self, value):
        if isinstance(value, date):
            return f"'{value}'"
        is_not_finite = isinstance(value, float) and value - value != 0
        return str(value) if is_not_finite else super().literal(value)

    def table(self, name, columns, rows):
        if isinstance(columns, str):
            columns = dict.fromkeys(columns.split(), "text")
        declared = ", ".join(
            f"{self.quote(c)} {CLICKHOUSE_TYPES.get(t, t)}" for c, t in columns.items()
        )
        self.sql(f"CREATE TABLE {self.quote(name)} ({declared})")
        self.insert(name, rows)
        return name

    def listing(self):
        kind = "IF(engine = 'View', 'VIEW', 'TABLE')"
        return dict(
            self.sql(f"SELECT name, {kind} FROM system.tables WHERE database = currentDatabase()")
        )

    def select(self, script):
        """A long one follows a SET, which over HTTP must come with it as parameters."""
        before, _, select = script.rstrip().removesuffix(";").rpartition(";\n")
        return self.sql(select, settings=dict(re.findall(r"(max_\w+) = (\d+)", before)))

    def run_script(self, script, careless=False, user="default"):
        status, output = self.request("/script", script, user)
        return status == 200, output.decode(errors="replace")


def as_mutation(statement):
    """An UPDATE or a DELETE, as ClickHouse takes it for any table."""
    change = re.fullmatch(r"(UPDATE|DELETE)(?: FROM)? (\S+)(?: SET)?(.*)", statement, re.S)
    if not change:
        return statement
    verb, table, rest = change.groups()
    return f"ALTER TABLE {table} {verb}{rest}{'' if ' WHERE ' in rest else ' WHERE 1'}"


@functools.cache  # each new client reads all of the server's settings
def clickhouse_client(host, port, user):
    import clickhouse_connect

    return clickhouse_connect.get_client(host=host, port=port, username=user)


@functools.cache
def empty_database(name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"scratch.{name}")
        with closing((duckdb if name == "duckdb" else sqlite3).connect(str(path))) as connection:
            connection.execute("CREATE TABLE start (x INTEGER)")
            connection.execute("DROP TABLE start")
        return path.read_bytes()


def tools():
    return os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
