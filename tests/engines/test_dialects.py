"""An engine is one file, whose overrides are checked and whose limits are kept."""

import sqlite3
from dataclasses import replace

import pytest
from conftest import only_on
from pytest import approx
from samples import KEYED_T, T, keyed

import nbsql
from nbsql import emit, engines
from nbsql.engines.duckdb import DuckDB
from nbsql.query.facts import Limits

NEW_ENGINE = """
from nbsql.query.facts import Client, Types
from nbsql.query.sql import sql
from nbsql.query.writing import WritingDialect
from nbsql.sessions.engine import Engine

class Example(WritingDialect):
    name = "example"
    types = Types(double="REAL")
    client = Client(command="example-cli SCRIPT")

    def raise_error(self, message, varying):
        return sql("JSON_EXTRACT('0', {} || SUBSTR({}, 1, 0))", message, varying)

    def least(self, items):
        return sql("MIN({}, {}, {})", *items)

    constants_style = "unions"

ENGINE = Engine(dialect=Example(), aliases=("ex",))
"""


def test_one_new_file_makes_an_engine(tmp_path, monkeypatch):
    (tmp_path / "example.py").write_text(NEW_ENGINE)
    monkeypatch.setattr(engines, "__path__", [*engines.__path__, str(tmp_path)])
    script = emit.fit("t", dialect="ex", columns=KEYED_T, target="y", id="id", smoothing="laplace")
    assert "example-cli SCRIPT" in script

    connection = sqlite3.connect(":memory:", isolation_level=None)
    connection.execute("CREATE TABLE t (id INT, color TEXT, size TEXT, y TEXT)")
    connection.executemany("INSERT INTO t VALUES (?, ?, ?, ?)", keyed(T))
    connection.executescript(script)
    prediction = nbsql.connect(connection).model().predict_one({"color": "red", "size": "S"})
    assert prediction.probability == approx(216 / 241)


def test_a_misspelt_override_is_refused():
    with pytest.raises(TypeError, match=r"Wrong\.to_txt overrides nothing"):
        type("Wrong", (DuckDB,), {"to_txt": lambda self, x: x})
    with pytest.raises(TypeError, match="name_byts"):
        Limits(name_byts=30)


def with_limits(db, monkeypatch, **limits):
    dialect = db.session.dialect
    monkeypatch.setattr(dialect, "limits", replace(dialect.limits, **limits))


@only_on("duckdb", "mariadb", "mysql")
@pytest.mark.parametrize(("column", "place"), [("color", 0), ("y", 2)])
def test_a_category_too_long_to_compare_is_refused(engine, monkeypatch, column, place):
    def row(length):
        cells = list(T[0])
        cells[place] = "x" * length
        return cells

    engine.table("t", "color size y", [*T, row(254)])
    engine.table("more", "color size y", [row(255)])
    db = engine.connect()
    if not engine.mysql:
        with_limits(db, monkeypatch, category_length=255)
    before = db.fit("t", target="y").parameters
    refusal = f"'{column}' has a value of 255 characters or more"
    with pytest.raises(nbsql.Error, match=refusal):
        db.update("more")
    engine.insert("t", [row(255)])
    with pytest.raises(nbsql.Error, match=refusal):
        db.fit("t", target="y")
    assert db.model().parameters == before


def test_a_statement_too_long_for_the_engine_is_refused_or_read_from_tables(embedded, monkeypatch):
    embedded.table("t", "code y", [(f"code {n % 400}", "ab"[n % 400 < 100]) for n in range(2000)])
    db = embedded.connect()
    in_tables, in_file = db.fit("t", target="y"), db.fit("t", target="y", model="m.json")
    in_file.predict_one({})  # its weights come from an engine in this process, so have them first
    with_limits(db, monkeypatch, statement_length=5000)
    with pytest.raises(nbsql.Error, match=r"Fit statement is longer than the 5,000 characters"):
        list(in_file.predict("t"))
    assert all(row.predicted == row.y for row in in_tables.predict("t"))


@only_on("duckdb")
@pytest.mark.parametrize("type", ["UTINYINT", "HUGEINT", "UHUGEINT", "BIGNUM", "DECIMAL(38, 2)"])
def test_any_numeric_type_is_compared_with_the_edges_as_a_double(engine, type):
    engine.table("t", {"x": type, "y": "text"}, [(1, "a"), (2, "a"), (3, "b"), (4, "b")])
    model = engine.connect().fit("t", target="y", edges="x=2.6")
    assert model.parameters.counts.of("x") == {("1", "-"): {"a": 2}, ("2", "-"): {"b": 2}}
    assert [row.predicted for row in sorted(model.predict("t"))] == ["a", "a", "b", "b"]
