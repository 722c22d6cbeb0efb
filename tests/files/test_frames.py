"""pandas, Polars and Arrow frames, whatever their types, order and index."""

import enum
import uuid
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import nbsql

Mood = enum.Enum("Mood", "up down")
DAYS = [date(2024, 1, 1), date(2024, 6, 1)]
MOMENTS = [datetime(2024, 1, 1, 8), datetime(2024, 1, 1, 20)]
SPANS = [timedelta(minutes=5), timedelta(days=2)]
CLOCKS = [time(8, 30), time(17, 45, 1)]
PRICES = [Decimal("1.50"), Decimal("1234.25")]
NUMPY = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
NUMPY += ["float16", "float32", "float64", "longdouble", "bool"]

# Two values that tell the classes apart, and a type.
PANDAS = [
    *(([0, 1], name) for name in NUMPY),
    *(([0, 1], name) for name in ("Int8", "UInt64", "Float32", "boolean", "category")),
    *(([0, 1], name) for name in ("Sparse[float]", "int64[pyarrow]")),
    *((["u", "w"], name) for name in ("str", "string[python]", "category", "object")),
    *((MOMENTS, name) for name in ("datetime64[s]", "datetime64[ns]", "category")),
    (MOMENTS, "datetime64[ns, Asia/Tokyo]"),
    *((SPANS, name) for name in ("timedelta64[s]", "timedelta64[ns]", "category")),
    ([100, 600], "timedelta64[ns]"),
    (["2024-01", "2024-02"], "period[M]"),
    ([pd.Interval(0, 5), pd.Interval(5, 9)], "interval"),
    ([0.1, 0.2], "category"),
    *((values, "object") for values in (DAYS, MOMENTS, SPANS, CLOCKS, PRICES, list(Mood))),
    *((values, "object") for values in ([0, 0.4], [False, True], [1, "one"], [1, 2**70])),
    ([np.float32(0.1), np.int64(2)], "object"),
    ([DAYS[0], MOMENTS[1]], "object"),
    ([MOMENTS[0], MOMENTS[1].replace(tzinfo=UTC)], "object"),
    ([uuid.UUID(int=1), uuid.UUID(int=2)], "object"),
    ([Decimal("1e-50"), Decimal("1e30")], "object"),
]
POLARS = [
    *(([0, 1], each) for each in (pl.Int8, pl.UInt64, pl.Int128, pl.UInt128, pl.Float32)),
    ([0.5, 1.5], pl.Float16),
    ([False, True], pl.Boolean),
    *((["u", "w"], each) for each in (pl.String, pl.Categorical, pl.Enum(["u", "w"]), pl.Object)),
    (DAYS, pl.Date),
    (CLOCKS, pl.Time),
    (SPANS, pl.Duration("ns")),
    (MOMENTS, pl.Datetime("ns", "Europe/Paris")),
    (PRICES, pl.Decimal(10, 2)),
]
ARROW = [
    *((["u", "w"], each) for each in (pa.large_string(), pa.string_view())),
    (["u", "w"], pa.dictionary(pa.int8(), pa.string())),
    (["u", "w"], pa.run_end_encoded(pa.int32(), pa.string())),
    ([5, 7], pa.dictionary(pa.int8(), pa.int64())),
    (DAYS, pa.date64()),
    *((CLOCKS, each) for each in (pa.time32("s"), pa.time64("ns"))),
    (SPANS, pa.duration("ms")),
    ([(0, 1, 0), (1, 0, 0)], pa.month_day_nano_interval()),
    *((PRICES, each) for each in (pa.decimal32(8, 2), pa.decimal256(50, 2))),
    ([uuid.UUID(int=1).bytes, uuid.UUID(int=2).bytes], pa.uuid()),
]
UNCOUNTABLE = [
    *(("pandas", values, "object") for values in ([b"u", b"w"], [[1], ["w"]], [{1}, {2}])),
    *(("pandas", values, "object") for values in ([{"a": 1}, {"b": "w"}], [np.ones(2), "w"])),
    ("pandas", [1j, 2j], "complex128"),
    ("polars", [[1], [2]], pl.Array(pl.Int8, 1)),
    ("polars", [{"a": 1}, {"a": 2}], pl.Struct({"a": pl.Int8})),
    ("polars", [b"u", b"w"], pl.Binary),
    ("arrow", [[1], [2]], pa.list_view(pa.int8())),
    ("arrow", [[("a", 1)], []], pa.map_(pa.string(), pa.int8())),
    ("arrow", ["{}", "[]"], pa.json_()),
    ("arrow", [[Decimal(1)], []], pa.list_(pa.decimal256(50))),
]


def frame_of(library, values, dtype):
    others = {"other": ["k"] * 6, "y": list("ab") * 3}
    if library == "pandas":
        return pd.DataFrame({"x": pd.Series(values * 3, dtype=dtype), **others})
    if library == "polars":
        return pl.DataFrame({"x": pl.Series(values * 3, dtype=dtype), **others})
    return pa.table({"x": pa.array(values * 3, dtype), **others})


def predicted(rows):
    return "".join(row.predicted for row in rows)


@pytest.mark.parametrize(
    ("library", "values", "dtype"),
    [
        (library, *case)
        for library, cases in {"pandas": PANDAS, "polars": POLARS, "arrow": ARROW}.items()
        for case in cases
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_type_is_learned_from(library, values, dtype):
    frame = frame_of(library, values, dtype)
    model = nbsql.connect(frame).fit(target="y")
    rows = model.predict(frame)
    assert predicted(rows) == "".join(rows.to_pandas()["predicted"]) == "ababab"
    assert rows.to_polars().height == 6
    if library == "pandas":
        assert rows.to_pandas()["x"].equals(frame["x"])
        alone = [model.predict_one({"x": cell}).probability for cell in frame["x"]]
        assert alone == approx([row.probability for row in rows])


@pytest.mark.parametrize("case", UNCOUNTABLE, ids=lambda each: str(each)[:40])
def test_a_type_is_left_out_with_a_notice(case, caplog):
    frame = frame_of(*case)
    model = nbsql.connect(frame).fit(target="y")
    assert (model.features, "Left out 'x'" in caplog.text) == (["other"], True)
    assert len(list(model.predict(frame))) == len(model.predict(frame).to_pandas()) == 6


@pytest.mark.parametrize("values", [["u", "w"], [1, 2], [False, True], DAYS, MOMENTS, SPANS])
def test_a_batch_in_which_a_column_is_wholly_missing(values):
    model = nbsql.connect(pd.DataFrame({"x": [*values, values[0]], "y": list("aba")})).fit(
        target="y"
    )
    batches = [pd.DataFrame({"x": [empty] * 2}) for empty in (None, np.nan, pd.NaT, pd.NA)]
    batches += [pl.DataFrame({"x": pl.Series([None] * 2, dtype=t)}) for t in (pl.Null, pl.Boolean)]
    batches.append(pl.DataFrame({"x": [np.nan] * 2}))
    batches.append(pd.DataFrame({"x": pd.Categorical([None, None])}))
    for batch in batches:
        assert [row.probability for row in model.predict(batch)] == approx([2 / 3] * 2)
    assert sum(model.update(batches[1].assign(y="b")).parameters.class_rows.values()) == 5


@pytest.mark.parametrize(
    ("cells", "kind", "last"),
    [
        ([0, 0.4] * 3000, "number", 0.4),
        ([Decimal("1.5")] * 5999 + [Decimal("1234.25")], "number", Decimal("1234.25")),
        ([1] * 5999 + ["late"], "text", "late"),
        ([1, 2] * 2999 + ["NA", 7], "integer", 7),
        ([None] * 5999 + [2.5], "number", 2.5),
    ],
)
def test_an_object_column_is_read_whole(cells, kind, last):
    frame = pd.DataFrame({"x": pd.Series(cells, dtype=object), "y": ["a"] * 5999 + ["b"]})
    model = nbsql.connect(frame).fit(target="y")
    assert (model.kinds, list(model.predict(frame))[-1].x) == ({"x": kind}, last)


def test_a_target_keeps_its_values_or_is_refused():
    frame = pd.DataFrame({"v": ["u", "w"], "y": np.float32([0.1, 0.2])})
    model = nbsql.connect(frame).fit(target="y").update(frame)
    assert (model.predict(frame).to_pandas()["predicted"] == frame["y"]).all()
    for labels in pd.Series(SPANS), np.uint64([2**63, 1]):
        with pytest.raises(nbsql.Error, match="The target 'y'"):
            nbsql.connect(frame.assign(y=labels)).fit(target="y")


def test_fractions_after_whole_numbers_decide_the_class():
    frame = pd.DataFrame({"x": pd.Series([0, 0.4] * 1000, dtype=object), "y": list("ab") * 1000})
    assert nbsql.connect(frame).evaluate(target="y").accuracy == 1


def test_categorical_integers_are_categories():
    codes = np.arange(3000) % 60
    frame = pd.DataFrame({"code": pd.Categorical(codes), "y": codes % 2})
    db = nbsql.connect(frame)
    assert db.evaluate(target="y").accuracy == 1
    assert db.evaluate(target="y", numeric="code").accuracy < 0.7
    assert db.fit(target="y").predict_one({"code": 7}).predicted == 1


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_names_that_differ_by_case_alone(make):
    frame = make({"t": list("pppp"), "T": list("uwuw"), "y": list("abab")})
    db = nbsql.connect(frame)
    model = db.fit(target="y", features="T")
    assert (model.features, predicted(model.predict(frame))) == (["T"], "abab")
    assert list(model.predict(frame).to_pandas())[:2] == ["t", "T"]
    assert db.evaluate(target="y", folds=4, priors="uniform").accuracy == 1
    assert {row.feature for row in db.fit(target="y").explain(frame)} == {"t", "T", "(prior)"}


def test_names_that_repeat_or_are_empty(caplog):
    frame = pd.DataFrame([("u", "p", 1, "a"), ("w", "q", 2, "b")], columns=["v", "v", "", "y"])
    model = nbsql.connect(frame).fit(target="y")
    assert (model.features, "is called 'v_1'" in caplog.text) == (["v", "v_1", "_1"], True)
    assert model.predict(frame).to_pandas().values.tolist()[1][:5] == ["w", "q", 2, "b", "b"]


@pytest.mark.parametrize("rows", [200, 300_000])
@pytest.mark.parametrize("options", [{}, {"text": "v"}])
def test_predictions_line_up_with_the_frame(rows, options):
    numbers = np.arange(rows)
    frame = pd.DataFrame({"v": (numbers % (rows // 50 * 2)).astype(str), "y": numbers % 2})
    model = nbsql.connect(frame).fit(target="y", **options)
    shuffled = frame.sample(frac=1, random_state=0)
    predictions = model.predict(shuffled)
    shuffled["p"] = predictions.to_pandas()["predicted"]
    assert (shuffled["p"] == shuffled["y"]).all()
    assert predictions.to_polars()["v"].to_list() == shuffled["v"].tolist()
    some = model.predict(shuffled, where="y = 1").to_pandas()
    assert some.index.equals(shuffled.index[shuffled["y"] == 1])


def test_an_index_is_no_feature_but_can_be_the_id():
    index = pd.MultiIndex.from_arrays([list("ppqq"), [9, 7, 9, 7]], names=["shop", "number"])
    frame = pd.DataFrame({"v": list("uwuw"), "y": list("abab")}, index=index)
    model = nbsql.connect(frame).fit(target="y")
    assert (model.features, model.predict().columns[:3]) == (["v"], ["v", "y", "predicted"])
    assert [row[:3] for row in model.predict(id="shop,number")][1] == ("p", 7, "b")
    assert model.predict(id="number").to_pandas().index.equals(index)
    assert list(model.predict(query="SELECT * FROM data").to_pandas())[:3] == [
        "v",
        "y",
        "predicted",
    ]


def test_sources_that_can_be_read_only_once():
    query = "SELECT i % 7 AS x, IF(i % 7 > 3, 'b', 'a') AS y FROM range(70) r(i)"
    for make in duckdb.sql, lambda sql: duckdb.sql(sql).to_arrow_reader():
        db = nbsql.connect(make(query))
        assert db.evaluate(target="y", folds=5).accuracy == 1
        assert predicted(db.fit(target="y").predict(make(query))) == "aaaabbb" * 10


def test_what_is_no_frame_is_refused():
    for source in pd.Series([1]), pl.Series([1]), pd.DataFrame(), np.ones((2, 2)):
        with pytest.raises(nbsql.UsageError):
            nbsql.connect(source)
