"""SQL Server's and Oracle's SQL gives DuckDB's answers, once it is transpiled to run there."""

import pytest
from pytest import approx
from samples import flat
from scripted_figures import script_figures
from transpiled import COLUMNS, READERS, Transpiled

import nbsql
from nbsql import emit

FIT = {"target": "y", "id": "id", "features": "city,dept,age,x", "bins": 4}
COSTS = {"cost": "c1:c2=5", "top": 2}


@pytest.fixture(params=READERS)
def vendor(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Transpiled(request.param)


def same(rows):
    return approx(flat(sorted(rows)), abs=1e-9)


def test_blind_scripts_fit_score_and_evaluate(vendor):
    db, blind = vendor.duckdb, {"dialect": vendor.dialect, "columns": COLUMNS, **FIT}
    model = db.fit("t", model="m.json", **FIT)
    db.fit("t", target="y", features="dept")  # DuckDB makes the tables
    vendor.run(emit.fit("t", **blind))
    assert db.model("nb_t").parameters.counts.freq == model.parameters.counts.freq

    script = emit.predict("t", model="nb_t", reasons=1, **blind)
    assert flat(sorted(vendor.run(script))) == same(model.predict("t", id="id", reasons=1))
    assert len(vendor.run(emit.explain("t", model="nb_t", **blind))) == 120 * 5
    live = db.evaluate("t", folds=3, **FIT, **COSTS)
    [figures] = vendor.run(emit.evaluate("t", folds=3, **blind, **COSTS))
    assert figures == approx(script_figures(live))


def test_scripts_with_the_weights_inside(vendor):
    model = vendor.duckdb.fit("t", model="m.json", **FIT)
    known, asked = {"dialect": vendor.dialect, "model": "m.json"}, {"id": "id", "reasons": 2}
    rows = vendor.run(emit.predict("t", **known, **asked, **COSTS))
    assert flat(sorted(rows)) == same(model.predict("t", **asked, **COSTS))
    [figures] = vendor.run(emit.evaluate("t", **known, **COSTS))
    assert figures == approx(script_figures(model.evaluate("t", **COSTS)))


def test_a_live_fit_and_its_drift(vendor):
    ours, theirs = (
        db.fit("t", model="m.json", method="tan", **FIT) for db in (vendor.duckdb, vendor.connect())
    )
    assert theirs.parameters.counts.freq == ours.parameters.counts.freq
    assert theirs.drift("t", where="id < 50").features == ours.drift("t", where="id < 50").features


def test_a_live_tuned_fit(vendor):
    options = {"target": "y", "id": "id", "features": "dept", "where": "y < 'c2'"}
    ours, theirs = (
        db.fit("t", model="m.json", method="tuned", **options)
        for db in (vendor.duckdb, vendor.connect())
    )
    assert flat(sorted(theirs.predict("t", id="id"))) == same(ours.predict("t", id="id"))


@pytest.fixture
def oracle(tmp_path, monkeypatch):
    """In a session whose decimal mark is a comma, with the numbers of t as text in `texts`."""
    monkeypatch.chdir(tmp_path)
    oracle = Transpiled("oracle", decimal_mark=",")
    oracle.connection.execute("CREATE TABLE texts AS SELECT id, x::TEXT AS x, y FROM t")
    oracle.duckdb.fit("t", target="y", features="x", model="m.json")
    return oracle


TEXTS = {"dialect": "oracle", "model": "m.json", "id": "id", "columns": "id:integer,x:text"}


def test_oracle_reads_a_point_whatever_the_sessions_decimal_mark(oracle):
    expected = same(oracle.duckdb.model("m.json").predict("t", id="id"))
    assert flat(sorted(oracle.run(emit.predict("texts", **TEXTS)))) == expected


@pytest.mark.parametrize("stray", ["soon", "1,5"])
def test_oracle_stops_at_a_stray_though_its_empty_text_is_null(oracle, stray):
    oracle.connection.execute("INSERT INTO texts VALUES (-1, 'n/a', 'c0'), (-2, ?, 'c0')", [stray])
    with pytest.raises(Exception, match="nbsql: "):
        oracle.run(emit.predict("texts", **TEXTS))
    assert len(oracle.run(emit.predict("texts", where="id <> -2", **TEXTS))) == 121


def test_oracle_leaves_out_only_the_labels_that_are_marks(oracle):
    oracle.connection.execute("UPDATE texts SET y = CASE id % 3 WHEN 2 THEN 'NA' ELSE y[2] END")
    options = {"target": "y", "features": "x", "categorical": "x", "model": "marks.json"}
    ours, theirs = (db.fit("texts", **options) for db in (oracle.duckdb, oracle.connect()))
    assert "NA" not in theirs.parameters.classes
    assert theirs.parameters.counts.freq == ours.parameters.counts.freq


def test_oracles_export_has_points_whatever_the_sessions_decimal_mark(oracle, tmp_path):
    model = oracle.duckdb.fit("t", **FIT)
    lines = oracle.run(emit.export(dialect="oracle", model="nb_t"))
    (tmp_path / "saved.txt").write_text("\n".join(line for (line,) in lines))
    assert nbsql.load("saved.txt").parameters == model.parameters
