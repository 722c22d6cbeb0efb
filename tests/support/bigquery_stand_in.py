"""The `bigquery` fixture: a dataset on a stand-in, which nbsql reaches through Google's driver."""

import base64
import functools
import json
import threading
from datetime import date, datetime

import pytest

import nbsql

DATASET = "shop"
TYPES = {"text": "STRING", "number": "FLOAT64", "timestamp": "DATETIME"}


@functools.cache
def private_key():
    from cryptography.hazmat.primitives.asymmetric import rsa
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()


class StandIn:
    """Has the methods of engines.Engine. They reach the tables directly, and are not recorded."""

    name = "bigquery"
    mysql = False

    def __init__(self, folder, monkeypatch):
        from bigquery_api import Server
        from bigquery_project import PROJECT

        self.folder, self.project, self.opened = folder, PROJECT, []
        self.server = Server()
        self.service = self.server.service
        self.statements = self.service.statements  # those received, but for dry runs
        self.add_dataset(DATASET)
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

        # With an account and an address of ours, the driver looks for neither elsewhere.
        account = {
            "type": "service_account",
            "project_id": PROJECT,
            "client_email": "nobody@example.invalid",
            "private_key": private_key(),
            "token_uri": f"{self.server.address}/token",
        }
        self.key_file = folder / "account.json"
        self.key_file.write_text(json.dumps(account))
        self.key_text = base64.b64encode(self.key_file.read_bytes()).decode()
        monkeypatch.setenv("BIGQUERY_EMULATOR_HOST", self.server.address)
        monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(self.key_file))
        monkeypatch.setenv("NO_GCE_CHECK", "true")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        self.url = self.url_of(DATASET)

    def url_of(self, dataset):
        return f"bigquery://{self.project}/{dataset}?credentials_path={self.key_file}"

    def add_dataset(self, name, **settings):
        from bigquery_project import Dataset

        self.service.project.datasets[name] = Dataset(**settings)

    def connect(self, source=None):
        self.opened.append(nbsql.connect(source or self.url))
        return self.opened[-1]

    def close(self):
        for each in self.opened:
            each.close()
        self.server.shutdown()
        self.server.server_close()

    def sql(self, *scripts):
        """Runs these, and returns the rows of the last."""
        from bigquery_api import schema
        from bigquery_project import Context
        from bigquery_values import record
        from google.cloud.bigquery._helpers import _rows_from_json

        for script in scripts:
            result = self.service.project.run(script, Context(DATASET))
        rows = _rows_from_json(map(record, result.rows), schema(result)["fields"])
        return [tuple(row) for row in rows]

    select = sql

    def run_script(self, script):
        """As one job, which is how `bq query` sends it. Returns success and the complaint."""
        from googlesql import RefusalError

        try:
            self.sql(script)
        except RefusalError as refusal:
            return False, str(refusal)
        return True, ""

    def quote(self, name):
        return f"`{name}`"

    def literal(self, value):
        if isinstance(value, str):
            return "'" + "".join(f"\\U{ord(character):08x}" for character in value) + "'"
        if isinstance(value, date):
            return f"{'DATETIME' if isinstance(value, datetime) else 'DATE'} '{value}'"
        if isinstance(value, float):
            return f"CAST('{value}' AS FLOAT64)"
        return "NULL" if value is None else str(value)

    def table(self, name, columns, rows):
        """`columns` maps names to kinds or native types; a string of names makes them all text."""
        if isinstance(columns, str):
            columns = dict.fromkeys(columns.split(), "text")
        declared = ", ".join(f"{self.quote(c)} {TYPES.get(t, t)}" for c, t in columns.items())
        self.sql(f"CREATE TABLE {self.quote(name)} ({declared})")
        self.insert(name, rows)
        return name

    def insert(self, name, rows):
        if values := ", ".join(f"({', '.join(map(self.literal, row))})" for row in rows):
            self.sql(f"INSERT INTO {self.quote(name)} VALUES {values}")

    def tables(self, dataset=DATASET):
        return sorted(name for place, name in self.service.project.tables if place == dataset)


@pytest.fixture
def bigquery(tmp_path, monkeypatch):
    pytest.importorskip("sqlalchemy_bigquery")
    pytest.importorskip("zetasql")
    monkeypatch.chdir(tmp_path)
    stand_in = StandIn(tmp_path, monkeypatch)
    yield stand_in
    stand_in.close()
