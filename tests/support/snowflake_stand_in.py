"""Snowflake's real drivers, connected to fakesnow, which translates their SQL for DuckDB.

It is weak evidence: it takes DuckDB's functions, ignores the case of quoted names and rolls back
DDL. So the `snowflake` fixture also holds each statement to snowflake_manual.py.
"""

import contextlib
import io
import itertools
import json
import re
import socket
from pathlib import Path

import engines
import installs
import pytest
import snowflake_manual
import sqlalchemy as sa

PASSWORD = "sn0wy-Passw0rd"
# Only a profile can ask for plain HTTP.
PROFILE = """
[stand_in]
account = "stand_in"
host = "{host}"
port = {port}
protocol = "http"
user = "nbsql"
password = "{password}"
use_proxy_env = false
retry_max_attempts = 1

[stand_in.session_parameters]
CLIENT_TELEMETRY_ENABLED = false
CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED = false
"""
NUMBERS = itertools.count()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((installs.HOST, port)) == 0


@pytest.fixture(scope="session")
def snowflake_server():
    """Its port, and its log of statements."""
    with contextlib.ExitStack() as cleanup, pytest.MonkeyPatch.context() as patch:
        space, port = installs.Workspace("snowflake", cleanup), installs.free_port()
        profile = PROFILE.format(host=installs.HOST, port=port, password=PASSWORD)
        space.write("connections.toml", profile).chmod(0o600)
        patch.setenv("SNOWFLAKE_HOME", str(space.folder))
        # Or the driver would ask each cloud's metadata address where it is running.
        patch.setenv("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
        pytest.importorskip("snowflake.sqlalchemy")

        log, server = space.write("statements", ""), Path(__file__).with_name("snowflake_server.py")
        python = installs.fakesnow_python(space.run)
        space.serve([python, "-I", server, port, log], is_ready=lambda: listens(port))
        yield port, log


@pytest.fixture
def snowflake(snowflake_server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    engine = Snowflake(*snowflake_server, tmp_path)
    yield engine
    engine.close()
    assert snowflake_manual.unconfirmed(engine.all_received) == set()


class Snowflake(engines.Engine):
    """A new database. A plain lower-case name means its capitals, as it does unquoted."""

    def __init__(self, port, log, folder):
        self.name, self.folder, self.opened, self.mysql = "snowflake", folder, [], False
        self.client = [None]
        self.database = f"SCRATCH{next(NUMBERS)}"
        self.url = (
            f"snowflake://nbsql:{PASSWORD}@{installs.HOST}:{port}/{self.database}/PUBLIC"
            "?connection_name=stand_in"
        )
        self.alchemy = sa.create_engine(self.url, poolclass=sa.NullPool)
        self.own = self.alchemy.connect().execution_options(isolation_level="AUTOCOMMIT")
        self.log = log.open()
        self.log.read()
        self.all_received, self.asked = [], 0

    def close(self):
        self.release()
        self.received()
        self.log.close()
        self.own.close()

    def received(self):
        """The statements that the server has got since this was last asked, less those of `sql`."""
        self.all_received += map(json.loads, self.log.readlines())
        start, self.asked = self.asked, len(self.all_received)
        return self.all_received[start:]

    def sql(self, *statements):
        self.all_received += map(json.loads, self.log.readlines())
        try:
            return self.run(statements)
        finally:
            self.log.read()

    def run(self, statements):
        rows = []
        for statement in statements:
            result = self.own.exec_driver_sql(statement, execution_options={"no_parameters": True})
            rows = list(map(tuple, result)) if result.returns_rows else []
        return rows

    def run_statements(self, script):
        """Split as Snowflake's clients do. They end the session at an error, which rolls back."""
        from snowflake.connector.util_text import split_statements

        try:
            return self.run(text for text, _ in split_statements(io.StringIO(script)))
        except sa.exc.DBAPIError:
            self.sql("ROLLBACK")
            raise

    select = run_statements

    def quote(self, name):
        return super().quote(name.upper() if re.fullmatch(r"[a-z_][a-z0-9_]*", name) else name)

    def literal(self, value):
        if isinstance(value, str):
            return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'"
        return f"'{value!r}'::DOUBLE" if isinstance(value, float) else super().literal(value)

    def listing(self):
        return dict(
            self.sql(
                "SELECT table_name, REPLACE(table_type, 'BASE ', '') FROM information_schema.tables"
                " WHERE table_schema = 'PUBLIC'"
            )
        )
