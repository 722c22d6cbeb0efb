"""The models and SQL that earlier code wrote, with their answers. Never regenerate tests/stored."""

import json
import sqlite3
from pathlib import Path

import duckdb

STORED = Path(__file__).parent.parent / "stored"
VERSION_1 = STORED / "version1"
VERSION_2 = STORED / "version2"
RELEASE = STORED / "release_0.1.0"
ANSWERS = json.loads((VERSION_1 / "answers.json").read_text())  # P(yes) for the ids 1 to 40
COUNTED = [name for name in ANSWERS["duckdb"] if name != "tuned"]
ANSWERS_2 = json.loads((VERSION_2 / "answers.json").read_text())  # the same, on either engine
FIRST_ROWS = {"table": "wide", "id": "id", "where": "id <= 40", "probabilities": True}


def restored(engine, version=VERSION_1):
    """A connection with the rows, and the model tables as that engine held them."""
    script = (VERSION_1 / "rows.sql").read_text() + (version / f"{engine}.sql").read_text()
    if engine == "duckdb":
        connection = duckdb.connect()
    else:
        connection = sqlite3.connect(":memory:", isolation_level=None)
    run(connection, script)
    return connection


def run(connection, script):
    if isinstance(connection, sqlite3.Connection):
        connection.executescript(script)
    else:
        connection.execute(script)


def p_yes(rows):
    return [row[-1] for row in sorted(rows)]
