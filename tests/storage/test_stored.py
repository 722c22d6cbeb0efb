"""Models that format version 1 wrote must keep their answers. Never regenerate tests/stored."""

import sqlite3

import pytest
from pytest import approx
from stored_models import ANSWERS, COUNTED, STORED, VERSION_1, p_yes, restored

import nbsql

ROW = {"color": "red", "size": "S", "x": 2.5, "z": 1.0, "note": "big big cat"}
LONG = "id,attribute,val"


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
    assert model.parameters == db.model("nb_t").parameters


def test_todays_scripts_accept_version_1_tables(db):
    view = nbsql.emit.predict("plain", source=db, model="nb_plain", view="live")
    connection = db.session.connection
    connection.executescript(view + nbsql.emit.update("plain", source=db, model="nb_plain"))
    assert len(connection.execute("SELECT * FROM live").fetchall()) == 40
    assert sum(db.model("nb_plain").parameters.class_rows.values()) == 80


def rows_for(name):
    shape = {"table": "tall", "long": LONG} if name == "long" else {"table": "wide", "id": "id"}
    return {"where": "id <= 40", "probabilities": True, **shape}


@pytest.mark.parametrize("name", ANSWERS["duckdb"])
@pytest.mark.parametrize("engine", ANSWERS)
def test_tables_give_their_answers(engine, name):
    model = nbsql.connect(restored(engine)).model(name)
    assert p_yes(model.predict(**rows_for(name))) == approx(ANSWERS[engine][name], abs=1e-12)


@pytest.mark.parametrize("name", ANSWERS["duckdb"])
def test_files_give_their_answers(name):
    connection, expected = restored("duckdb"), approx(ANSWERS["duckdb"][name], abs=1e-12)
    model = nbsql.connect(connection).model(VERSION_1 / f"{name}.json")
    assert p_yes(model.predict(**rows_for(name))) == expected
    rows = connection.sql("FROM wide WHERE id <= 40 ORDER BY id").to_arrow_table().to_pylist()
    assert [model.predict_one(row).probabilities["yes"] for row in rows] == expected


@pytest.mark.parametrize("name", COUNTED)
def test_scripts_over_the_tables_give_their_answers_and_can_change_them(name):
    connection = restored("duckdb")
    rows = rows_for(name)
    options = {"source": nbsql.connect(connection), "model": name, **rows}
    predict = nbsql.emit.predict(**options)
    del options["probabilities"]
    connection.execute(nbsql.emit.update(**options))
    assert p_yes(connection.execute(predict).fetchall()) != approx(ANSWERS["duckdb"][name])
    connection.execute(nbsql.emit.forget(**options))
    assert p_yes(connection.execute(predict).fetchall()) == approx(ANSWERS["duckdb"][name])


def test_blind_scripts_split_words_as_the_stored_model_did():
    connection = restored("duckdb")
    options = {"dialect": "duckdb", "model": "words", "target": "y", "text": "note", "id": "id"}
    options["columns"] = "id:integer,color:text,note:text,y:text"
    predict = nbsql.emit.predict("wide", classes="no,yes", probabilities=True, **options)
    assert p_yes(connection.execute(predict).fetchall())[:40] == approx(ANSWERS["duckdb"]["words"])

    def counts():
        return nbsql.connect(connection).model("words").parameters.counts.freq

    doubled = {cell: 2 * freq for cell, freq in counts().items()}
    connection.execute(nbsql.emit.update("wide", **options))
    assert counts() == doubled
