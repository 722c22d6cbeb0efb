"""A value means the same on its way in, however it is stored or spelt."""

import random
import re
import sqlite3
from datetime import date, time, timedelta
from pathlib import Path

import duckdb
import jinja2
import numpy as np
import pandas as pd
import pytest
from conftest import only_on
from pytest import approx

import nbsql
from nbsql import emit
from nbsql.engines import engine_names


def predicted(rows):
    return [row.predicted for row in sorted(rows, key=lambda row: row[0])]


@pytest.mark.parametrize("labels", [("0", "1"), ("false", "true"), ("no", "yes")])
def test_marks_among_numeric_or_boolean_labels_are_no_class(engine, caplog, labels):
    rows = [("u", labels[0]), ("w", labels[1]), ("w", "NA"), ("w", "")] * 5
    engine.table("t", "v y", rows)
    db = engine.connect()
    model = db.fit("t", target="y")
    assert model.parameters.class_rows == dict.fromkeys(labels, 5)
    assert "Left out 10 rows that have no label" in caplog.text
    assert model.update("t").parameters.class_rows == dict.fromkeys(labels, 10)
    assert db.evaluate("t", target="y", folds=2).rows == 10
    assert db.evaluate("t", target="y", test="t").rows == 10
    assert engine.run_script(emit.fit("t", source=db, target="y"))[0]
    assert engine.connect().model().classes == list(labels)


def test_marks_among_vertical_labels_are_no_class_but_among_words_they_are():
    cells = [(n, a, v) for n, y in enumerate("01?") for a, v in (("v", y), ("y", y))]
    frame = pd.DataFrame(cells, columns=["id", "a", "v"])
    assert nbsql.connect(frame).fit(long="id,a,v", target="y").classes == ["0", "1"]
    frame = pd.DataFrame({"v": list("uvw"), "y": ["hard", "none", "soft"]})
    assert nbsql.connect(frame).fit(target="y").classes == ["hard", "none", "soft"]


@pytest.mark.parametrize("mark", ["", "NA"])
def test_a_sqlite_boolean_with_marks_in_it(mark):
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (flag BOOLEAN, y BOOLEAN)")
    cells = [0, "false", "no", 1, "TRUE", "yes", mark, mark, mark] * 10
    connection.executemany("INSERT INTO t VALUES (?, ?)", zip(cells, cells[::-1], strict=True))
    parameters = nbsql.connect(connection).fit("t", target="y").parameters
    assert parameters.class_rows == {"false": 30, "true": 30}
    assert parameters.counts.of("flag") == {("true", "-"): {"true": 30}}


def test_values_that_differ_by_case_alone_are_named(engine, caplog):
    engine.table("t", "island y", [("Biscoe", "Yes"), ("biscoe", "yes"), ("Dream", "no")])
    assert len(engine.connect().fit("t", target="y").classes) == 3
    assert "'Yes' and 'yes' in 'y'; 'Biscoe' and 'biscoe' in 'island'" in caplog.text


SPELLINGS = {
    "boolean": ("boolean", [True, False]),
    "integer": ("integer", [1, 0]),
    "title": ("text", ["True", "False"]),
    "words": ("text", ["Y", "N"]),
}


@pytest.mark.parametrize("fitted", ["boolean", "title", "words"])
def test_booleans_however_spelt(engine, fitted):
    for name, (kind, cells) in SPELLINGS.items():
        columns = {"id": "integer", "flag": kind, "y": "text"}
        engine.table(f"{name}_t", columns, [(1, cells[0], "yes"), (2, cells[1], "no")])
    model = engine.connect().fit(f"{fitted}_t", target="y", id="id")
    is_boolean = model.kinds == {"flag": "boolean"}
    for name in SPELLINGS if is_boolean else ["boolean", "integer"]:
        assert predicted(model.predict(f"{name}_t")) == ["yes", "no"]
    for flag in True, np.True_, 1:
        assert model.predict_one({"flag": flag}).predicted == "yes"
    assert model.predict_one({"flag": False}).predicted == "no"
    doubled = {cell: 2 * freq for cell, freq in model.parameters.counts.freq.items()}
    assert model.update("boolean_t").parameters.counts.freq == doubled
    if is_boolean:
        engine.insert("integer_t", [(3, 2, "no")])
        with pytest.raises(nbsql.Error, match="holds '2', which is not true or false"):
            model.predict("integer_t")


def test_a_model_of_a_csv_scores_what_pandas_reads_from_it(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("flag,day,y\nTrue,2024-01-01,yes\nFalse,2024-02-01,no\n,,no\nTrue,,yes\n")
    model = nbsql.connect(path).fit(target="y", model=tmp_path / "m.json")
    assert model.predict_one({"flag": True}).predicted == "yes"
    expected = approx([row.probability for row in model.predict()])
    assert [row.probability for row in model.predict(pd.read_csv(path))] == expected


def test_dates_in_text_are_read_or_refused(engine):
    rows = [(date(2024, 1, 1), "a"), (date(2024, 3, 1), "b")]
    engine.table("t", {"day": "date", "y": "text"}, rows)
    engine.table("new", "day", [("2024-01-05",), ("2024-02-25 10:00:00",)])
    model = engine.connect().fit("t", target="y")
    assert predicted(model.predict("new")) == ["a", "b"]
    engine.insert("new", [("01/02/2024",)])
    with pytest.raises(nbsql.Error, match="'01/02/2024', which is not a date"):
        model.predict("new")


def test_a_32_bit_float_on_an_edge_is_in_the_lower_bin(writing_engine):
    engine = writing_engine
    native = "FLOAT" if engine.mysql or engine.name == "spark" else "REAL"
    engine.table("t", {"id": "integer", "v": native, "y": "text"}, [])
    engine.sql("INSERT INTO t VALUES (1, 0.1, 'a'), (2, 0.2, 'b'), (3, 0.7, 'b')")
    options = {"target": "y", "id": "id", "edges": "v=0.1"}
    db = engine.connect()
    model = db.fit("t", **options)
    assert model.parameters.counts.of("v") == {("1", "-"): {"a": 1}, ("2", "-"): {"b": 2}}
    rows = list(model.predict("t"))
    assert predicted(rows) == ["a", "b", "b"]
    assert [model.predict_one(dict(row)).predicted for row in sorted(rows)] == ["a", "b", "b"]
    assert model.predict_one({"v": np.float32(0.1)}).predicted == "a"
    categories = db.fit("t", target="y", id="id", categorical="v", model="m.json")
    assert sorted(categories.parameters.counts.values(9)["v"]) == ["0.1", "0.2", "0.7"]

    blind = {"dialect": engine.name, "columns": "id:integer,v:number,y:text", **options}
    assert engine.run_script(emit.fit("t", **blind))[0]
    assert engine.connect().model().parameters.counts == model.parameters.counts
    connected = emit.predict("t", source=engine.connect())
    for script in emit.predict("t", model="nb_t", **blind), connected:
        assert [row[-2] for row in sorted(engine.select(script))] == ["a", "b", "b"]


def test_32_bit_floats_fall_in_the_bins_of_the_decimals_they_stand_for():
    draw = random.Random(5)
    decimals = [round(draw.uniform(-9, 9), draw.randrange(1, 4)) for _ in range(400)]
    frame = pd.DataFrame({"v": decimals, "y": [draw.choice("ab") for _ in decimals]})
    edges = sorted({*decimals[:40], *(each + 1e-9 for each in decimals[40:60])})
    edges = sorted({*edges, *(each - 1e-9 for each in decimals[60:80])})
    wide, narrow = (
        nbsql.connect(frame.astype({"v": width})).fit(target="y", edges={"v": edges})
        for width in ("float64", "float32")
    )
    assert narrow.parameters.counts == wide.parameters.counts


SPANS = {
    "duckdb": {"TIME": ["08:30:00", "17:45:00"], "INTERVAL": ["5 minutes", "2 days"]},
    "sqlite": {"TIME": ["08:30:00", "17:45:00"]},
    "mariadb": {"TIME": ["08:30:00", "17:45:00"]},
    "clickhouse": {"Time": ["08:30:00", "17:45:00"]},
    "mysql": {"TIME": ["08:30:00", "17:45:00"]},
}
SPANS["postgresql"] = SPANS["duckdb"] | {"MONEY": ["1.50", "1234.25"], "TIME": ["04:00", "24:00"]}
BETWEEN = {
    "TIME": (time(9), "16:00"),
    "INTERVAL": (timedelta(hours=1), "2 days"),
    "MONEY": (9, 900),
}


@pytest.mark.parametrize("options", [{}, {"numeric": "v"}, {"gaussian": "v"}])
def test_durations_times_and_money_are_numbers(engine, options):
    for native, cells in SPANS[engine.name].items():
        name = engine.table(native.lower() + "_t", {"id": "integer", "v": native, "y": "text"}, [])
        for number in range(4):
            engine.sql(
                f"INSERT INTO {name} VALUES ({number}, '{cells[number % 2]}', '{number % 2}')"
            )
        model = engine.connect().fit(name, target="y", id="id", **options)
        rows = sorted(model.predict(name))
        assert (model.kinds, predicted(rows)) == ({"v": "number"}, list("0101"))
        assert [model.predict_one(dict(row)).predicted for row in rows] == list("0101")
        assert [model.predict_one({"v": v}).predicted for v in BETWEEN[native.upper()]] == [
            "0",
            "1",
        ]


@only_on("mariadb")
def test_bits_and_zero_dates_score_alike_in_python(engine):
    engine.table("t", {"flag": "BIT(1)", "day": "date", "y": "text"}, [])
    engine.insert("t", [(0, "2024-01-01", "a"), (1, "0000-00-00", "b"), (1, "2024-02-01", "b")])
    model = engine.connect().fit("t", target="y")
    for row in model.predict("t"):
        assert model.predict_one(dict(row)).probability == approx(row.probability)


@only_on("duckdb", "postgresql")
def test_infinite_dates_are_missing_and_come_back(engine):
    engine.table("t", {"id": "integer", "day": "date", "at": "timestamp", "y": "text"}, [])
    for number, moment in enumerate(["2024-01-01", "2024-03-01", "infinity", "-infinity"]):
        engine.sql(f"INSERT INTO t VALUES ({number}, '{moment}', '{moment}', '{number % 2}')")
    for options in {}, {"categorical": "day"}, {"gaussian": "day"}, {"binning": "width"}:
        model = engine.connect().fit("t", target="y", id="id", **options)
        assert sum(n for cell, n in model.parameters.counts.freq.items() if cell[0] == "day") == 2
        rows = sorted(model.predict("t"))
        assert [row.probability for row in rows[2:]] == [0.5, 0.5]
        assert [row.day for row in rows[2:]] == [date.max, date.min]


@only_on("postgresql")
def test_postgresqls_other_types_are_left_out(engine, caplog):
    engine.sql("CREATE TYPE date_pair AS (a DATE, b DATE)", "CREATE DOMAIN age AS INT")
    others = ["daterange", "int4range", "tstzmultirange", "date_pair", "point", "bit", "tsvector"]
    columns = {f"c_{name}": name for name in others} | {"v": "age", "y": "text"}
    engine.table("t", columns, [(*[None] * len(others), n, "ab"[n]) for n in range(2)])
    engine.sql("UPDATE t SET c_daterange = '[2024-01-01,2024-02-01)'")
    model = engine.connect().fit("t", target="y")
    assert (model.features, "Left out 'c_daterange'" in caplog.text) == (["v"], True)
    assert len(model.predict("t").to_pandas()) == 2


@only_on("duckdb", "postgresql", "mariadb", "mysql", "clickhouse")
def test_an_id_above_the_greatest_signed_integer(engine):
    native = {"duckdb": "UBIGINT", "postgresql": "NUMERIC(20)"}.get(engine.name, "BIGINT UNSIGNED")
    rows = [(2**64 - 1 - n // 2, "uw"[n // 2 % 2], "ab"[n // 2 % 2]) for n in range(40)]
    engine.table("t", {"id": native, "v": "text", "y": "text"}, rows)
    engine.table("once", {"id": native, "v": "text", "y": "text"}, rows[::2])
    db = engine.connect()
    for name in "t", "once":
        assert db.evaluate(name, target="y", id="id", folds=4).accuracy == 1
    model = db.fit("once", target="y", id="id", method="tuned")
    assert max(model.predict("t", id="id").to_pandas()["id"]) == 2**64 - 1


def test_chinese_sentences_are_split(any_engine):
    if any_engine.mysql or any_engine.name == "firebird":
        pytest.skip("words are refused there")
    draw, filler = random.Random(0), "我们今天觉得这个东西真的是非常地"
    rows = []
    for number in range(300):
        word = ["很好", "很差"][number % 2]
        text = "".join(draw.sample(filler, 6)) + word + "".join(draw.sample(filler, 4))
        rows.append((number, text + "ok ดีมาก𠮷", "ab"[number % 2]))
    any_engine.table("t", {"id": "integer", "body": "text", "y": "text"}, rows)
    db, options = any_engine.connect(), {"target": "y", "id": "id", "text": "body"}
    assert db.evaluate("t", **options).accuracy == 1
    model = db.fit("t", model="m.json", **options)
    assert {"好", "ok", "ดี", "ก", "𠮷"} < set(model.parameters.counts.values(99)["body"])
    (row,) = model.predict("t", where=any_engine.quote("id") + " = 1", scores=True)
    assert model.predict_one({"body": row.body}).scores["b"] == approx(row.score_b)


@only_on("duckdb", "postgresql", "spark", "trino", "clickhouse")
def test_a_blind_script_splits_them_too(engine):
    columns = {"id": "integer", "body": "text", "y": "text"}
    engine.table("t", columns, [(1, "真好", "a"), (2, "真差", "b"), (3, "好啊", None)])
    options = {
        "dialect": engine.name,
        "columns": columns,
        "id": "id",
        "target": "y",
        "text": "body",
    }
    assert engine.run_script(emit.fit("t", **options))[0]
    assert sorted(engine.select(emit.predict("t", model="nb_t", **options)))[2][1] == "a"


@pytest.mark.parametrize(
    "source",
    [
        ["postgresql:/ana:hunter2@127.0.0.1/db"],
        ["postgresql:ana:my hunter2@127.0.0.1/db"],
        ["ana:hunter2@127.0.0.1/db"],
        ["ana/hunter2@service"],
        ["host=127.0.0.1 password=hunter2"],
        ["host=127.0.0.1", "password=hunter2"],
        ["host=127.0.0.1", "password", "=", "hunter2"],
        ["Server=127.0.0.1;PWD={a;hunter2}"],
        ["jdbc:postgresql://127.0.0.1/db?password=hunter2"],
        ["postgresql://ana:hunter2/db"],
        ["postgresql://ana:a@hunter2@127.0.0.1/db"],
        ["nosuch://ana:hunter2@127.0.0.1/db"],
        ["sqlite://ana:hunter2@/x.db"],
        ["duckdb:///x.duckdb?password=hunter2"],
        ["t.csv", "--model", "postgresql://ana:hunter2@127.0.0.1/db.json"],
        ["t.csv", "--table", "postgresql://ana:hunter2@h/db"],
    ],
    ids=" ".join,
)
def test_no_password_is_printed(cli, source):
    Path("t.csv").write_text("v,y\nu,a\nw,b\n")
    outcome = cli("fit", *source, "--target", "y", "--verbose")
    assert (outcome.status > 0, "hunter2" in outcome.out + outcome.err) == (True, False)
    if len(source) == 1:
        with pytest.raises(nbsql.Error) as failure:
            nbsql.connect(source[0])
        assert "hunter2" not in repr(failure.value)
        assert failure.value.__suppress_context__ or not failure.value.__context__


@pytest.mark.parametrize("values", [3, 200])
def test_a_value_never_opens_a_jinja_tag(tmp_path, values):
    connection = duckdb.connect().execute("CREATE TABLE t (v TEXT, y TEXT)")
    texts = ["Hi {{ name }}", "{% if x %}", "{{{# c #}", *map(str, range(values))]
    rows = [(text, ["{{ a }}", "{#b"][n < 3]) for n, text in enumerate(texts)]
    connection.executemany("INSERT INTO t VALUES (?, ?)", rows * 2)
    path = str(tmp_path / "m.json")
    nbsql.connect(connection).fit("t", target="y", model=path)
    for dialect in engine_names():
        script = emit.predict("t", dialect=dialect, model=path, probabilities=True)
        assert not re.search(r"\{[{%#]", script)
    script = jinja2.Template(emit.predict("t", dialect="duckdb", model=path)).render()
    assert sorted(row[:2] for row in connection.execute(script).fetchall()) == sorted(rows * 2)


def test_very_long_values_stay_apart_or_are_refused(engine):
    long = "x" * 70_000
    native = "MEDIUMTEXT" if engine.mysql else "text"
    rows = [(long + "1", "a"), (long + "2", "b")]
    engine.table("t", {"v": native, "y": "text"}, rows)
    engine.table("short", {"v": native, "y": "text"}, [("x" * 254, "a"), ("w", "b"), ("w", "b")])
    db = engine.connect()
    assert predicted(db.fit("short", target="y").predict("t")) == ["b", "b"]  # both are unseen
    script = emit.fit("t", source=db, target="y", model="scripted")
    if engine.mysql:
        with pytest.raises(nbsql.Error, match="'v' has a value of 255 characters or more"):
            db.fit("t", target="y")
        assert not engine.run_script(script)[0]
        return
    assert predicted(db.fit("t", target="y").predict("t")) == ["a", "b"]
    assert engine.run_script(script)[0]
    assert predicted(engine.connect().predict("t", model="scripted")) == ["a", "b"]
