"""Tables that are tiny, lopsided or awkwardly named."""

import math
import warnings

import pandas as pd
import pytest
from pytest import approx
from samples import LENS_COLUMNS, LENSES, moment
from tuning import TUNED, chance_of, drawn, tuned, witness

import nbsql


@pytest.fixture(autouse=True)
def no_warnings_from_numpy():
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        yield


def test_lenses():
    frame = pd.DataFrame(LENSES, columns=list(LENS_COLUMNS)).rename(columns={"lens": "y"})
    model = tuned(frame, id="id")
    assert sum(row.predicted == row.y for row in model.predict(frame)) >= 20
    result = nbsql.connect(frame).evaluate(**TUNED, id="id", folds=4)
    assert result.accuracy >= result.baseline_accuracy


def test_one_class_is_refused():
    with pytest.raises(nbsql.Error, match="class"):
        tuned(pd.DataFrame({"x": [1, 2, 3], "y": "a"}))


def test_no_rows_are_refused():
    with pytest.raises(nbsql.Error, match=r"no rows|empty"):
        tuned(pd.DataFrame({"x": [1, 2], "y": ["a", "b"]}), where="x > 2")


def test_a_split_may_lose_a_class():
    frame = pd.DataFrame({"x": range(6), "y": list("aaaaab")})
    assert nbsql.connect(frame).evaluate(**TUNED, folds=6).accuracy == approx(5 / 6)


NOTHING_TO_LEARN = {
    "a number": ([1.5] * 4, {}),
    "a category": (["u"] * 4, {}),
    "a date": ([moment(0)] * 4, {}),
    "a word": (["same"] * 4, {"text": "x"}),
    "no word": (["?!"] * 4, {"text": "x"}),
    "no number": ([math.nan] * 4, {"features": "x", "numeric": "x"}),
}


@pytest.mark.parametrize("case", NOTHING_TO_LEARN)
def test_a_constant_column_leaves_the_prior(case):
    cells, options = NOTHING_TO_LEARN[case]
    frame = pd.DataFrame({"x": cells, "y": list("aaab")})
    model = tuned(frame, **options)
    assert [row.probability for row in model.predict(frame)] == approx([0.75] * 4, abs=0.01)


ODD_COLUMNS = {
    "two rows": [1, 2],
    "one number and gaps": [1.0, None] * 10,
    "two numbers and gaps": [1.0, 2.0, None, 2.0] * 5,
    "extremes": [-1e307, 1e307, -1e-300, 1e-300, -math.inf, math.inf] * 4,
    "neighbouring doubles": [1.0, math.nextafter(1.0, 2)] * 10,
    "huge integers": [-(2**62), 2**62, -5, 7] * 5,
    "booleans": [True, False] * 10,
    "two dates": [moment(0), moment(9000)] * 10,
    "one date and gaps": [moment(0), None] * 10,
    "times of day": [moment(hour).time() for hour in (3, 15, 4, 16)] * 5,
    "durations": [moment(hour) - moment(0) for hour in (3, 15, 4, 16)] * 5,
}


@pytest.mark.parametrize("case", ODD_COLUMNS)
def test_one_odd_column(case):
    cells = ODD_COLUMNS[case]
    frame = pd.DataFrame({"x": cells, "y": [0, 1] * (len(cells) // 2)})
    rows = list(tuned(frame).predict(frame, probabilities=True))
    assert all(0 < row.p_1 < 1 for row in rows)
    if len(rows) > 2:
        assert sum(row.predicted == row.y for row in rows) >= 0.8 * len(rows)


def test_given_edges_may_leave_bins_empty():
    frame = pd.DataFrame({"x": [1, 2] * 20, "z": [1, 1, 2, 3] * 10, "y": [0, 1] * 20})
    model = tuned(frame, edges={"x": [-5, 0, 1.5, 50, 60], "z": [7, 8, 9]})
    assert chance_of(model, x=1, z=1) < 0.2 < 0.8 < chance_of(model, x=2, z=1)


@pytest.mark.parametrize(
    "names",
    [
        ("x", "x (coarse)", "x (coarse) | b", "b"),
        ("cell", "attribute", "val", "j"),
        ("c1", "w2", "miss2", "best"),
        ("s1", "o2", "s2", "loss"),
        ("Weights", "Coded", "Cells", "Misses"),
    ],
)
def test_columns_may_have_the_names_that_tuning_uses(embedded, names):
    def row(chance):
        x, b = chance.uniform(-1, 1), chance.randrange(2)
        y = witness(chance, int((x > 0) != b), 0.95)
        return {"x": x, "z": chance.random(), "code": f"c{chance.randrange(150)}", "b": b, "y": y}

    columns = dict(zip([*names, "y"], ["number", "number", "text", *["integer"] * 2], strict=True))
    table = embedded.table(names[1], columns, drawn(400, row).itertuples(index=False))
    model = embedded.connect().fit(table, model="m.json", **TUNED)
    assert sum(row.predicted == row.y for row in model.predict(table)) > 0.85 * 400
