"""What ClickHouse does in the place of transactions, and the ways to reach it."""

import itertools
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest
import sqlalchemy as sa
from conftest import only_on
from samples import KEYED_T, T, keyed

import nbsql
from nbsql import emit

pytestmark = only_on("clickhouse")


@pytest.fixture
def db(engine):
    """With a model and predictions of five rows, and three more rows since."""
    engine.table("t", KEYED_T, keyed(T))
    engine.connect().fit("t", target="y", id="id").predict("t", id="id", into="scores")
    engine.insert("t", [(n, "green", "S", "c") for n in (5, 6, 7)])
    return engine.connect()


def state(engine):
    """The rows that the model has learned, the classes of its weights, and the rows scored."""
    [row] = engine.sql(
        "SELECT (SELECT SUM(freq) FROM nb_t_priors), (SELECT uniqExact(class) FROM nb_t_weights),"
        " (SELECT COUNT(*) FROM scores)"
    )
    return row


JOBS = {
    "refit": (lambda db: db.fit("t", target="y", id="id"), (8, 3, 5)),
    "replace": (lambda db: db.predict("t", id="id", into="scores", replace=True), (5, 2, 8)),
}


@pytest.mark.parametrize("job", JOBS)
def test_between_any_two_statements_a_reader_sees_the_old_or_the_new(engine, db, job):
    """So that is also what a killed process leaves."""
    run, after = JOBS[job]
    before, tables, seen = state(engine), engine.tables(), []

    @contextmanager
    def read(session, statement):
        yield
        seen.append(state(engine))

    db.session.watchers.append(read)
    run(db)
    assert [each for each, _ in itertools.groupby(seen)] == [before, after]
    assert engine.tables() == tables


@pytest.mark.parametrize("job", JOBS)
def test_the_next_run_clears_what_a_lost_connection_left(engine, db, job):
    run, after = JOBS[job]
    before, tables, is_cut = state(engine), engine.tables(), []

    @contextmanager
    def cut(session, statement):
        if is_cut or "EXCHANGE" in statement.sql:
            is_cut.append(True)
            raise nbsql.DatabaseError("The connection is lost.")
        yield

    db.session.watchers.append(cut)
    with suppress(nbsql.DatabaseError):
        run(db)
    assert (state(engine), len(engine.tables()) > len(tables)) == (before, True)
    run(engine.connect())
    assert (state(engine), engine.tables()) == (after, tables)


@pytest.mark.parametrize("way", ["live", "script"])
def test_a_replaced_table_keeps_its_order_its_index_and_its_views(engine, db, way):
    engine.sql(
        "CREATE TABLE mine (id Int64 NOT NULL, predicted String, probability Float64,"
        " INDEX sure probability TYPE minmax) PARTITION BY id % 2 ORDER BY id",
        "INSERT INTO mine VALUES (101, 'old', 1)",
        "CREATE VIEW shown AS SELECT * FROM mine",
    )
    definition = engine.sql("SHOW CREATE mine")
    options = {"id": "id", "into": "mine", "replace": True}
    if way == "live":
        db.predict("t", **options)
    else:
        assert engine.run_script(emit.predict("t", source=db, **options))[0]
    assert engine.sql("SELECT COUNT(*), MAX(id) FROM shown") == [(8, 7)]
    assert engine.sql("SHOW CREATE mine") == definition


def test_a_table_that_only_shows_others_is_not_replaced(engine, db):
    engine.sql("CREATE TABLE merged AS scores ENGINE = Merge(currentDatabase(), '^scores$')")
    with pytest.raises(nbsql.Error, match="is not a table"):
        db.predict("t", id="id", into="merged", replace=True)


@pytest.mark.parametrize(
    "front",
    [
        r"TABLE front AS base ENGINE = Merge(currentDatabase(), '^bas\\w$')",
        "TABLE front AS base ENGINE = Buffer(currentDatabase(), base, 1, 9, 9, 9, 9, 9, 9)",
        "MATERIALIZED VIEW front TO base AS SELECT *, 'a' AS predicted, 0.5 AS probability FROM t",
    ],
    ids=["Merge", "Buffer", "MaterializedView"],
)
def test_a_table_that_the_source_shows_is_not_replaced(engine, db, front):
    rows = "SELECT *, 'a' AS predicted, 0.5 AS probability FROM t"
    engine.sql(f"CREATE TABLE base ORDER BY tuple() AS {rows}", f"CREATE {front}")
    with pytest.raises(nbsql.Error, match="is read to make the result"):
        db.predict("front", id="id", into="base", replace=True)
    db.predict("front", id="id", into="scores", replace=True)
    assert engine.sql("SELECT COUNT(color), (SELECT COUNT(*) FROM scores) FROM base") == [(8, 8)]


def test_each_url_and_the_users_own_engine_and_connection(engine, db):
    address = engine.url.removeprefix("clickhousedb")
    own = sa.create_engine(engine.url)
    with own.connect() as connection:
        for source in f"clickhouse{address}", f"clickhousedb+connect{address}", own, connection:
            with nbsql.connect(source) as each:
                assert len(list(each.predict("t"))) == 8
        assert connection.exec_driver_sql("SELECT 1").scalar() == 1


def test_the_engine_in_this_process(engine):
    """In a process of its own, since chdb opens one folder for each."""
    rows = "SELECT number % 2 AS x, toString(x) AS y FROM numbers(9)"
    code = f"""if True:
        import nbsql
        with nbsql.connect("clickhouse:///default?interface=chdb&path=folder") as db:
            model = db.fit(query={rows!r}, target="y")
            assert all(row.predicted == row.y for row in model.predict(query={rows!r}))
    """
    subprocess.run([sys.executable, "-c", code], check=True)
    assert (engine.folder / "folder").is_dir()
