"""A warehouse bills each reading of a table, and takes a second for each statement."""

import engines
import pytest
from metered import fit_that_fails_at, sent_by
from pytest import approx
from readings import readings
from samples import MIXED_COLUMNS, T, mixed

import nbsql

pytest_plugins = ["bigquery_stand_in", "snowflake_stand_in"]

LEARNING = {"target": "class", "id": "id"}
# BigQuery refuses one of the usual names.
COLUMNS = {name.split("'")[0]: kind for name, kind in MIXED_COLUMNS.items()}

RUNNING = [pytest.param("clickhouse", marks=pytest.mark.server)] * ("clickhouse" in engines.URLS)
STAND_INS = [
    pytest.param(name, marks=[pytest.mark.stand_in, pytest.mark.xdist_group(name)])
    for name in ("bigquery", "snowflake")
]


@pytest.fixture(params=RUNNING + STAND_INS)
def warehouse(request, tmp_path, monkeypatch):
    if request.param != "clickhouse":
        yield request.getfixturevalue(request.param)
        return
    monkeypatch.chdir(tmp_path)
    engine = engines.scratch(request.param, tmp_path)
    yield engine
    engine.close()


@pytest.mark.parametrize("rows", [{"table": "train"}, {"query": "SELECT * FROM train"}], ids=str)
def test_a_fit_takes_three_readings_and_twelve_statements(warehouse, rows):
    warehouse.table("train", COLUMNS, mixed(60))
    db = warehouse.connect()
    for _ in "first fit", "refit":
        sent = sent_by(warehouse, lambda: db.fit(**rows, model="m", **LEARNING))
        assert len(sent) <= 12
        assert readings(sent, "train", warehouse.name) == 3


def test_scoring_reads_once_beside_its_check(warehouse):
    warehouse.table("train", COLUMNS, mixed(60))
    model = warehouse.connect().fit("train", **LEARNING)
    for options in {}, {"into": "scores"}, {"into": "scores", "replace": True}, {"reasons": 2}:
        sent = sent_by(warehouse, lambda: list(model.predict("train", id="id", **options) or ()))  # noqa: B023
        checks = [each for each in sent if "FirstRows" in each]
        others = [each for each in sent if each not in checks]
        assert readings(checks, "train", warehouse.name) == 1
        assert readings(others, "train", warehouse.name) == 1


@pytest.mark.parametrize("dialect", ["clickhouse", "bigquery", "snowflake", "databricks"])
def test_blind_scripts_read_no_more_than_they_must(dialect):
    blind = {"dialect": dialect, "columns": COLUMNS, "model": "m", **LEARNING}
    assert readings([nbsql.emit.fit("train", **blind)], "train", dialect) == 2
    # One of these checks that the id is unique.
    assert readings([nbsql.emit.predict("train", **blind)], "train", dialect) == 2


def test_the_counter_of_readings_follows_stages():
    twice = "WITH a AS (SELECT * FROM t), b AS (SELECT * FROM a JOIN a x USING (k)) SELECT * FROM b"
    assert readings([twice], "t", "duckdb") == 2
    assert readings(["WITH a AS (SELECT * FROM t) SELECT 1"], "t", "duckdb") == 0
    assert readings(["SELECT * FROM t WHERE 1 = 0"], "t", "duckdb") == 0


def test_a_failed_fit_leaves_what_was_there(warehouse):
    warehouse.table("t", "color size y", T)
    db = warehouse.connect()
    for number in 0, 2, 4:
        assert fit_that_fails_at(number, db, target="y")
        assert [name.lower() for name in warehouse.tables()] == ["t"]

    db.fit("t", target="y").predict("t", view="live")
    tables, scores = warehouse.tables(), sorted(warehouse.sql("SELECT probability FROM live"))
    warehouse.insert("t", [T[0]] * 3)
    for number in 0, 2, 4:
        assert fit_that_fails_at(number, db, target="y")
        assert warehouse.tables() == tables
        assert sum(db.model().parameters.class_rows.values()) == len(T)
    now = warehouse.sql("SELECT probability FROM live")
    assert all(any(old == approx(new) for new in now) for old in scores)
    assert not fit_that_fails_at(99, db, target="y")
    assert sum(db.model().parameters.class_rows.values()) == len(T) + 3


def test_a_fit_takes_no_table_that_is_not_its_own(warehouse):
    warehouse.table("t", "color size y", T)
    warehouse.table("mine_priors", "note", [("keep",)])
    db = warehouse.connect()
    with pytest.raises(nbsql.Error, match="was not made by nbsql"):
        db.fit("t", target="y", model="mine", replace=True)
    assert warehouse.sql("SELECT * FROM mine_priors") == [("keep",)]

    db.fit("t", target="y", model="m")
    with pytest.raises(nbsql.Error, match="is a model of"):
        db.fit("t", target="size", model="m")
    warehouse.sql("DROP TABLE m_weights")
    db.fit("T", target="y", model="M", replace=True)
    assert [name.lower() for name in db.models()] == ["m"]
