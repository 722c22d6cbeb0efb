"""Where ClickHouse answers otherwise than other engines, and says nothing. DuckDB is the judge."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import engines
import pytest
from conftest import only_on
from pytest import approx
from samples import KEYED_T, MIXED_COLUMNS, T, flat, keyed, mixed

import nbsql
from nbsql import emit

pytestmark = only_on("clickhouse")

KEYED = {"target": "y", "id": "id"}
# Without Nullable, the gaps of outer joins and windows are filled with 0 or ''.
FIRM = {"text": "String NOT NULL", "integer": "Int64 NOT NULL", "number": "Float64 NOT NULL"}
COLUMNS = {"id": "integer", "v": "text", "x": "number", "y": "text"}
ROWS = [
    (n, ["", "u", "w"][n % 3], n % 7 - 5.0, ["", "b"][n % 3 == 1 or n % 7 > 4]) for n in range(42)
]
NEW = [(1, "", -9.0, "new"), (2, "unseen", 0.0, ""), (3, "u", 9.0, "b"), (4, "w", -4.0, "")]


@pytest.fixture
def duck(tmp_path_factory):
    engine = engines.Engine("duckdb", tmp_path_factory.mktemp("duck"))
    yield engine
    engine.close()


def on_both(engine, duck, name, columns, rows):
    duck.table(name, columns, rows)
    engine.table(name, {column: FIRM[kind] for column, kind in columns.items()}, rows)


def alike(rows):
    return approx(flat(sorted(rows)), abs=1e-9)


def counts(model):
    return model.parameters.counts.freq


@pytest.mark.parametrize(
    "options",
    [{"bins": 3}, {"gaussian": "x"}, {"binning": "width", "bins": 3, "missing": "category"}],
    ids=["quantile", "gaussian", "width"],
)
def test_gaps_in_joins_and_windows_are_not_zeros(engine, duck, options):
    """The lowest bin lies below 0, a category has no bin, and a count of 0 needs its floor."""
    on_both(engine, duck, "t", COLUMNS, ROWS)
    on_both(engine, duck, "fresh", COLUMNS, NEW)
    expected = alike(duck.connect().fit("t", **KEYED, **options).predict("fresh", id="id"))
    blind = {"dialect": "clickhouse", "columns": COLUMNS, **KEYED, **options}
    assert engine.run_script(emit.fit("t", **blind))[0]
    assert flat(sorted(engine.connect().predict("fresh", id="id"))) == expected
    blind = {name: value for name, value in blind.items() if name not in ("bins", "binning")}
    assert flat(sorted(engine.select(emit.predict("fresh", model="nb_t", **blind)))) == expected


def test_an_undecided_row_and_an_unknown_class_are_not_the_empty_class(engine, duck):
    on_both(engine, duck, "t", COLUMNS, ROWS)
    on_both(engine, duck, "fresh", COLUMNS, NEW)
    answers = []
    for each in duck, engine:
        blind = {"dialect": each.name, "columns": COLUMNS, **KEYED, "threshold": 0.99}
        each.connect().fit("t", **KEYED)
        each.release()
        predicted = sorted(each.select(emit.predict("fresh", model="nb_t", **blind)))
        figures = each.select(emit.evaluate("t", test="fresh", cost={("b", ""): 5}, **blind))
        answers.append(flat(predicted + figures))
    assert None in answers[0]
    assert answers[1] == approx(answers[0], abs=1e-9)


def test_null_and_unseen_values_find_no_weight(engine):
    """An index out of range gives 0, and under each NULL lies an empty text or a 0."""
    engine.table("t", COLUMNS, ROWS)
    rows = [(1, None, None, None), (2, "unseen", None, None), (3, "", 0.0, None)]
    engine.table("fresh", COLUMNS, rows)
    model = engine.connect().fit("t", **KEYED)
    blank, unseen, empty = sorted(model.predict("fresh", id="id", reasons=2))
    assert blank.probability == unseen.probability == approx(22 / 42)
    assert blank.reason_1 is unseen.reason_1_weight is None
    assert empty.probability == approx(model.predict_one({"v": "", "x": 0.0}).probability)


def test_null_stays_null_in_a_table_of_predictions(engine):
    engine.table("t", KEYED_T, [*keyed(T), (None, None, None, None)])
    model = engine.connect().fit("t", **KEYED)
    expected = sorted(model.predict("t", threshold=0.7), key=str)
    assert (None,) * 5 + (approx(0.6),) in [tuple(row) for row in expected]
    for _ in range(2):
        model.predict("t", threshold=0.7, into="scores", replace=True)
        assert set(engine.sql("SELECT * FROM scores")) == set(map(tuple, expected))


@pytest.mark.parametrize("way", [{"replace": True}, {"append": True}], ids=["replace", "append"])
def test_a_column_that_cannot_be_null_takes_no_zeros(engine, way):
    engine.table("t", KEYED_T, keyed(T))
    columns = {"id": FIRM["integer"], "predicted": FIRM["text"], "probability": FIRM["number"]}
    engine.table("scores", columns, [(9, "old", 0.5)])
    model = engine.connect().fit("t", **KEYED)
    with pytest.raises(nbsql.Error, match="NULL"):
        model.predict("t", id="id", threshold=0.99999, into="scores", **way)
    assert engine.sql("SELECT * FROM scores") == [(9, "old", 0.5)]


def test_the_widest_integers_do_not_wrap(engine, duck):
    ends = [sign * (2**63 - 1 - n * 10**16) for n in range(30) for sign in (1, -1)]
    rows = [(end, end, "ab"[(end > 0) == (n % 5 > 0)]) for n, end in enumerate(ends)]
    on_both(engine, duck, "t", {"id": "integer", "amount": "integer", "y": "text"}, rows)
    options = {**KEYED, "numeric": "amount", "folds": 3, "seed": 4}
    ours, theirs = (each.connect().evaluate("t", **options) for each in (engine, duck))
    assert (ours.confusion, ours.log_loss) == (theirs.confusion, approx(theirs.log_loss))
    assert engine.connect().fit("t", **KEYED).features == ["amount"]  # it is no counter


def test_a_stage_that_runs_twice_keeps_each_row_with_its_score(engine):
    """Words are scored apart from their rows, which here come in a new order at each reading."""
    rows = [(n % 5, ["good day", "bad day"][n % 2], "ab"[n % 2]) for n in range(60)]
    engine.table("t", {"k": "integer", "body": "text", "y": "text"}, rows)
    model = engine.connect().fit("t", target="y", text="body", exclude="k")
    scored = list(model.predict(query="SELECT * FROM t ORDER BY rand()"))
    assert sorted((row.k, row.body, row.predicted) for row in scored) == sorted(rows)


def test_columns_named_like_nbsqls_own_hide_nothing(engine, duck):
    names = "t best total winner highest s1 s2 place2 place2_score pick1 weight1 n label term class"
    columns = dict.fromkeys(names.split(), "integer") | {"y": "text"}
    rows = [(*(n * step % 4 for step in range(1, 16)), "abc"[n % 3]) for n in range(10)]
    on_both(engine, duck, "t", columns, rows)
    options = {"probabilities": True, "scores": True, "top": 2, "reasons": 1}
    ours, theirs = (
        each.connect().fit("t", target="y").predict("t", **options) for each in (engine, duck)
    )
    assert flat(sorted(ours, key=lambda row: row[:16])) == alike(theirs)


def test_columns_named_like_nbsqls_tables_hide_nothing(engine, duck):
    """Words are scored in the article's form, which has many stages and joins."""
    columns = dict.fromkeys("abcfklorstw", "text") | {"y": "text"}
    rows = [(*(f"v{n * step % 4}" for step in range(1, 12)), "abc"[n % 3]) for n in range(4)]
    on_both(engine, duck, "t", columns, rows)
    ours, theirs = (each.connect().fit("t", target="y", text="w") for each in (engine, duck))
    options = {"reasons": 1, "cutoff": 0.3}
    assert flat(sorted(ours.predict("t", **options))) == alike(theirs.predict("t", **options))
    for name in "lr":
        assert len(list(ours.explain("t", id=name, top=1))) == 4


def test_a_column_whose_parts_would_hide_others_is_refused(engine):
    engine.table("t", {"t": "Tuple(x String) NOT NULL", "x": "text", "y": "text"}, [])
    with pytest.raises(nbsql.Error, match="EXCEPT t"):
        engine.connect().fit("t", target="y")


def test_its_own_types_count_as_their_plain_kinds(engine, duck):
    start = datetime(2024, 3, 31, 20, 30, 0, 250_000)
    types = {
        "low": ("String", "text", lambda n: [None, "u", "w "][n % 3]),
        "mood": (
            "Enum8('it''s (up)' = 5, 'down' = 9)",
            "text",
            lambda n: ["it's (up)", "down"][n % 2],
        ),
        "code": ("FixedString(3)", "text", lambda n: ["a", "abc"][n > 5]),
        "big": ("UInt64", "UBIGINT", lambda n: 2**64 - 1 - n % 2),
        "price": ("Decimal(38, 18)", "DECIMAL(38, 18)", lambda n: Decimal("1234.57") * (n % 4)),
        "flag": ("Bool", "boolean", lambda n: n % 5 == 0),
        "day": ("Date", "date", lambda n: date(2100, 1, 1 + n % 4)),
        "at": ("DateTime64(3, 'UTC')", "timestamp", lambda n: start + timedelta(hours=n * 5)),
        "y": ("Enum16('z' = 1, 'a' = 2)", "text", lambda n: "za"[n % 3 == 0]),
    }
    rows = [(n, *(cell(n) for _, _, cell in types.values())) for n in range(12)]
    for place, each in enumerate((engine, duck)):
        each.table("t", {"id": "integer"} | {name: own[place] for name, own in types.items()}, rows)
    engine.sql(
        "ALTER TABLE t MODIFY COLUMN at Nullable(DateTime64(3, 'Asia/Tokyo')),"
        " MODIFY COLUMN low LowCardinality(Nullable(String))",
        settings={},
    )
    for options in {}, {"categorical": "big,price,day", "calendar": "at"}:
        ours, theirs = (each.connect().fit("t", **KEYED, **options) for each in (engine, duck))
        assert counts(ours) == counts(theirs)
        assert flat(sorted(ours.predict("t", id="id"))) == alike(theirs.predict("t", id="id"))
        for row in ours.predict("t"):
            assert ours.predict_one(dict(row)).probability == approx(row.probability)
            assert (row.code, row.at) == (rows[row.id][3], rows[row.id][8].replace(tzinfo=UTC))


def test_text_that_is_not_utf8_is_refused(engine):
    engine.table("t", "v y", [("u", "a")])
    engine.sql("INSERT INTO t VALUES (unhex('636166e9'), 'b')")
    with pytest.raises(nbsql.Error, match=r"caf\\xe9' is not UTF-8"):
        engine.connect().fit("t", target="y")


def test_a_day_that_no_calendar_has_is_a_stray(engine):
    engine.table(
        "t", {"day": "date", "y": "text"}, [(date(2024, n, 1), "ab"[n % 2]) for n in (1, 2)]
    )
    model = engine.connect().fit("t", target="y")
    for text in "2024-00-00", "2024-01-01 25:00":
        with pytest.raises(nbsql.Error, match="not a date"):
            model.predict(query=f"SELECT '{text}' AS day")


def test_backslashes_and_percent_signs_stay_in_names_and_values(engine):
    names = ["a\\", 'b\\"; --', "100%% {x:String}"]
    rows = [(*names, "\\"), (*reversed(names), "%%\\'\n")]
    engine.table("t\\", dict.fromkeys([*names, "y\\n"], "text"), rows)
    model = engine.connect().fit("t\\", target="y\\n")
    for _ in range(2):
        model.predict("t\\", into="s\\", replace=True)
    assert model.features == names
    assert {row[:5] for row in engine.sql(r"SELECT * FROM `s\\`")} == {(*r, r[3]) for r in rows}


def test_a_model_beyond_the_default_size_of_a_query(engine):
    value = "concat(repeat('long ', 20), toString(number % 3000))"
    rows = f"SELECT number AS id, {value} AS v, toString(number % 2) AS y FROM numbers(6000)"
    engine.sql(f"CREATE TABLE t ORDER BY id AS {rows}")
    model = engine.connect().fit("t", **KEYED)
    model.save("m.json")
    assert all(row.predicted == row.y for row in model.predict("t"))
    script = emit.predict("t", dialect="clickhouse", model="m.json", where="id = 1", id="id")
    assert len(script) > 2**18
    assert engine.run_script(script)[1].startswith("1\t1\t")
    with nbsql.connect(engine.url_of("reader")) as db, pytest.raises(nbsql.Error, match="too long"):
        list(db.predict("t", model="m.json"))


def test_old_versions_of_rows_are_pointed_out(engine, caplog):
    engine.sql(
        "CREATE TABLE t (id Int64 NOT NULL, v String, y String)"
        " ENGINE = ReplacingMergeTree ORDER BY id",
        "SYSTEM STOP MERGES t",
        "INSERT INTO t VALUES (1, 'u', 'a'), (2, 'w', 'old')",
        "INSERT INTO t VALUES (2, 'w', 'b')",
    )
    db = engine.connect()
    assert db.fit("t", **KEYED).classes == ["a", "b", "old"]
    assert caplog.text.count("--query 'SELECT * FROM t FINAL'") == 1
    assert db.fit(query="SELECT * FROM t FINAL", **KEYED).classes == ["a", "b"]


def test_the_users_query_means_what_it_does_in_their_client(engine):
    engine.table("t", KEYED_T, keyed(T))
    query = (
        "SELECT t.id * 2 AS id, z.n AS n, y FROM t"
        " LEFT JOIN (SELECT 4 AS k, 7 AS n) z ON z.k = t.id WHERE id > 2"
    )
    model = engine.connect().fit(query=query, target="y", features="n")
    assert sorted(row[:3] for row in model.predict(query=query)) == sorted(engine.sql(query))


@pytest.mark.parametrize("user", ["reader", "contrary"])
def test_no_setting_changes_a_view_a_select_or_a_live_run(engine, duck, user):
    options = {"target": "class", "id": "id", "gaussian": "amount", "calendar": "day"}
    for each in engine, duck:
        each.table("t", MIXED_COLUMNS, mixed(60))
    theirs = duck.connect().fit("t", **options)
    expected = alike(theirs.predict("t", id="id"))
    engine.connect().fit("t", **options).predict("t", id="id", view="live")
    blind = emit.predict("t", dialect="clickhouse", columns=MIXED_COLUMNS, model="nb_t", **options)
    for select in "SELECT * FROM live", blind:
        assert flat(sorted(engine.sql(select, user=user))) == expected
    with nbsql.connect(engine.url_of(user)) as db:
        assert (
            flat(sorted(db.fit("t", model="m.json", **options).predict("t", id="id"))) == expected
        )
        judged = db.evaluate("t", target="class", id="id", folds=2)
    assert judged.log_loss == approx(
        duck.connect().evaluate("t", target="class", id="id", folds=2).log_loss
    )
