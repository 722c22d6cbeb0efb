"""The models that format version 1 wrote, with their answers. Never regenerate tests/stored."""

import json
import sqlite3
from pathlib import Path

import duckdb

STORED = Path(__file__).parent.parent / "stored"
VERSION_1 = STORED / "version1"
ANSWERS = json.loads((VERSION_1 / "answers.json").read_text())  # P(yes) for the ids 1 to 40
COUNTED = [name for name in ANSWERS["duckdb"] if name != "tuned"]


def restored(engine):
    """A connection with the rows, and the model tables as that engine held them."""
    script = "".join((VERSION_1 / f"{name}.sql").read_text() for name in ("rows", engine))
    if engine == "duckdb":
        return duckdb.connect().execute(script)
    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.executescript(script)
    return connection
