"""Real tables: odd types and names, changed columns, and things that must not be overwritten."""

import subprocess
from datetime import date

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx
from samples import LENS_COLUMNS, LENSES, T, flat

import nbsql

UUIDS = ["00000000-0000-0000-0000-00000000000" + digit for digit in "12"]


def test_native_types(engine, caplog):
    mood = "ENUM('up', 'down')"
    if engine.name == "postgresql":
        engine.sql(f"CREATE TYPE mood AS {mood}")
    native = {
        "postgresql": ["mood", "UUID", "TIMESTAMPTZ", "JSONB", "BYTEA"],
        "duckdb": [mood, "UUID", "TIMESTAMPTZ", "JSON", "BLOB"],
        "clickhouse": [mood, "UUID", "DateTime('Asia/Tokyo')", "JSON", "Array(UInt8) NOT NULL"],
        "sqlite": ["TEXT", "UUID", "DATETIME", "JSON", "BLOB"],
    }.get(engine.name, [mood, "CHAR(36)", "TIMESTAMP NULL", "JSON", "BLOB"])
    names = ["mood", "uid", "at", "doc", "bytes", "code", "price", "flag", "y"]
    engine.table(
        "t",
        dict(zip(names, [*native, "CHAR(5)", "DECIMAL(8, 2)", "BOOLEAN", native[0]], strict=True)),
        [],
    )
    blob = {"postgresql": "'\\xff'", "duckdb": "'\\xff'", "clickhouse": "[255]"}
    blob = blob.get(engine.name, "X'ff'")
    for n, label in enumerate(["up", "down"]):
        engine.sql(
            f"INSERT INTO t VALUES ('{label}', '{UUIDS[n]}', '2024-01-0{n + 1} 10:00:00', '{{}}',"
            f" {blob}, 'c{n}', {n}.25, {bool(n)}, '{label}')"
        )
    model = engine.connect().fit("t", target="y", exclude="doc" * (engine.name == "mariadb"))
    assert model.features == ["mood", "uid", "at", "code", "price", "flag"]
    assert "'bytes'" in caplog.text
    assert {value for value, _ in model.parameters.counts.of("code")} == {"c0", "c1"}
    rows = list(model.predict("t"))
    assert [row.predicted for row in rows] == [row.y for row in rows]
    for row in rows:
        assert model.predict_one(dict(row)).probability == approx(row.probability, abs=1e-15)


def test_a_time_zone_setting_does_not_move_a_row():
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE t AS SELECT TIMESTAMPTZ '2024-01-01 00:00:00+00' + TO_HOURS(i) AS at,"
        " i > 1 AS y FROM range(4) r(i)"
    )
    model = nbsql.connect(connection).fit("t", target="y")
    connection.execute("SET TimeZone = 'Asia/Tokyo'")
    assert [row.predicted for row in model.predict("t", id="y")] == [False, False, True, True]


def test_numbers_imported_into_sqlite_as_text(tmp_path):
    lines = [
        f"{n * 7 % 40 if n % 9 else 'NA'},00{n % 3},{'ab'[n * 7 % 40 > 19]}\n" for n in range(40)
    ]
    (tmp_path / "t.csv").write_text("x,zip,y\n" + "".join(lines))
    try:
        subprocess.run(["sqlite3", "t.db", ".import --csv t.csv t"], cwd=tmp_path, check=True)
    except FileNotFoundError:
        pytest.skip("needs the sqlite3 client")
    imported = nbsql.connect(tmp_path / "t.db").fit("t", target="y")
    direct = nbsql.connect(tmp_path / "t.csv").fit(target="y", model=tmp_path / "m.json")
    assert imported.parameters.counts == direct.parameters.counts
    assert imported.parameters.edges == direct.parameters.edges


@pytest.mark.parametrize("embedded", ["sqlite"], indirect=True)
def test_mixed_types_in_one_sqlite_column(embedded):
    embedded.sql("CREATE TABLE t (v, x REAL, y)")
    cells = ["1", "1.0", "'1'", "'one'", "'one '", "X'ff'"]
    embedded.sql(*(f"INSERT INTO t VALUES ({v}, {n}, {n % 2})" for n, v in enumerate(cells * 4)))
    db = embedded.connect()
    counts = db.fit("t", target="y").parameters.counts
    assert {value: sum(n.values()) for (value, _), n in counts.of("v").items()} == {
        "1": 12,
        "one": 8,
        "FF": 4,
    }
    embedded.sql("INSERT INTO t VALUES (1, '12 kg', 1)")
    for job in lambda: db.fit("t", target="y"), lambda: db.predict("t"):
        with pytest.raises(nbsql.Error, match="'x' of t holds '12 kg'"):
            job()


def test_other_schemas_and_mixed_case(engine):
    schema = {"sqlite": "main", "duckdb": "Sales", "postgresql": "Sales"}.get(
        engine.name, engine.database
    )
    if schema == "Sales":
        engine.sql('CREATE SCHEMA "Sales"')
    engine.table("t", "Color size Y", T)
    engine.sql(f"CREATE TABLE {engine.quote(schema)}.{engine.quote('My Rows')} AS SELECT * FROM t")
    db = engine.connect()
    model = db.fit(f"{schema}.my rows", target="y", model=f"{schema}.Churn")
    model.predict(f"{schema}.My Rows", into=f"{schema}.Out")
    assert db.models(schema) == [f"{schema}.Churn"]
    assert len(engine.sql(f"SELECT * FROM {engine.quote(schema)}.{engine.quote('Out')}")) == 5


def test_views_queries_and_conditions(engine):
    engine.table("Priors", "color size y", [*T, ("green", "S", "c")])
    name = engine.quote("Priors")
    engine.sql(f"CREATE VIEW v AS SELECT * FROM {name} WHERE y <> 'c'")
    db = engine.connect()
    ways = [
        {"table": "v"},
        {"table": "Priors", "where": f"{name}.y <> 'c' -- not these"},
        {"query": f"SELECT * FROM {name} WHERE y NOT LIKE '%c;\n%' ORDER BY y LIMIT 5;"},
        {
            "query": f"WITH Fit AS (SELECT * FROM {name}) SELECT * FROM Fit -- all",
            "where": "y <> 'c'",
        },
    ]
    for way in ways:
        model = db.fit(target="y", smoothing="laplace", model="m", replace=True, **way)
        assert max(row.p_a for row in model.predict(probabilities=True, **way)) == approx(216 / 241)
        assert db.evaluate(target="y", folds=5, **way).rows == 5


def test_a_changed_scoring_column_gives_the_right_answer_or_an_error(engine):
    columns = {"zip": "text", "x": "integer", "day": "date", "y": "text"}
    engine.table("t", columns, [("007", 1, date(2024, 1, 1), "a"), ("8", 9, date(2024, 2, 1), "b")])
    model = engine.connect().fit("t", target="y")

    def predict(columns, row):
        return next(iter(model.predict(engine.table(f"n{len(engine.tables())}", columns, [row]))))

    assert (
        predict({"zip": "text", "x": "text", "day": "date"}, (None, " 8.5", None)).predicted == "b"
    )
    with pytest.raises(nbsql.Error, match=r"no column 'x' in n\d"):
        predict({"zip": "text", "day": "date"}, ("8", None))
    with pytest.raises(nbsql.Error, match="holds 'many'"):
        predict({"zip": "text", "x": "text", "day": "date"}, ("8", "many", None))
    with pytest.raises(nbsql.Error, match=r"'zip' of n\d+ holds numbers"):
        predict({"zip": "integer", "x": "integer", "day": "date"}, (7, 1, None))
    with pytest.raises(nbsql.Error, match="'day'"):
        predict({"zip": "text", "x": "integer", "day": "integer"}, ("8", 1, 20240101))


def test_nothing_is_overwritten_unasked(engine):
    for name in "t", "other", "mine_priors":
        engine.table(name, "color size y", T)
    db = engine.connect()
    model = db.fit("t", target="y")
    engine.sql("CREATE VIEW v AS SELECT * FROM t")
    refusals = {
        "a model of 'y' in t": lambda: db.fit("other", target="y", model="nb_t"),
        "add --replace": lambda: db.fit("t", target="size"),
        "not made by nbsql": lambda: db.fit("t", target="y", model="mine", replace=True),
        "was not made": lambda: db.drop("mine"),
        "other exists": lambda: model.predict("t", into="other"),
        "^T is read": lambda: model.predict("t", into="T", replace=True),
        "^t is read": lambda: model.predict(query="SELECT * FROM t", into="t", replace=True),
        "nb_t_info is read": lambda: model.predict("t", into="nb_t_info", replace=True),
        "^t is read to": lambda: model.predict("v", into="t", replace=True),
    }
    tables = engine.tables()
    for message, job in refusals.items():
        with pytest.raises(nbsql.Error, match=message):
            job()
    assert (engine.tables(), sorted(engine.sql("SELECT * FROM t"))) == (tables, sorted(T))
    assert db.fit("t", target="size", replace=True).classes == ["L", "S"]


def test_a_model_name_that_the_engine_would_cut_short_is_refused(engine):
    engine.table("t", "color size y", T)
    if engine.name in ("duckdb", "sqlite", "clickhouse"):
        assert engine.connect().fit("t", target="y", model="m" * 60).name == "m" * 60
        return
    with pytest.raises(nbsql.Error, match="longer than"):
        engine.connect().fit("t", target="y", model="m" * 60)


def test_limits_name_the_column():
    connection = duckdb.connect()
    connection.execute(
        "CREATE VIEW t AS SELECT 'v' || i // 2 AS v, 'k' || i % 600 AS many,"
        " i % 2 AS y FROM range(2100000) r(i)"
    )
    db = nbsql.connect(connection)
    with pytest.raises(nbsql.Error, match="'many' has more than the limit of 500"):
        db.fit("t", target="many")
    with pytest.raises(nbsql.Error, match="'v' has 1,050,000 different values"):
        db.fit("t", target="y")


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, pl.LazyFrame])
def test_frames(make, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = make(dict(zip(LENS_COLUMNS, map(list, zip(*LENSES, strict=True)), strict=True)))
    db = nbsql.connect(frame)
    model = db.fit(target="lens", id="id")
    rows = model.predict(frame, id="id")
    assert sum(row.predicted == truth[-1] for row, truth in zip(rows, LENSES, strict=True)) == 23
    assert db.evaluate(target="lens", id="id", test=frame).accuracy == 23 / 24
    assert not list(tmp_path.iterdir())
    model.save("m.json")
    assert flat(nbsql.load("m.json").predict(frame, id="id")) == approx(flat(rows))


def test_rows_as_frames(engine):
    engine.table("t", "color size y", T)
    rows = engine.connect().fit("t", target="y").predict("t")
    expected = [dict(row) for row in rows]
    assert (
        rows.to_pandas().to_dict("records")
        == rows.to_polars().to_dicts()
        == rows.to_arrow().to_pylist()
        == expected
    )
    assert engine.select(rows.sql) == list(rows)


@pytest.mark.parametrize("values", [2, 200])
def test_duckdbs_default_collation_is_overruled(values):
    rows = [(f"{v}{n}", y) for n in range(values) for v, y in (("US", "a"), ("us", "A"))] * 2
    results = []
    for collation in "binary", "nocase":
        connection = duckdb.connect(config={"default_collation": collation})
        connection.execute("CREATE TABLE t (id INTEGER, v TEXT, y TEXT)")
        connection.executemany(
            "INSERT INTO t VALUES (?, ?, ?)", [(n, *r) for n, r in enumerate(rows)]
        )
        db, blind = (
            nbsql.connect(connection),
            {"dialect": "duckdb", "columns": "id:integer,v:text,y:text"},
        )
        model = db.fit("t", target="y", id="id")
        script = nbsql.emit.evaluate("t", target="y", id="id", **blind)
        outputs = (
            model.predict("t", id="id"),
            model.explain("t", id="id"),
            connection.sql(script).fetchall(),
        )
        results.append([flat(sorted(each, key=str)) for each in outputs])
    assert flat(results[1]) == approx(flat(results[0]))


def test_many_values_under_a_memory_cap(tmp_path):
    connection = duckdb.connect(
        tmp_path / "t.duckdb", config={"memory_limit": "120MB", "threads": 2}
    )
    connection.execute(
        "CREATE TABLE t AS SELECT 'value_' || i // 3 AS v, 'value_' || i // 2 AS more, i % 2 AS y"
        " FROM range(2100000) r(i)"
    )
    db = nbsql.connect(connection)
    with pytest.raises(nbsql.Error, match="'more' has 1,050,000 different values"):
        db.fit("t", target="y")
    model = db.fit("t", target="y", features="v", where="rowid < 1200000")
    assert model.parameters.counts.size() == 2 * 400_000 + 2
    assert connection.sql("SELECT COUNT(*) FROM nb_t_weights").fetchall() == [(800_002,)]
