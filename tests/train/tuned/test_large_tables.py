"""A table with more rows than tuned learns from, which draws some of the common class."""

import time
from contextlib import contextmanager

import duckdb
import pytest
from conftest import only_on
from pytest import approx
from tuning import TUNED, all_chances, chance_of

import nbsql
from nbsql.api.fitting import surveyed
from nbsql.options import ModelOptions, RowOptions
from nbsql.query.sql import sql
from nbsql.train.methods.tuned.draw import Census


def test_probabilities_are_those_of_all_the_rows():
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE t AS SELECT 'a' || i % 2 AS a,"
        " (i // 2 % CASE i % 2 WHEN 0 THEN 2000 ELSE 200 END = 0)::INT AS y"
        " FROM range(800000) r (i)"
    )
    model = nbsql.connect(connection).fit("t", **TUNED)
    assert [chance_of(model, a=a) for a in ("a0", "a1")] == approx([1 / 2000, 1 / 200], rel=0.1)
    assert model.parameters.class_rows == {"0": 797_800, "1": 2200}


COLUMNS = {"id": "integer", "a": "text", "n": "integer", "y": "text"}
ROWS = [
    (n, "uvw"[n % 3], 1 + n % 4, "rare" if n % 75 == 0 or n % 300 == 1 else "common")
    for n in range(3000)
]


@pytest.mark.parametrize("weight", [None, "n"])
@pytest.mark.parametrize("rows", [{"table": "t"}, {"query": "SELECT a, n, y FROM t"}])
def test_a_rare_class_is_all_kept(engine, rows, weight):
    engine.table("t", COLUMNS, ROWS)
    db = engine.connect()
    options = ModelOptions(**TUNED, features="a", weight=weight)
    with db.session.transaction():
        training = surveyed(db.reader, RowOptions(**rows), options)
        draw = Census.of(training, training.rows()).draw(600)
        drawn = draw.of(training, training.rows())
        select = sql("SELECT nbsql_class, {} FROM Drawn GROUP BY nbsql_class", drawn.row_count)
        found = dict(db.session.rows(drawn.statement("Test", select)))

    def size(label):
        return sum(n if weight else 1 for _, _, n, y in ROWS if y == label)

    assert found["rare"] == size("rare")
    assert found["common"] == approx(draw.share("common") * size("common"), rel=0.05)
    assert 500 < sum(found.values()) < 700


@only_on("duckdb", "sqlite", "postgresql", "mariadb", "mysql")
@pytest.mark.parametrize("weight", [None, "n"])
def test_drawn_rows_give_the_same_model_staged_or_not(engine, monkeypatch, weight):
    monkeypatch.setattr("nbsql.train.methods.tuned.learner.rows_worth_drawing", lambda *_: 600)
    engine.table("t", COLUMNS, ROWS)
    db, options = engine.connect(), {"id": "id", "features": "a", "weight": weight, **TUNED}
    model = db.fit("t", model="m.json", **options)
    assert all_chances(db.fit("t", **options)) == approx(all_chances(model), abs=1e-9)
    own = [(n if weight else 1, y) for _, a, n, y in ROWS if a == "u"]
    share = sum(n for n, y in own if y == "rare") / sum(n for n, _ in own)
    assert chance_of(model, "rare", a="u") == approx(share, rel=0.25)


@only_on("mariadb", "mysql")
def test_a_pass_does_not_compare_each_row_with_every_value(engine):
    rows = [(f"c{n % 5000}", n % 2) for n in range(15_000)]
    engine.table("t", {"code": "text", "y": "integer"}, rows)
    db = engine.connect()

    @contextmanager
    def time_one_pass(_session, statement):
        start = time.monotonic()
        yield
        if statement.stage == "Tuning, pass 1":
            assert time.monotonic() - start < 15  # about 1 s with an index, and 50 without
            raise KeyboardInterrupt

    db.session.watchers.append(time_one_pass)
    with pytest.raises(KeyboardInterrupt):
        db.fit("t", **TUNED)
