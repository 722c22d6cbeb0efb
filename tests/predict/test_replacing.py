"""--replace only ever replaces predictions, and keeps what was built on them."""

import os
import re
import sqlite3

import duckdb
import pytest
import sqlalchemy as sa
from conftest import only_on, with_keys
from samples import KEYED_T, T, keyed

import nbsql
from nbsql import emit

ROWS = keyed(T)


@pytest.fixture(params=["live", "script", "careless script"])
def way(request):
    params = request.node.callspec.params
    engine = params.get("writing_engine") or params.get("engine")
    if request.param == "careless script" and engine in ("spark", "trino", "clickhouse"):
        pytest.skip("there is no client that could carry on")
    return request.param


def fitted(engine):
    engine.table("t", KEYED_T, ROWS)
    engine.connect().fit("t", target="y", id="id")
    return engine


def scoring(engine, way, table=None, **options):
    """Scores with --replace. Returns what was printed, or the error."""
    options = {"id": "id", "replace": True, "model": "nb_t", **options}
    try:
        if way == "live":
            engine.connect().predict(table, **options)
            return ""
        if not engine.client[0] and engine.name == "sqlite":
            pytest.skip("needs the sqlite3 client")
        script = emit.predict(table, dialect=engine.name, columns=KEYED_T, target="y", **options)
    except nbsql.Error as refusal:
        return f"refused: {refusal}"
    succeeded, output = engine.run_script(script, careless=way == "careless script")
    if engine.name == "clickhouse":  # after the message it quotes the expression, with the others
        output = output.partition("while executing")[0]
    if engine.name == "mariadb":  # its client repeats the statement, with every message in it
        output = re.sub(r"(?s)-{14}\n.*?-{14}\n", "", output)
    return output if succeeded and "ERROR" not in output else f"refused: {output}"


def rows_of(engine, name):
    return sorted(engine.sql(f"SELECT * FROM {name}"))


def test_a_table_of_other_rows_is_never_replaced(writing_engine, way):
    engine = fitted(writing_engine)
    engine.table("other", KEYED_T, ROWS)
    engine.sql("CREATE VIEW v AS SELECT * FROM other")
    for source in "v", "t":
        assert "refused" in scoring(engine, way, source, into="other")
    assert rows_of(engine, "other") == ROWS


def test_a_view_of_other_rows_is_never_replaced(writing_engine, way):
    engine = fitted(writing_engine)
    if engine.mysql and way == "careless script":
        pytest.skip("nothing can take back a view's replacement there")
    engine.sql("CREATE VIEW v AS SELECT * FROM t")
    assert "refused" in scoring(engine, way, "t", view="v")
    assert rows_of(engine, "v") == ROWS
    for _ in range(2):
        assert "refused" not in scoring(engine, way, "t", view="live")
    assert len(rows_of(engine, "live")) == 5


def test_predictions_that_the_source_reads_are_not_replaced(writing_engine, way):
    engine = fitted(writing_engine)
    engine.connect().predict("t", id="id", into="scores")
    engine.sql(
        "CREATE VIEW doubtful AS SELECT id FROM scores WHERE probability < 0.9",
        "CREATE VIEW again AS SELECT t.* FROM t JOIN doubtful d ON d.id = t.id",
    )
    before = rows_of(engine, "scores")
    assert "refused" in scoring(engine, way, "again", into="scores")
    assert "refused" in scoring(engine, way, query="SELECT * FROM again", into="scores")
    assert rows_of(engine, "scores") == before
    assert "refused" not in scoring(engine, way, "t", into="scores", where="id < 2")
    assert len(rows_of(engine, "scores")) == 2


def test_rows_are_not_deleted_through_a_view(engine, way):
    fitted(engine).connect().predict("t", id="id", into="scores")
    engine.sql("CREATE VIEW shown AS SELECT * FROM scores")
    assert "not a table" in scoring(engine, way, "t", into="shown", where="id < 2")
    assert len(rows_of(engine, "scores")) == 5


@with_keys
def test_rows_that_refer_to_the_predictions_are_not_deleted(engine, way):
    fitted(engine).sql(
        "CREATE TABLE scores (id BIGINT PRIMARY KEY, predicted TEXT, probability FLOAT)",
        "INSERT INTO scores VALUES (1, 'a', 0.5)",
        "CREATE TABLE reviews (id BIGINT, FOREIGN KEY (id) REFERENCES scores (id)"
        + (")" if engine.name == "duckdb" else " ON DELETE CASCADE)"),
        "INSERT INTO reviews VALUES (1)",
    )
    assert "foreign key" in scoring(engine, way, "t", into="scores")
    assert (rows_of(engine, "reviews"), len(rows_of(engine, "scores"))) == ([(1,)], 1)


@with_keys
def test_an_index_and_a_view_survive(engine, way):
    assert "refused" not in scoring(fitted(engine), way, "t", into="scores", where="id < 2")
    engine.sql("CREATE UNIQUE INDEX by_id ON scores (id)", "CREATE VIEW v AS SELECT * FROM scores")
    tables = engine.tables()
    output = scoring(engine, way, "t", into="scores")
    assert way == "live" or ("refused" not in output and "5" in output)
    assert (len(rows_of(engine, "v")), engine.tables()) == (5, tables)
    with pytest.raises(Exception, match=r"(?i)duplicate|unique"):
        engine.sql("INSERT INTO scores SELECT * FROM scores")


@with_keys
def test_a_result_that_does_not_fit_leaves_the_old_rows(engine, way):
    if engine.mysql and way == "careless script":
        pytest.skip("a failed INSERT does not end the transaction there")
    fitted(engine).connect().predict("t", id="id", into="scores", where="id = 0")
    engine.sql("CREATE UNIQUE INDEX one_each ON scores (probability)")
    scoring(engine, way, "t", into="scores")
    assert len(rows_of(engine, "scores")) == 1


def test_a_failing_query_leaves_the_old_rows(engine, way):
    fitted(engine).connect().predict("t", id="id", into="scores")
    assert "nope" in scoring(engine, way, "t", into="scores", where="nope = 1")
    assert len(rows_of(engine, "scores")) == 5


def test_other_columns_make_a_new_table_live_and_stop_a_script(engine, way, caplog):
    fitted(engine).connect().predict("t", id="id", into="scores", probabilities=True)
    output = scoring(engine, way, "t", into="scores")
    assert "other columns" in (caplog.text if way == "live" else output)
    assert len(rows_of(engine, "scores")[0]) == (3 if way == "live" else 5)


def test_values_are_not_squeezed_into_last_nights_types(engine):
    db = fitted(engine).connect()
    db.predict("t", id="id", into="scores")
    engine.table("coded", "id color size", [("007", "red", "S")])
    db.predict("coded", id="id", into="scores", replace=True)
    engine.insert("t", [(n, "red", "S", "a much longer class") for n in range(5, 30)])
    db.fit("t", target="y", id="id").predict("coded", id="id", into="scores", replace=True)
    assert engine.sql("SELECT id, predicted FROM scores") == [("007", "a much longer class")]


def test_the_command_says_how_many_rows_it_wrote(engine, cli):
    fitted(engine).release()
    command = ["predict", engine.url, "--table", "t", "--replace"]
    for place in ["--into", "scores"], ["--into", "scores"], ["--output", "out.parquet"]:
        assert cli(*command, *place).err == f"Wrote 5 rows to {place[1]}.\n"


def test_a_name_in_another_letter_case_means_the_same_table(engine):
    db = fitted(engine).connect()
    db.predict("t", id="id", into="scores")
    tables = engine.tables()
    db.fit("t", target="y", id="id", model="NB_T", where="id > 0")
    db.predict("t", id="id", into="SCORES", replace=True, where="id < 2")
    assert (engine.tables(), len(rows_of(engine, "scores"))) == (tables, 2)
    assert sum(db.model("nb_t").parameters.class_rows.values()) == 4


@pytest.mark.parametrize("way", ["script", "careless script"], indirect=True)
def test_scripts_leave_tables_that_are_named_like_their_own(writing_engine, way):
    engine, careless = fitted(writing_engine), way == "careless script"
    mine = ["nb_t_merged", "nb_t_priors_new", "m_bins"]
    for name in mine:
        engine.table(name, KEYED_T, ROWS)
    options = {"dialect": engine.name, "columns": KEYED_T, "id": "id", "target": "y"}
    assert engine.run_script(emit.update("t", model="nb_t", **options), careless)[0]
    engine.run_script(emit.fit("t", model="m", replace=True, **options), careless)
    assert [rows_of(engine, name) for name in mine] == [ROWS] * 3


@only_on("postgresql")
def test_a_partition_is_part_of_the_source(engine, way):
    fitted(engine).sql(
        "CREATE TABLE parts (LIKE t, predicted TEXT, probability FLOAT) PARTITION BY LIST (y)",
        "CREATE TABLE part_a PARTITION OF parts FOR VALUES IN ('a')",
        "CREATE TABLE part_b PARTITION OF parts FOR VALUES IN ('b')",
        "INSERT INTO parts SELECT * FROM t",
    )
    assert "is read" in scoring(engine, way, "parts", into="part_b")
    assert "is read" in scoring(engine, way, "part_b", into="parts")
    assert len(rows_of(engine, "parts")) == 5


@only_on("postgresql")
def test_foreign_tables_are_read_and_never_replaced(engine, way):
    url = sa.make_url(engine.url)
    fitted(engine).connect().predict("t", into="scores")
    engine.sql(
        "CREATE EXTENSION postgres_fdw",
        "CREATE SERVER here FOREIGN DATA WRAPPER postgres_fdw"
        f" OPTIONS (host '{url.host}', port '{url.port}', dbname '{url.database}')",
        f"CREATE USER MAPPING FOR PUBLIC SERVER here OPTIONS (password '{url.password}')",
        "CREATE SCHEMA far",
        "IMPORT FOREIGN SCHEMA public LIMIT TO (t, scores) FROM SERVER here INTO far",
        "ALTER FOREIGN TABLE far.t RENAME TO far_t",
        "ALTER FOREIGN TABLE far.scores RENAME TO far_scores",
    )
    assert "is read" in scoring(engine, way, "far.far_t", into="t")
    assert "is read" in scoring(engine, way, "far.far_scores", into="scores")
    assert "not a table" in scoring(engine, way, "t", into="far.far_scores")
    assert (rows_of(engine, "t"), len(rows_of(engine, "scores"))) == (ROWS, 5)
    db = engine.connect()
    far = db.fit("far.far_t", target="y", id="id")
    assert far.parameters.counts == db.model("nb_t").parameters.counts
    assert db.evaluate("far.far_t", target="y", exclude="id", folds=5).rows == 5


@only_on("postgresql")
def test_grants_and_row_security_survive(engine, way):
    role = f"nightly{os.getpid()}"
    fitted(engine).connect().predict("t", id="id", into="scores")
    engine.sql(
        f"DROP ROLE IF EXISTS {role}",
        f"CREATE ROLE {role}",
        f"GRANT ALL ON ALL TABLES IN SCHEMA public TO {role}",
        "ALTER TABLE scores ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY some_rows ON scores USING (id < 2) WITH CHECK (TRUE)",
    )
    assert "refused" not in scoring(engine, way, "t", into="scores")
    assert engine.sql(f"SET ROLE {role}", "SELECT COUNT(*) FROM scores") == [(2,)]
    engine.sql(f"ALTER DATABASE {engine.database} SET role = {role}")  # who sees only two
    assert "refused" not in scoring(engine, way, "t", into="scores", where="id > 0")
    assert engine.sql("SET ROLE NONE", "SELECT COUNT(*) FROM scores") == [(4,)]


@only_on("mariadb", "mysql")
def test_a_grant_survives(engine, way):
    account = f"'nightly{os.getpid()}'@'127.0.0.1'"
    fitted(engine).connect().predict("t", id="id", into="scores")
    engine.sql(f"DROP USER IF EXISTS {account}", f"CREATE USER {account}")
    engine.sql(f"GRANT SELECT (predicted) ON scores TO {account}")
    before = engine.sql(f"SHOW GRANTS FOR {account}")
    assert "refused" not in scoring(engine, way, "t", into="scores")
    assert engine.sql(f"SHOW GRANTS FOR {account}") == before


@only_on("postgresql")
def test_a_search_path_makes_no_second_table(engine, way):
    db = fitted(engine).connect()
    db.predict("t", id="id", into="scores")
    db.predict("t", id="id", view="live")
    engine.sql("CREATE SCHEMA ana", f"ALTER DATABASE {engine.database} SET search_path=ana,public")
    if way == "live":
        engine.connect().fit("t", target="y", id="id", where="id > 0")
    else:
        options = {"dialect": "postgresql", "columns": KEYED_T, "id": "id", "target": "y"}
        assert engine.run_script(emit.fit("t", where="id > 0", **options))[0]
    assert "refused" not in scoring(engine, way, "t", into="scores", where="id < 2")
    assert "exists" in scoring(engine, way, "t", into="scores", replace=False)
    assert ("refused" in scoring(engine, way, "t", view="live")) == (way != "live")
    assert engine.sql("SELECT * FROM information_schema.tables WHERE table_schema = 'ana'") == []
    assert len(rows_of(engine, "public.scores")) == 2
    assert engine.sql("SELECT SUM(freq) FROM public.nb_t_priors") == [(4,)]


@pytest.mark.parametrize("name", ["duckdb", "sqlite"])
def test_an_embedded_engine_writes_where_it_reads(name):
    if name == "duckdb":
        connection = duckdb.connect().execute("CREATE SCHEMA home; USE home")
    else:
        connection = sqlite3.connect(":memory:", isolation_level=None)
        connection.execute("ATTACH ':memory:' AS home")
    connection.execute("CREATE TABLE home.t (id INT, color TEXT, size TEXT, y TEXT)")
    connection.executemany("INSERT INTO home.t VALUES (?, ?, ?, ?)", ROWS)
    db = nbsql.connect(connection)
    db.fit("t", target="y", id="id", model="home.nb_t").predict("t", into="home.scores")
    if name == "duckdb":
        connection.execute("SET search_path = 'main,home'")
    db.fit("t", target="y", id="id", where="id > 0").predict(
        "t", id="id", into="scores", replace=True, where="id < 2"
    )
    assert connection.execute("SELECT COUNT(*) FROM home.scores").fetchall() == [(2,)]
    assert connection.execute("SELECT SUM(freq) FROM home.nb_t_priors").fetchall() == [(4,)]
    assert db.models("main") == []


def test_duckdb_tells_tables_of_one_name_apart():
    connection = duckdb.connect().execute("CREATE SCHEMA s; CREATE SCHEMA out")
    for name in "main.t", "s.t":
        connection.execute(f"CREATE TABLE {name} (id INT, color TEXT, size TEXT, y TEXT)")
        connection.executemany(f"INSERT INTO {name} VALUES (?, ?, ?, ?)", ROWS)
    connection.execute("CREATE VIEW s.v AS SELECT * FROM t; CREATE VIEW w AS SELECT * FROM s.t")
    model = nbsql.connect(connection).fit("s.v", target="y", id="id")
    with pytest.raises(nbsql.Error, match=r"s\.t is read"):
        model.predict("s.v", into="s.t", replace=True)
    assert connection.sql("FROM s.t").fetchall() == ROWS
    for _ in range(2):
        model.predict("w", into="out.t", replace=True)


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_a_file_of_other_rows_is_not_replaced(tmp_path, suffix):
    connection, path = duckdb.connect(), tmp_path / f"rows.{suffix}"
    connection.execute("CREATE TABLE t AS FROM (VALUES ('u', 'a'), ('w', 'b')) t(v, y)")
    model = nbsql.connect(connection).fit("t", target="y")
    model.explain("t", output=str(path))
    before = path.read_bytes()
    with pytest.raises(nbsql.Error, match="no such predictions"):
        model.predict("t", output=str(path), replace=True)
    assert path.read_bytes() == before
    path.write_bytes(b"")
    for _ in range(2):
        model.predict("t", output=str(path), replace=True)
    with pytest.raises(nbsql.Error, match="is read"):
        model.predict(query="FROM t", where=f"v <> '{path}'", output=str(path), replace=True)


QUERIES = [
    "SELECT * FROM -- last night's\n scores",
    "SELECT * FROM /* all */ (SELECT s.* FROM (SELECT 1 AS k) one, scores s WHERE s.id >= 0) s",
    "SELECT t.id AS id, t.color AS color, t.size AS size FROM t JOIN t u ON u.id = t.id, scores",
    "WITH old AS (SELECT * FROM scores) SELECT * FROM old",
]
OWN_QUERIES = {
    "duckdb": ["FROM query_table('scores')", "FROM query('SELECT * FROM scores')", "FROM old()"],
    "postgresql": ["SELECT * FROM ONLY scores", "TABLE public.scores", "SELECT * FROM old()"],
    "clickhouse": ["SELECT * FROM `scores`", "FROM scores SELECT *"],
    "sqlite": ["SELECT * FROM [scores]", "SELECT * FROM 'scores'"],
}
FUNCTIONS = {
    "duckdb": "CREATE MACRO old() AS TABLE FROM scores",
    "postgresql": "CREATE FUNCTION old() RETURNS SETOF scores AS 'TABLE scores' LANGUAGE sql",
}


@pytest.mark.parametrize("way", ["live", "script"], indirect=True)
def test_however_a_query_spells_the_table_that_it_reads(engine, way):
    fitted(engine).connect().predict("t", into="scores")
    engine.sql(FUNCTIONS.get(engine.name, "SELECT 1"))
    for query in QUERIES + OWN_QUERIES.get(engine.name, []):
        assert "is read" in scoring(engine, way, query=query, into="scores"), query
    assert len(rows_of(engine, "scores")[0]) == 6
    query = "SELECT t.*, 'from scores' AS scores FROM t ORDER BY id, scores"
    for _ in range(2):
        assert "refused" not in scoring(engine, way, query=query, into="new_scores")
        assert "is read" not in scoring(engine, way, query=query, into="scores")
