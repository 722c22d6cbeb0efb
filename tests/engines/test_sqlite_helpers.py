"""On a SQLite file, helpers share the counting and the scoring. One connection must agree."""

import os
import random
import shutil
import signal
import sqlite3
import threading
from collections import Counter
from contextlib import closing, contextmanager

import pytest

import nbsql

ROWS, CORES = 31_000, 3
COLUMNS = "id INTEGER, a TEXT, b TEXT, c TEXT, x REAL, y TEXT"


@pytest.fixture(scope="module")
def rows():
    draw = random.Random(0)

    def value(size, lean):
        return draw.choice([None, "v1 ", f"v{lean}", *(f"v{draw.randrange(size)}",) * 5])

    classes = [draw.randrange(3) for _ in range(ROWS)]
    return [
        (n - 500, value(90, k), value(80, k), value(70, k), draw.random() + k, f"class{k}")
        for n, k in enumerate(classes)
    ]


@pytest.fixture
def make(tmp_path, rows):
    """Makes the table t, and returns a plain connection and a Database that has helpers."""
    opened = []

    def build(definition=f"({COLUMNS})", journal="delete"):
        plain = sqlite3.connect(tmp_path / "t.db", isolation_level=None)
        plain.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE t {definition}; BEGIN")
        plain.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)", rows)
        plain.execute("COMMIT")
        db = nbsql.connect(tmp_path / "t.db")
        db.session.cores = CORES
        opened.extend([plain, db])
        return plain, db

    yield build
    for each in opened:
        each.close()
    assert os.listdir(tmp_path) == ["t.db"]


def watch(db, stage, action=lambda: None):
    """Calls `action` before each statement of a stage. The list gets their SQL."""
    seen = []

    @contextmanager
    def watcher(session, statement):
        if statement.stage == stage:
            seen.append(statement.sql)
            action()
        yield

    db.session.watchers.append(watcher)
    return seen


def shared(statements):
    return sum("Unbundled" in sql or "_rowid_ BETWEEN" in sql for sql in statements)


def counts_of(model, attribute):
    freq = model.parameters.counts.freq
    return {(cell[1], cell[3]): n for cell, n in freq.items() if cell[0] == attribute}


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_shared_counts_are_the_true_ones(make, rows, journal):
    plain, db = make(journal=journal)
    counting = watch(db, "AttrClass")
    model = db.fit("t", target="y", id="id")
    assert shared(counting) == CORES
    for place, name in enumerate("abc", 1):
        true = Counter((row[place].rstrip(), row[-1]) for row in rows if row[place])
        assert counts_of(model, name) == true
    assert model.parameters == nbsql.connect(plain).fit("t", target="y", id="id").parameters


def test_shared_folds_are_those_of_one_connection(make):
    plain, db = make()
    options = {"target": "y", "id": "id", "folds": 3, "gaussian": "x"}
    alone = nbsql.connect(plain).evaluate("t", **options)
    assert db.evaluate("t", **options).confusion == alone.confusion


def test_a_writer_between_the_survey_and_the_count_is_not_seen(make):
    plain, db = make(journal="wal")
    watch(db, "Survey", lambda: plain.execute("UPDATE t SET a = 'late'"))
    counting = watch(db, "AttrClass")
    model = db.fit("t", target="y", id="id")
    assert shared(counting) == CORES
    assert "late" not in {value for value, _ in counts_of(model, "a")}


def test_rows_that_may_depend_on_the_clock_are_counted_in_one_statement(make):
    _, db = make()
    counting = watch(db, "AttrClass")
    db.fit("t", target="y", id="id", where="id < JULIANDAY('now')")
    assert shared(counting) == 1


def test_helpers_do_not_read_a_file_that_took_the_place_of_ours(make, tmp_path):
    _, db = make()
    shutil.copy(tmp_path / "t.db", tmp_path / "new.db")
    with closing(sqlite3.connect(tmp_path / "new.db")) as other, other:
        other.execute("UPDATE t SET a = 'late'")
    (tmp_path / "new.db").replace(tmp_path / "t.db")
    model = db.fit("t", target="y", id="id", model=tmp_path / "m.json")
    (tmp_path / "m.json").unlink()
    assert "late" not in {value for value, _ in counts_of(model, "a")}


@pytest.mark.parametrize(
    ("definition", "where", "slices"),
    [
        (f"({COLUMNS})", None, CORES),
        (f"({COLUMNS})", "t.x > (SELECT AVG(x) FROM t) OR a IS NULL -- a remark", CORES),
        (f"({COLUMNS}, PRIMARY KEY (id))", "x < 1) OR (x > 2", CORES),
        (f"({COLUMNS}, PRIMARY KEY (id)) WITHOUT ROWID", None, 0),
        (f"({COLUMNS}, _rowid_ AS (NULL))", None, 0),
    ],
)
def test_slices_give_the_table_of_one_connection(make, definition, where, slices):
    plain, db = make(definition)
    db.fit("t", target="y", features="a,b,c,x")
    scoring = watch(db, "Fit")
    for _ in range(2):  # the second replaces the first
        db.predict("t", where=where, probabilities=True, into="nbsql", replace=True)
    nbsql.connect(plain).predict("t", where=where, probabilities=True, into="alone")
    assert shared(scoring) == 2 * slices
    for query in "SELECT * FROM {}", "SELECT name, type FROM pragma_table_info('{}')":
        ours, alone = (plain.execute(query.format(name)).fetchall() for name in ("nbsql", "alone"))
        assert ours == alone != []


def test_slices_have_no_files_for_a_kill_to_leave_behind(make, tmp_path):
    _, db = make()
    model, listings = db.fit("t", target="y", id="id"), []
    watch(db, "Fit", lambda: listings.append(os.listdir(tmp_path)))
    model.predict("t", id="id", into="scores")
    assert listings == [["t.db"]] * (CORES + 1)


# Runs for a minute or so, and then fails in a way of its own.
SLOW = (
    "(WITH RECURSIVE r(n) AS (SELECT x UNION ALL SELECT n + 1 FROM r WHERE n < 3e8)"
    " SELECT ABS(-9223372036854775807 - SIGN(COUNT(*))) FROM r)"
)


@pytest.fixture
def listening():
    """CI may ignore Ctrl-C. Polars, once imported, keeps it from waking a waiting thread."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.siginterrupt(signal.SIGINT, False)
    yield
    signal.signal(signal.SIGINT, before)


def interrupt():
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()


@pytest.mark.parametrize(
    ("last_slice", "action", "failure"),
    [("JSON('{' || x)", lambda: None, nbsql.Error), (SLOW, interrupt, KeyboardInterrupt)],
    ids=["failure", "Ctrl-C"],
)
@pytest.mark.usefixtures("listening")
def test_one_helper_stopping_stops_all_and_keeps_the_old_table(make, last_slice, action, failure):
    plain, db = make()
    model = db.fit("t", target="y", id="id")
    model.predict("t", id="id", into="scores", where="id < 0")
    once = [action]
    scoring = watch(db, "Fit", lambda: once and once.pop()())
    where = f"CASE WHEN id < 2000 THEN 1 WHEN id < 15000 THEN {SLOW} ELSE {last_slice} END"
    with pytest.raises(failure) as stopped:
        model.predict("t", id="id", into="scores", replace=True, where=where)
    assert shared(scoring) == CORES
    assert "overflow" not in f"{stopped.value} {stopped.value.__context__}"
    assert plain.execute("SELECT COUNT(*) FROM scores").fetchone() == (500,)
    model.predict("t", id="id", into="scores", replace=True)
    assert plain.execute("SELECT COUNT(*) FROM scores").fetchone() == (ROWS,)
