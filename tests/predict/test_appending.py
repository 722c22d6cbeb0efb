"""--append adds to predictions, replaces only the rows of the same ids, and never loses any."""

import os
import re
import threading
from datetime import date

import pytest
from conftest import only_on, with_keys, with_transactions
from pytest import approx
from samples import KEYED_T, T, keyed

import nbsql
from nbsql import emit

ROWS = keyed(T)
UNSCORED = "id NOT IN (SELECT id FROM scores)"
both_ways = pytest.mark.parametrize("way", ["live", "careless script"])
every_way = pytest.mark.parametrize("way", ["live", "connected script", "careless script"])


def fitted(engine):
    engine.table("t", KEYED_T, ROWS)
    engine.connect().fit("t", target="y", id="id", model="m.json")
    return engine


def scored(engine, **options):
    """With a table of predictions that no --append made."""
    fitted(engine).connect().predict("t", id="id", model="m.json", into="scores", **options)


def append(engine, way, table=None, **options):
    """Returns the error, if there is one. A careless script is blind, and run past its errors."""
    options = {"id": "id", "into": "scores", "append": True, "model": "m.json", **options}
    try:
        if way == "live":
            engine.connect().predict(table, **options)
            return None
        if engine.name == "sqlite" and not engine.client[0]:
            pytest.skip("needs the sqlite3 client")
        site = {"source": engine.connect()} if "connected" in way else {"dialect": engine.name}
        script = emit.predict(table, **site, **options)
    except nbsql.Error as refusal:
        return str(refusal)
    succeeded, output = engine.run_script(script, careless="careless" in way)
    output = output.partition("while executing")[0]  # ClickHouse quotes the other messages too
    output = re.sub(r"(?s)-{14}\n.*?-{14}\n", "", output)  # MariaDB repeats the statement
    return None if succeeded and "ERROR" not in output else output


def scores(engine, columns="id, predicted"):
    return sorted(engine.sql(f"SELECT {columns} FROM scores"))


@with_transactions
@both_ways
def test_a_row_scored_again_replaces_its_prediction(engine, way):
    assert append(fitted(engine), way, "t", where="id < 3") is None
    engine.sql(
        "CREATE UNIQUE INDEX by_id ON scores (id)",
        "CREATE VIEW v AS SELECT * FROM scores",
        "UPDATE scores SET predicted = 'old'",
    )
    tables = engine.tables()
    for where in "id > 1", "id > 1", "id > 99":
        assert append(engine, way, "t", where=where) is None
    assert scores(engine) == [(0, "old"), (1, "old"), (2, "a"), (3, "b"), (4, "b")]
    assert (len(engine.sql("SELECT * FROM v")), engine.tables()) == (5, tables)
    # Blue and large: 3/5 * 1/3 * 1/3 for a, and 2/5 for b.
    assert scores(engine, "id, probability")[4] == approx((4, 6 / 7))
    with pytest.raises(Exception, match=r"(?i)duplicate|unique"):
        engine.sql("INSERT INTO scores SELECT * FROM scores")


@with_transactions
def test_the_command_says_what_it_wrote_and_replaced(engine, cli):
    fitted(engine).release()
    command = ["predict", engine.url, "--table", "t", "--id", "id", "--into", "s", "--append"]
    command += ["--model", "m.json"]
    said = [cli(*command, "--where", f"id < {n}").err for n in (0, 1, 3, 5)]
    assert said == [
        "Wrote 0 rows to s.\n",
        "Wrote 1 row to s.\n",
        "Wrote 3 rows to s, replacing 1 earlier row.\n",
        "Wrote 5 rows to s, replacing 3 earlier rows.\n",
    ]


@both_ways
def test_without_an_id_rows_are_only_added(engine, way):
    fitted(engine)
    for _ in range(2):
        assert append(engine, way, "t", id=None, where="id < 2") is None
    assert scores(engine, "size") == [("L",), ("L",), ("S",), ("S",)]


@both_ways
def test_where_may_ask_what_is_scored_already_from_the_first_night(engine, way):
    assert append(fitted(engine), way, "t", where=f"id < 2 AND {UNSCORED}") is None
    engine.sql("UPDATE scores SET predicted = 'old'")
    assert append(engine, way, "t", where=UNSCORED) is None
    assert scores(engine) == [(0, "old"), (1, "old"), (2, "a"), (3, "b"), (4, "b")]
    assert not [name for name in engine.tables() if "nbsql" in name]


@both_ways
def test_only_predictions_are_added_to_and_never_the_source(engine, way):
    scored(engine, where="id < 2")
    engine.table("other", KEYED_T, ROWS)
    engine.sql(
        "CREATE VIEW shown AS SELECT * FROM scores",
        "CREATE VIEW again AS SELECT t.* FROM t JOIN scores s ON s.id = t.id",
    )
    assert "holds no predictions" in append(engine, way, "t", into="other")
    assert "is read" in append(engine, way, "t", into="t")
    assert "not a table" in append(engine, way, "t", into="shown")
    assert "is read" in append(engine, way, "again")
    assert "Only --where" in append(engine, way, query=f"SELECT * FROM t WHERE {UNSCORED}")
    assert (sorted(engine.sql("SELECT * FROM other")), len(scores(engine))) == (ROWS, 2)


@both_ways
@pytest.mark.parametrize("id", [None, 1])
def test_an_id_that_is_null_or_repeated_adds_nothing(engine, way, id):
    scored(engine, where="id < 2")
    before = scores(engine)
    engine.table("new", KEYED_T, [(1, "blue", "L", None), (id, "blue", "L", None)])
    assert "unique and never NULL" in append(engine, way, "new")
    assert scores(engine) == before
    assert not [name for name in engine.lasting_tables() if "nbsql" in name]


CARELESS_TEXT = {
    "duckdb": "TEXT COLLATE NOCASE.NOACCENT",
    "sqlite": "TEXT COLLATE NOCASE",
    "postgresql": "CITEXT",
    "mariadb": "TEXT COLLATE utf8mb4_unicode_ci",
    "mysql": "VARCHAR(20) CHARACTER SET latin1",
}


@with_transactions
@every_way
def test_ids_compare_exactly_whatever_the_collation(engine, way):
    fitted(engine).sql("CREATE EXTENSION citext" if engine.name == "postgresql" else "SELECT 1")
    columns = {"shop id": CARELESS_TEXT[engine.name], "day": "date", "color": "text"}
    ids = [("us", date(2026, 1, 1)), ("US", date(2026, 1, 1)), ("us ", date(2026, 1, 1))]
    ids += [("ús", date(2026, 1, 1)), ("us", date(2026, 1, 2))]
    engine.table("new", columns | {"size": "text"}, [(*id, "red", "S") for id in ids])
    assert append(engine, way, "new", id=["shop id", "day"]) is None
    engine.sql("UPDATE scores SET predicted = 'old'", "DELETE FROM new")
    engine.insert("new", [(*ids[0], "blue", "L")])
    assert append(engine, way, "new", id=["shop id", "day"]) is None
    found = {
        (id, date.fromisoformat(str(day))): predicted
        for id, day, predicted, _ in scores(engine, "*")
    }
    assert found == dict.fromkeys(ids, "old") | {ids[0]: "b"}


@both_ways
def test_ids_that_the_table_would_change_replace_nothing(engine, way):
    scored(engine)
    before = scores(engine)
    engine.table("coded", "id color size", [("001", "blue", "L")])
    assert append(engine, way, "coded")
    assert scores(engine) == before


@only_on("duckdb", "postgresql", "mariadb", "mysql")
@both_ways
def test_an_id_may_be_binary(engine, way):
    kind = {"duckdb": "BLOB", "postgresql": "BYTEA"}.get(engine.name, "BINARY(2)")
    spelling = "DECODE('{}', 'hex')" if engine.name == "postgresql" else "UNHEX('{}')"
    fitted(engine).table("new", {"id": kind, "color": "text", "size": "text"}, [])
    for id in "ff00", "fe00":
        engine.sql(f"INSERT INTO new VALUES ({spelling.format(id)}, 'red', 'S')")
        assert append(engine, way, "new") is None
    assert len(scores(engine)) == 2


@with_transactions
@both_ways
def test_vertical_rows_are_replaced_by_their_id(engine, way):
    cells = [(id, "color", color) for id, color, _, _ in ROWS]
    cells += [(id, "size", size) for id, _, size, _ in ROWS]
    fitted(engine).table("v", {"who": "integer", "a": "text", "x": "text"}, cells)
    for where in "who < 3", "who > 1":
        assert append(engine, way, "v", id=None, long="who,a,x", where=where) is None
    assert scores(engine, "who, predicted") == [(id, y) for id, _, _, y in ROWS]


@both_ways
def test_a_table_with_other_columns_is_refused_and_never_made_anew(engine, way):
    scored(engine, probabilities=True)
    before = scores(engine, "*")
    fewer = append(engine, way, "t")
    more = append(engine, way, "t", probabilities=True, top=2)
    assert "other columns" in fewer and "other columns" in more
    if way == "live":
        assert "has 'p_a', 'p_b'" in fewer and "lacks 'predicted_2', 'probability_2'" in more
    assert scores(engine, "*") == before


@with_transactions
@both_ways
def test_columns_of_the_users_own_need_a_default(engine, way):
    serial = {"sqlite": "INTEGER PRIMARY KEY", "duckdb": "INT DEFAULT 7"}.get(engine.name, "SERIAL")
    fitted(engine).sql(
        f"CREATE TABLE scores (line {serial}, probability DOUBLE PRECISION, predicted VARCHAR(9),"
        " scored_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP, id BIGINT UNIQUE)",
        "INSERT INTO scores (id, scored_at) VALUES (0, '2001-01-01'), (9, '2001-01-01')",
    )
    assert append(engine, way, "t") is None
    assert engine.sql("SELECT id FROM scores WHERE scored_at < '2002-01-01'") == [(9,)]
    engine.sql("ALTER TABLE scores ADD note VARCHAR(9)", "UPDATE scores SET note = 'called'")
    assert "no default" in append(engine, way, "t")
    assert scores(engine, "note") == [("called",)] * 6


@with_keys
@both_ways
def test_rows_that_do_not_fit_leave_the_earlier_ones(engine, way):
    scored(engine, where="id = 3")
    engine.sql("CREATE UNIQUE INDEX one_each ON scores (probability)")
    assert append(engine, way, "t")
    assert "nope" in append(engine, way, "t", where="nope = 1")
    assert scores(engine) == [(3, "b")]


@with_transactions
@both_ways
def test_a_refit_may_bring_a_longer_class(engine, way):
    assert append(fitted(engine), way, "t", reasons=1) is None
    engine.insert("t", [(n, "red", "S", "a much longer class") for n in range(5, 30)])
    engine.connect().fit("t", target="y", id="id")
    blind = {} if way == "live" else {"columns": KEYED_T, "target": "y"}
    assert append(engine, way, "t", model="nb_t", where="id = 0", reasons=1, **blind) is None
    assert scores(engine)[:2] == [(0, "a much longer class"), (1, "a")]


@only_on("sqlite")
def test_a_table_that_is_scored_in_slices_is_appended(engine):
    fitted(engine).sql(
        "INSERT INTO t VALUES (9, 'red', 'S', 'a')", "UPDATE t SET rowid = id * 9999"
    )
    for _ in range(2):
        assert append(engine, "live", "t") is None
    assert len(scores(engine)) == 6


@only_on("postgresql")
@both_ways
def test_a_row_that_row_security_hides_is_not_repeated(engine, way):
    role = f"appender{os.getpid()}"
    scored(engine)
    engine.sql(
        f"DROP ROLE IF EXISTS {role}",
        f"CREATE ROLE {role}",
        f"GRANT SELECT, INSERT, DELETE ON t, scores TO {role}",
        "ALTER TABLE scores ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY some_rows ON scores USING (id < 2) WITH CHECK (TRUE)",
        f"ALTER DATABASE {engine.database} SET role = {role}",
    )
    assert append(engine, way, "t", where="id < 2") is None
    assert "row security" in append(engine, way, "t")
    assert engine.sql("SET ROLE NONE", "SELECT COUNT(*) FROM scores") == [(5,)]


@only_on("mariadb", "mysql")
@both_ways
def test_a_table_that_cannot_roll_back_is_refused(engine, way):
    scored(engine, where="id < 2")
    engine.sql("ALTER TABLE scores ENGINE = MyISAM")
    assert "no transactions" in append(engine, way, "t")
    assert len(scores(engine)) == 2


@with_transactions
def test_runs_at_once_neither_lose_nor_repeat_a_row(engine):
    fitted(engine).insert("t", [(n, "red", "S", "a") for n in range(5, 400)])
    models = [engine.connect().model("m.json") for _ in range(4)]
    together, done = threading.Barrier(len(models)), []

    def run(number):
        together.wait()
        where = f"id % 4 = {number} OR id < 100"
        try:
            models[number].predict("t", id="id", into="scores", append=True, where=where)
            done.append(number)
        except nbsql.DatabaseError:
            assert engine.name in ("duckdb", "sqlite")  # the others wait for their turn

    for _ in range(2):  # with no table yet, and with an empty one
        done.clear()
        threads = [threading.Thread(target=run, args=[number]) for number in range(len(models))]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        assert len(done) == 4 or (done and engine.name in ("duckdb", "sqlite"))
        assert scores(engine, "id") == [(n,) for n in range(400) if n % 4 in done or n < 100]
        engine.sql("DELETE FROM scores")


@only_on("spark", "trino", "clickhouse")
def test_without_transactions_new_ids_are_added_and_none_is_replaced(engine):
    assert append(fitted(engine), "script", "t", where=f"id < 2 AND {UNSCORED}") is None
    tables = engine.tables()
    assert "no transaction" in append(engine, "live", "t")
    assert (len(scores(engine)), engine.tables()) == (2, tables)
    engine.insert("t", [(5, "green", "M", "a longer class")])
    engine.connect().fit("t", target="y", id="id", model="m.json")
    assert append(engine, "live", "t", where=UNSCORED) is None
    assert scores(engine) == sorted(engine.sql("SELECT id, y FROM t"))


@only_on("duckdb", "postgresql")
def test_integer_classes_never_go_into_a_column_of_booleans(engine):
    columns = {"id": "integer", "x": "text", "flag": "boolean", "size": "integer"}
    engine.table("t", columns, [(1, "a", False, 0), (2, "b", True, 5), (3, "c", True, 10)])
    db = engine.connect()
    flags, sizes = (db.fit("t", target=name, features="x", model=name) for name in ("flag", "size"))
    flags.predict("t", id="id", into="scores")
    with pytest.raises(nbsql.Error, match="of another type"):
        sizes.predict("t", id="id", into="scores", append=True)
    with pytest.raises(nbsql.Error, match="of another type"):
        emit.predict("t", source=db, model=sizes, id="id", into="scores", replace=True)
    sizes.predict("t", id="id", into="scores", replace=True)
    assert engine.sql("SELECT predicted FROM scores ORDER BY id") == [(0,), (5,), (10,)]
