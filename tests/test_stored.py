"""Models that format version 1 wrote must keep opening. Never regenerate tests/stored."""

import sqlite3
from pathlib import Path

import pytest
from pytest import approx

import nbsql

STORED = Path(__file__).parent / "stored"
ROW = {"color": "red", "size": "S", "x": 2.5, "z": 1.0, "note": "big big cat"}


@pytest.fixture
def db():
    connection = sqlite3.connect(":memory:")
    connection.executescript((STORED / "version1.sql").read_text())
    return nbsql.connect(connection)


@pytest.mark.parametrize("name", ["nb_t", STORED / "version1.json"])
def test_version_1_opens_whole(db, name):
    model = db.model(name)
    assert model.features == list(ROW)
    assert model.predict_one(ROW).probabilities["a"] == approx(0.790288206)
    assert len(list(model.predict("t"))) == 40
    assert model.knowledge == db.model("nb_t").knowledge


def test_todays_scripts_accept_version_1_tables(db):
    view = nbsql.emit.predict("plain", source=db, model="nb_plain", view="live")
    connection = db.session.connection
    connection.executescript(view + nbsql.emit.update("plain", source=db, model="nb_plain"))
    assert len(connection.execute("SELECT * FROM live").fetchall()) == 40
    assert sum(db.model("nb_plain").knowledge.class_rows.values()) == 80
