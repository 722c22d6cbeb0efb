"""Threads and processes that share a Database, a Model or a model's file."""

import copy
import pickle
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pandas as pd
import pytest
from conftest import only_on
from pytest import approx
from samples import KEYED_T, T, flat, keyed

import nbsql


def learned_rows(model):
    return sum(model.parameters.class_rows.values())


def in_threads(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [each.result(timeout=120) for each in [pool.submit(job) for job in jobs]]


def test_four_updates_of_one_file_at_once_all_count(tmp_path):
    (tmp_path / "t.csv").write_text("v,y\n" + "u,a\nw,b\n" * 500)
    nbsql.connect(tmp_path / "t.csv").fit(target="y", model=tmp_path / "m.json")
    command = [sys.executable, "-m", "nbsql", "update", "t.csv", "--model", "m.json"]
    processes = [subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) for _ in range(4)]
    assert [each.communicate()[1][:7] for each in processes] == [b"Updated"] * 4
    assert learned_rows(nbsql.load(tmp_path / "m.json")) == 5000
    assert sorted(path.name for path in tmp_path.iterdir()) == ["m.json", "t.csv"]


def test_threads_each_get_their_own_rows(engine, monkeypatch):
    monkeypatch.setattr("nbsql.sessions.session.BATCH_CELLS", 60)
    engine.table("t", KEYED_T, keyed(T * 60))
    db = engine.connect()
    model = db.fit("t", target="y", id="id")

    def reader(part):
        where = f"id % 4 = {part}"
        return lambda: [sorted(r.id for r in model.predict("t", where=where)) for _ in range(5)]

    *ids, _, _, result = in_threads(
        *map(reader, range(4)),
        lambda: [db.fit("t", target="y", id="id") for _ in range(3)],
        lambda: [model.predict("t", into="scores", replace=True) for _ in range(3)],
        lambda: db.evaluate("t", target="y", id="id", folds=3),
    )
    assert ids == [[list(range(part, 300, 4))] * 5 for part in range(4)]
    assert (result.rows, len(list(db.predict("t")))) == (300, 300)


@pytest.mark.parametrize("stored", [None, "m.json"])
def test_threads_that_update_one_model_lose_nothing(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame(T, columns=["color", "size", "y"])
    model = nbsql.connect(frame).fit(target="y", model=stored)
    expected = model.predict_one({"color": "blue"}).probability
    answers = in_threads(
        *[lambda: model.update(frame)] * 4,
        lambda: {model.predict_one({"color": "blue"}).probability for _ in range(2000)},
    )[-1]
    assert (learned_rows(model), list(answers)) == (25, approx([expected] * len(answers)))


def test_threads_may_read_one_file_in_different_ways(tmp_path):
    (tmp_path / "t.csv").write_text("v,y\n" + "1.50,a\n2.50,b\n" * 50)
    db = nbsql.connect(tmp_path / "t.csv")
    words = db.fit(target="y", text="v", model=tmp_path / "words.json")
    numbers = db.fit(target="y", model=tmp_path / "numbers.json")

    def job(model):
        return lambda: {"".join(row.predicted for row in model.predict()) for _ in range(10)}

    assert [sorted(*each) for each in in_threads(job(words), job(numbers))] == [
        sorted("ab" * 50)
    ] * 2


def test_a_failure_in_rows_that_were_set_aside_reaches_their_reader(monkeypatch):
    monkeypatch.setattr("nbsql.sessions.session.BATCH_CELLS", 30)
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (id INT, color TEXT, size TEXT, y TEXT)")
    connection.executemany("INSERT INTO t VALUES (?, ?, ?, ?)", keyed(T * 1000))
    db = nbsql.connect(connection)
    broken = []
    connection.create_function("fine", 1, lambda number: 1 / (number < 4000 or not broken))
    rows = iter(db.fit("t", target="y", id="id").predict("t", where="fine(id)"))
    broken.append(True)
    next(rows)
    assert db.models() == ["nb_t"]
    with pytest.raises(nbsql.DatabaseError):
        list(rows)


@pytest.mark.parametrize("name", ["m", "m.json"])
def test_a_stale_model_updates_the_stored_one_if_it_is_still_that_model(engine, name):
    engine.table("t", "color size y", T)
    db = engine.connect()
    stale = db.fit("t", target="y", model=name)
    db.update("t", model=name)
    assert learned_rows(stale.update("t")) == learned_rows(db.model(name)) == 15
    db.fit("t", target="size", model=name, replace=True)
    with pytest.raises(nbsql.Error, match="now a model of 'size'"):
        stale.update("t")
    assert (learned_rows(db.model(name)), stale.target) == (5, "y")
    db.drop(name)
    with pytest.raises(nbsql.Error, match=r"no model|Cannot read"):
        stale.update("t")


@pytest.mark.parametrize("from_tables", [False, True])
def test_a_refit_during_a_predict_never_mixes_two_models(engine, monkeypatch, from_tables):
    monkeypatch.setattr("nbsql.sessions.session.BATCH_CELLS", 6)
    monkeypatch.setattr("nbsql.predict.fitted.MOST_INLINE_VALUES", 0 if from_tables else 1000)
    engine.table("t", KEYED_T, keyed(T * 4))
    if engine.name == "sqlite":
        engine.sql("PRAGMA journal_mode = WAL")
    db, rival = engine.connect(), engine.connect()
    options = {"target": "y", "id": "id", "smoothing": "laplace"}
    model = db.fit("t", **options)
    old = flat(sorted(model.predict("t", id="id")))
    rows = iter(model.predict("t", id="id"))
    first = next(rows)
    new = flat(sorted(rival.fit("t", where="id < 7", **options).predict("t", id="id")))
    assert flat(sorted([first, *rows])) == approx(old) != new

    @contextmanager
    def refit(session, statement):
        if statement.stage == "Check":
            rival.fit("t", **options)
        yield

    stale = db.model()
    db.session.watchers.append(refit)
    assert flat(sorted(stale.predict("t", id="id"))) == approx(old if from_tables else new)


def test_a_model_pickles_without_its_connection(engine):
    engine.table("t", KEYED_T | {"x": "number"}, [(*row, row[0] / 2) for row in keyed(T)])
    db = engine.connect()
    model = db.fit("t", target="y", id="id", gaussian="x")
    pickled = pickle.dumps(model)
    assert not any(word in pickled for word in (b"://", b"scratch", b"127.0.0.1", b"Session"))
    clone, row = pickle.loads(pickled), {"color": "red", "x": 1.0}
    assert clone.parameters == model.parameters
    assert clone.predict_one(row).probabilities == approx(model.predict_one(row).probabilities)
    assert len(list(clone.predict(pd.DataFrame([row | {"size": "S"}])))) == 1
    results = sorted(model.predict("t")), db.evaluate("t", target="y", id="id", folds=5)
    assert pickle.loads(pickle.dumps(results)) == results
    assert pickle.loads(pickle.dumps(results))[0][0].predicted == "a"


def test_a_copy_of_a_model_is_still_stored_where_it_was(embedded):
    embedded.table("t", "color size y", T)
    db, frame = embedded.connect(), pd.DataFrame(T, columns=["color", "size", "y"])
    copy.deepcopy(db.fit("t", target="y")).update("t")
    unpickled = pickle.loads(pickle.dumps(db.fit("t", target="y", model="m.json"))).update(frame)
    assert learned_rows(db.model()) == learned_rows(db.model("m.json")) == 10
    with pytest.raises(nbsql.Error, match=r"db\.model"):
        unpickled.predict("t")


@only_on("postgresql")
def test_nothing_is_prepared_on_the_server(engine):
    """A prepared statement breaks when its table changes, and behind a pooler."""
    engine.table("t", "color size y", T)
    db = engine.connect()
    model = db.fit("t", target="y")
    for _ in range(7):
        model.predict("t")
    engine.sql("ALTER TABLE t ADD COLUMN later INT")
    assert model.predict("t").columns[3] == "later"
    assert db.session.rows(nbsql.query.sql.Statement("", "TABLE pg_prepared_statements")) == []
