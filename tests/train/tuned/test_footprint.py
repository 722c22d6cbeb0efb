"""What a tuned fit needs of the database, and what it leaves there."""

import os
import re
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import duckdb
import pytest
import sqlalchemy as sa
from conftest import only_on
from pytest import approx
from samples import PAIRED, paired
from tuning import TUNED, all_chances, drawn, has_staged, recorded

import nbsql
from nbsql.query.sql import Statement

STAGING = ("duckdb", "sqlite", "postgresql")
TEMPORARY = {
    "duckdb": "SELECT table_name FROM information_schema.tables WHERE table_catalog = 'temp'",
    "sqlite": "SELECT name FROM temp.sqlite_master",
    "postgresql": "SELECT relname FROM pg_class WHERE relnamespace = pg_my_temp_schema()",
}
OPTIONS = {"id": "id", **TUNED}


@pytest.fixture
def db(engine):
    engine.table("t", PAIRED, paired(200))
    return engine.connect()


def leftovers(engine, db):
    return db.session.rows(Statement("Test", TEMPORARY[engine.name]))


def after(stage, action):
    @contextmanager
    def watch(session, statement):
        yield
        if statement.stage == stage:
            action(session)

    return watch


def press_ctrl_c(_session):
    raise KeyboardInterrupt


def fail(session):
    session.rows(Statement("Test", "SELECT * FROM absent"))


@only_on(*STAGING)
@pytest.mark.parametrize("verb", ["fit", "evaluate"])
def test_nothing_is_left_after_success(engine, db, verb):
    statements = recorded(db)
    getattr(db, verb)("t", **OPTIONS)
    assert has_staged(statements)
    assert leftovers(engine, db) == []


@only_on(*STAGING)
@pytest.mark.parametrize("stage", ["Tuning, Coded", "Tuning, pass 2"])
@pytest.mark.parametrize(
    ("action", "raised"), [(press_ctrl_c, KeyboardInterrupt), (fail, nbsql.DatabaseError)]
)
def test_nothing_is_left_after_a_failure(engine, db, stage, action, raised):
    db.session.watchers.append(after(stage, action))
    with pytest.raises(raised):
        db.fit("t", **OPTIONS)
    db.session.watchers.pop()
    assert (leftovers(engine, db), engine.tables()) == ([], ["t"])
    assert db.fit("t", features="x", **OPTIONS).classes == ["other", "same"]


@pytest.mark.parametrize("stage", ["Tuning, Coded", "Tuning, Cells", "Tuning, pass 2"])
def test_nothing_is_left_in_a_transaction_that_is_not_ours_to_undo(stage):
    connection = duckdb.connect()
    # So many weights are lent to DuckDB, and not written into the statement.
    frame = drawn(20_000, lambda chance: {"code": f"c{chance.randrange(7000)}"})
    connection.from_df(frame.assign(y=[0, 1] * 10_000)).create("t")
    connection.begin()
    db = nbsql.connect(connection)
    db.session.watchers.append(after(stage, press_ctrl_c))
    with pytest.raises(KeyboardInterrupt):
        db.fit("t", **TUNED)
    assert connection.execute(TEMPORARY["duckdb"]).fetchall() == []


def test_the_callers_open_cursor_on_sqlite_is_no_obstacle():
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (id INT, a TEXT, b TEXT, x REAL, y TEXT)")
    connection.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?)", paired(200))
    connection.commit()
    db = nbsql.connect(connection)
    cursor = connection.execute("SELECT id FROM t")
    next(cursor)
    assert db.evaluate("t", **OPTIONS).accuracy > 0.8
    assert len(cursor.fetchall()) == 199
    assert connection.execute(TEMPORARY["sqlite"]).fetchall() == []


def test_a_file_model_takes_only_selects(db):
    statements = recorded(db)
    db.fit("t", model="m.json", **OPTIONS)
    commands = {re.match(r"\w+", each.sql)[0] for each in statements if each.stage != "Catalog"}
    assert commands == {"SELECT", "WITH"}
    assert not any(re.search(r"\b(CREATE|INSERT|DROP)\b", each.sql) for each in statements)


@only_on("duckdb", "sqlite")
def test_a_file_that_is_opened_to_read(engine):
    engine.table("t", PAIRED, paired(200))
    before = engine.path.read_bytes()
    with nbsql.connect(engine.path, read_only=True) as db:
        assert db.evaluate("t", **OPTIONS).accuracy > 0.8
    assert engine.path.read_bytes() == before


@only_on("postgresql")
@pytest.mark.parametrize(
    "restriction",
    [
        "REVOKE TEMPORARY ON DATABASE {database} FROM PUBLIC",
        "ALTER USER {user} SET default_transaction_read_only = on",
    ],
)
def test_a_user_who_may_only_select(engine, db, restriction):
    user = f"tuner{os.getpid()}"
    engine.sql(
        f"DROP USER IF EXISTS {user}",
        f"CREATE USER {user} PASSWORD 'hunter2'",
        f"GRANT SELECT ON t TO {user}",
        restriction.format(database=engine.database, user=user),
    )
    with nbsql.connect(sa.make_url(engine.url).set(username=user, password="hunter2")) as theirs:
        found = all_chances(theirs.fit("t", model="m.json", **OPTIONS))
        log_loss = theirs.evaluate("t", **OPTIONS).log_loss
    assert found == approx(all_chances(db.fit("t", **OPTIONS)), abs=1e-9)
    assert log_loss == approx(db.evaluate("t", **OPTIONS).log_loss, abs=1e-9)


@only_on(*STAGING)
def test_threads_may_share_a_database(engine, db):
    def fit(features):
        return all_chances(db.fit("t", model=features[0], features=features, **OPTIONS))

    def evaluate(features):
        return db.evaluate("t", features=features, **OPTIONS).log_loss

    jobs = [(fit, "a,b"), (evaluate, "a,b"), (fit, "x"), (evaluate, "x")]
    with ThreadPoolExecutor(len(jobs)) as pool:
        together = [each.result(timeout=120) for each in [pool.submit(*job) for job in jobs]]
    assert together == [approx(job(features), abs=1e-9) for job, features in jobs]
    assert leftovers(engine, db) == []


@pytest.mark.parametrize(
    "command",
    [
        "--help",
        "fit --help",
        "emit fit --dialect postgresql --table t --target y --columns x:number,y:text",
        "emit predict --dialect postgresql --table t --model m --id id --method tuned --target y"
        " --columns id:integer,x:number,y:text",
    ],
)
def test_numpy_is_imported_only_to_tune(command):
    arguments = [sys.executable, "-X", "importtime", "-m", "nbsql", *command.split()]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-500:]
    assert "numpy" not in done.stderr
