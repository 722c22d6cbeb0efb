"""Killed processes, lost connections, full disks, rivals and missing rights: nothing is lost."""

import itertools
import json
import multiprocessing
import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial

import duckdb
import pytest
import sqlalchemy as sa
from conftest import all_but, with_transactions
from engines import URLS, Engine
from samples import MIXED_COLUMNS, T, flat, mixed

import nbsql

MORE = [("green", "S", "c")] * 3


@pytest.fixture
def fitted(engine):
    engine.table("t", "color size y", T)
    engine.connect().fit("t", target="y").predict("t", into="scores")
    engine.insert("t", MORE)
    engine.release()
    return engine


def state(engine):
    """The rows that the model has learned, those that `scores` holds, and the tables."""
    with nbsql.connect(engine.url) as db:
        rows = sum(db.model().parameters.class_rows.values())
    (classes,) = engine.sql("SELECT COUNT(DISTINCT class) FROM nb_t_weights")[0]
    assert (rows, classes) in [(5, 2), (8, 3)]
    return rows, engine.sql("SELECT COUNT(*) FROM scores")[0][0], engine.tables()


def job_of(name, db):
    if name == "refit":
        return db.fit("t", target="y")
    return db.predict("t", into="scores", replace=True)


def before_statement(db, number, action):
    """Calls `action` before the statement of that number. The list shows whether it came."""
    steps, done = itertools.count(), []

    @contextmanager
    def watch(session, statement):
        if statement.stage not in ("Catalog", "Columns") and next(steps) == number:
            done.append(action())
        yield

    db.session.watchers.append(watch)
    return done


def assert_whole(engine, before, job):
    rows, scores, tables = state(engine)
    if engine.mysql and job == "into":  # no rollback of DDL: the next run clears up
        assert scores in (5, 8)
    else:
        assert (rows, scores, tables) == before


def die_at(url, job, number):
    db = nbsql.connect(url)
    before_statement(db, number, lambda: os.kill(os.getpid(), signal.SIGKILL))
    job_of(job, db)


@with_transactions
@pytest.mark.parametrize("job", ["refit", "into"])
def test_the_process_is_killed_at_each_statement(fitted, job):
    before, processes = state(fitted), multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["duckdb", "nbsql", "pytest", "sqlalchemy"])
    for number in itertools.count():
        child = processes.Process(target=die_at, args=(fitted.url, job, number), daemon=True)
        child.start()
        child.join(60)
        status = child.exitcode
        if status != -signal.SIGKILL:
            break
        assert_whole(fitted, before, job)
    assert (status, number > 3) == (0, True)
    assert state(fitted) == ((8, 5) if job == "refit" else (5, 8)) + before[2:]


@with_transactions
@pytest.mark.parametrize("job", ["refit", "into"])
def test_the_connection_drops_at_each_statement(fitted, job):
    def cut():
        if fitted.name == "postgresql":
            others = f"datname = '{fitted.database}' AND pid <> pg_backend_pid()"
            fitted.sql(
                f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}"
            )
        elif fitted.mysql:
            fitted.sql(f"KILL {db.session.connection.connection.thread_id()}")
        else:
            db.session.connection.close()

    before = state(fitted)
    for number in itertools.count():
        with nbsql.connect(fitted.url) as db:
            reached = before_statement(db, number, cut)
            with suppress(nbsql.Error):
                job_of(job, db)
                break
        assert reached
        assert_whole(fitted, before, job)
    assert state(fitted) == ((8, 5) if job == "refit" else (5, 8)) + before[2:]


@pytest.mark.parametrize("job", ["fit", "predict"])
def test_the_disk_fills_up(embedded, job):
    """A limit on file size fails writes as a full disk does. It is raised until the job fits."""
    import resource

    embedded.table("t", "color size y", T)
    embedded.connect().fit("t", target="y").predict("t", into="scores")
    embedded.insert("t", [(f"{n % 3000}{'x' * 150}", "S", "c") for n in range(6000)])
    embedded.release()
    options = {"fit": ["--target", "y"], "predict": ["--into", "scores", "--replace"]}[job]
    command = [sys.executable, "-m", "nbsql", job, embedded.url, "--table", "t", *options]
    before = state(embedded)
    for room in 1, 8_000, 100_000:
        size = room + embedded.path.stat().st_size * (embedded.name == "sqlite")
        done = subprocess.run(
            command,
            preexec_fn=lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
            capture_output=True,
            text=True,
            check=False,
        )
        assert (done.returncode, "Traceback" in done.stderr) == (1, False)
        assert state(embedded) == before


@with_transactions
def test_two_refits_at_once_give_one_whole_model(fitted):
    def refit(where):
        with nbsql.connect(fitted.url) as db, suppress(nbsql.DatabaseError):
            start.wait()
            return db.fit("t", target="y", where=where)

    for _ in range(3):
        start = threading.Barrier(2)
        with ThreadPoolExecutor() as pool:
            assert any(list(pool.map(refit, ["y <> 'c'", None])))
        assert state(fitted)[0] in (5, 8)


@with_transactions
def test_two_updates_at_once_lose_nothing(fitted):
    def update(_):
        with nbsql.connect(fitted.url) as db, suppress(nbsql.DatabaseError):
            start.wait()
            return db.update("t")

    start = threading.Barrier(2)
    with ThreadPoolExecutor() as pool:
        succeeded = sum(map(bool, pool.map(update, range(2))))
    assert sum(fitted.connect().model().parameters.class_rows.values()) == 5 + 8 * succeeded > 5


@with_transactions
def test_a_reader_during_a_refit_sees_the_old_model(fitted):
    db, seen = fitted.connect(), []

    @contextmanager
    def read(session, statement):
        yield
        seen.append(state(fitted)[0])

    db.session.watchers.append(read)
    db.fit("t", target="y")
    assert set(seen) == {5}
    assert state(fitted)[0] == 8


def test_writers_during_a_fit_cannot_make_the_counts_disagree(engine):
    engine.table("t", "color size y", T)
    if engine.name == "sqlite":
        engine.sql("PRAGMA journal_mode = WAL")
    db = engine.connect()

    @contextmanager
    def write(session, statement):
        engine.insert("t", [("red", "S", "b")])
        yield

    db.session.watchers.append(write)
    freq = db.fit("t", target="y", model="m.json").parameters.counts.freq
    totals = {name: sum(n for cell, n in freq.items() if cell[0] == name) for name, *_ in freq}
    assert len(totals) == 3
    assert len(set(totals.values())) == 1


def test_a_locked_file_is_one_message(embedded):
    embedded.table("t", "color size y", T)
    module = duckdb if embedded.name == "duckdb" else sqlite3
    with closing(module.connect(str(embedded.path))) as holder:
        holder.execute("BEGIN EXCLUSIVE" if module is sqlite3 else "BEGIN")
        command = [
            sys.executable,
            "-m",
            "nbsql",
            "fit",
            embedded.path,
            "--table",
            "t",
            "--target",
            "y",
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "lock" in done.stderr


def select_only(engine):
    if engine.name in ("duckdb", "sqlite"):
        return nbsql.connect(engine.path, read_only=True)
    if engine.name == "clickhouse":
        return nbsql.connect(engine.url_of("reader"))
    user = f"reader{os.getpid()}"
    secret = "IDENTIFIED BY" if engine.mysql else "PASSWORD"
    account = f"'{user}'@'127.0.0.1'" if engine.mysql else user
    engine.sql(f"DROP USER IF EXISTS {account}", f"CREATE USER {account} {secret} 'hunter2'")
    engine.sql(f"GRANT SELECT ON t TO {account}")
    if not engine.mysql:
        engine.sql(f"ALTER USER {user} SET default_transaction_read_only = on")
    return nbsql.connect(sa.make_url(engine.url).set(username=user, password="hunter2"))


def test_a_select_only_user_can_do_everything_with_a_file_model(engine):
    engine.table("t", MIXED_COLUMNS, mixed(60))
    with select_only(engine) as db:
        with pytest.raises(nbsql.Error, match=r"--model NAME\.json"):
            db.fit("t", target="class")
        model = db.fit("t", target="class", model="m.json")
        assert len(list(model.predict("t"))) == len(list(model.explain("t", top=1))) == 60
        result = db.evaluate("t", target="class", folds=3, report="page.html")
    assert result.rows == 60
    assert engine.tables() == ["t"]
    assert not any(
        "hunter2" in (engine.folder / name).read_text() for name in ("m.json", "page.html")
    )


@pytest.mark.server
@pytest.mark.skipif(not {"postgresql", "spark"} <= set(URLS), reason="needs both servers")
def test_a_select_only_postgresql_model_scores_identically_on_spark(tmp_path):
    with (
        closing(Engine("postgresql", tmp_path)) as here,
        closing(Engine("spark", tmp_path)) as there,
    ):
        here.table("t", MIXED_COLUMNS, mixed(100))
        there.table("t", MIXED_COLUMNS, mixed(100))
        with select_only(here) as db:
            model = db.fit("t", target="class", id="id", model=tmp_path / "m.json")
            expected = flat(sorted(model.predict("t", id="id", probabilities=True)))
        rows = there.connect().predict("t", model=model.name, id="id", probabilities=True)
        assert flat(sorted(rows)) == pytest.approx(expected, abs=1e-12)


@with_transactions
def test_the_callers_transaction_stays_theirs(engine):
    engine.table("t", "color size y", T)
    if engine.name == "duckdb":
        connection = duckdb.connect(str(engine.path))
        connection.begin()
        connection.execute("INSERT INTO t VALUES ('green', 'S', 'c')")
    else:
        connection = sa.create_engine(engine.url, poolclass=sa.NullPool).connect()
        connection.exec_driver_sql("INSERT INTO t VALUES ('green', 'S', 'c')")
    with closing(connection), nbsql.connect(connection) as db:
        assert db.fit("t", target="y", model="m.json").classes == ["a", "b", "c"]
        if engine.mysql:
            with pytest.raises(nbsql.Error, match="would commit your open transaction"):
                db.fit("t", target="y")
        else:
            assert len(list(db.fit("t", target="y").predict("t"))) == 6
        connection.rollback()
    assert (engine.tables(), len(engine.sql("SELECT * FROM t"))) == (["t"], 5)


@contextmanager
def interrupt_at_the_weights(session, statement):
    if statement.stage == "Weights":  # by then the old counts are gone, and the new ones in
        raise KeyboardInterrupt
    yield


def test_an_engine_that_autocommits_still_refits_whole(engine):
    if engine.name == "duckdb":
        pytest.skip("DuckDB is not reached through SQLAlchemy")
    engine.table("t", "color size y", T)
    source = sa.create_engine(engine.url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
    with nbsql.connect(source) as db:
        db.fit("t", target="y").predict("t", into="scores")
        assert len(list(db.predict("t"))) == 5
        engine.insert("t", MORE)
        db.session.watchers.append(interrupt_at_the_weights)
        with pytest.raises(KeyboardInterrupt):
            db.fit("t", target="y")
    assert state(engine)[0] == 5


def test_a_write_while_rows_are_being_read_loses_neither(engine, monkeypatch):
    monkeypatch.setattr("nbsql.sessions.session.BATCH_CELLS", 5)
    engine.table("t", "color size y", T)
    model = engine.connect().fit("t", target="y")
    rows, abandoned = iter(model.predict("t")), iter(model.predict("t"))
    next(rows), next(abandoned)
    model.predict("t", into="scores")
    del abandoned
    assert len(list(rows)) == 4
    assert len(engine.sql("SELECT * FROM scores")) == 5


@all_but("clickhouse", because="our test server cannot cancel a query")
def test_ctrl_c_cancels_the_running_statement(engine):
    engine.table("n", {"i": "integer"}, [(i,) for i in range(1000)])
    never = "(a.i + b.i + c.i + d.i) * (a.i + b.i + c.i + d.i) % 4 = 3"
    slow = f"SELECT a.i AS x, b.i % 2 AS y FROM n a, n b, n c, n d WHERE {never}"
    command = [
        sys.executable,
        "-m",
        "nbsql",
        "evaluate",
        engine.url,
        "--query",
        slow,
        "--target",
        "y",
    ]
    listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # CI may ignore it
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=listening
    ) as process:
        time.sleep(3)
        process.send_signal(signal.SIGINT)
        try:
            errors = process.communicate(timeout=30)[1]
        finally:
            process.kill()
    assert (process.returncode, errors.splitlines()[-1]) == (130, "Cancelled.")


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "t.csv").write_text("v,y\n" + "u,a\nw,b\n" * 50_000)
    nbsql.connect(tmp_path / "t.csv").fit(target="y", model=tmp_path / "m.json")
    command = f"'{sys.executable}' -m nbsql predict t.csv --model m.json | head -1"
    done = subprocess.run(
        command, shell=True, cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (done.stdout, done.stderr) == ("v,y,predicted,probability\n", "")


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    yield path


def test_an_edited_model_file_is_refused_or_stays_data(tmp_path):
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (v TEXT, x REAL, z REAL, y TEXT)")
    connection.executemany(
        "INSERT INTO t VALUES (?, ?, ?, ?)", [("u", 1, 1, "a"), ("u", 2, 3, "b")]
    )
    db, path = nbsql.connect(connection), tmp_path / "m.json"
    db.fit("t", target="y", gaussian="z", model=path)
    original, refused = path.read_text(), 0
    for *parents, last in filter(None, leaves(json.loads(original))):
        for edit in (
            "'); DROP TABLE t; --",
            '"; DROP TABLE t; --',
            None,
            -1,
            float("nan"),
            [],
            1e308,
        ):
            stored = place = json.loads(original)
            for key in parents:
                place = place[key]
            place[last] = edit
            path.write_text(json.dumps(stored))
            try:
                assert len(list(db.predict("t", model=path, probabilities=True))) == 2
            except nbsql.Error:
                refused += 1
    assert refused > 400
    assert connection.execute("SELECT COUNT(*) FROM t").fetchall() == [(2,)]


def test_an_unknown_format_version_is_refused(engine):
    engine.table("t", "color size y", T)
    db = engine.connect()
    db.fit("t", target="y").save("m.json")
    path = engine.folder / "m.json"
    path.write_text(path.read_text().replace('"format_version": 2', '"format_version": 3'))
    engine.sql("UPDATE nb_t_info SET name = '3' WHERE item = 'format'")
    for name in "m.json", "nb_t":
        with pytest.raises(nbsql.Error, match=r"format version '?3"):
            db.model(name)


def test_counts_that_wait_in_duckdb_are_checked_first_and_leave_nothing(tmp_path):
    connection = duckdb.connect()
    connection.execute("CREATE TABLE t (color TEXT, x DOUBLE, y TEXT)")
    rows = [("red", 1.5, "a"), ("red", 2.5, "a"), (None, 4.0, "b"), ("blue", 9.0, "b")]
    connection.executemany("INSERT INTO t VALUES (?, ?, ?)", [*rows, ("grey", 0.0, None)])
    db, options = nbsql.connect(connection), {"target": "y", "gaussian": "x"}
    in_file = db.fit("t", model=tmp_path / "m.json", **options)
    connection.begin()
    model = db.fit("t", **options)
    with pytest.raises(nbsql.Error, match="only one class"):
        db.fit("t", where="y = 'a'", **options)
    connection.commit()
    assert db.model("nb_t").parameters == in_file.parameters
    assert connection.sql("SELECT * FROM duckdb_tables() WHERE temporary").fetchall() == []
    connection.close()
    assert model.parameters == in_file.parameters
