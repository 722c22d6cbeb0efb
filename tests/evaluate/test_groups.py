"""An evaluation never tests on what it learned from, or says so."""

import random

import duckdb
import pandas as pd
import pytest
from pytest import approx
from scripted_figures import script_figures

import nbsql

COLUMNS = {
    "patient": "integer",
    "name": "text",
    "ward": "integer",
    "bed": "text",
    "month": "integer",
    "mark": "text",
    "y": "text",
}


def visits(patients=120):
    """Nine rows each. `mark` tells the patient, and the class is drawn for each patient."""
    draw, rows = random.Random(3), []
    for n in range(patients):
        label = draw.choice("ab")
        rows += [(n, f"p{n}", n // 10, f"b{n % 10}", month, f"m{n}", label) for month in range(9)]
    draw.shuffle(rows)
    return rows


OPTIONS = {"target": "y", "features": "mark"}
GROUPS = [{"id": "patient"}, {"id": "name"}, {"id": "ward,bed"}, {"group": "name"}]


@pytest.mark.parametrize("groups", GROUPS, ids=str)
def test_rows_of_one_group_stay_together(engine, groups):
    engine.table("t", COLUMNS, visits(30 if engine.mysql else 120))
    db = engine.connect()
    assert db.evaluate("t", folds=5, **OPTIONS).accuracy > 0.95
    for split in {"folds": 5}, {"holdout": 0.3, "repeats": 2}, {"holdout": 100}:
        live = db.evaluate("t", **OPTIONS, **groups, **split)
        assert live.accuracy == live.baseline_accuracy  # no test row's mark was ever seen
        assert all(run.rows % 9 == 0 for run in live.runs)
        (figures,) = engine.select(
            nbsql.emit.evaluate("t", source=db, **OPTIONS, **groups, **split)
        )
        assert figures == approx(script_figures(live))
    assert live.accuracy_interval[1] - live.accuracy_interval[0] > 0.4  # twelve patients


def test_groups_stay_together_on_every_engine(any_engine):
    any_engine.table("t", COLUMNS, visits(20))
    result = any_engine.connect().evaluate("t", id="name", group="ward", folds=2, **OPTIONS)
    assert (result.accuracy, [run.rows for run in result.runs]) == (
        result.baseline_accuracy,
        [90, 90],
    )


@pytest.mark.parametrize("id", ["patient", "name,patient"])
@pytest.mark.parametrize(("patients", "copies"), [(101_000, 2), (5, 30_000)])
def test_at_any_size(id, patients, copies):
    connection = duckdb.connect().execute(
        "CREATE TABLE t AS SELECT n AS patient, 'p' || n AS name, n AS mark, n % 2 AS y"
        f" FROM range({copies}), range({patients}) r(n)"
    )
    options = {
        "id": id,
        "folds": 2 if patients > 5 else 5,
        "categorical": "mark",
        "exclude": "name,patient",
    }
    result = nbsql.connect(connection).evaluate("t", **OPTIONS, **options)
    assert (result.accuracy, len(result.runs)) == (result.baseline_accuracy, options["folds"])


@pytest.mark.parametrize("options", [{"method": "tuned"}, {"method": "tan"}, {"gaussian": "month"}])
def test_every_method_keeps_them_together(options):
    frame = pd.DataFrame(visits(), columns=list(COLUMNS))
    result = nbsql.connect(frame).evaluate(
        target="y", id="name", features="mark,month", folds=3, **options
    )
    assert result.accuracy < 0.65


def test_rows_without_a_group_go_alone_or_with_their_id(engine):
    rows = [(n, None if n % 2 else name, *rest) for n, name, *rest in visits()]
    engine.table("t", COLUMNS, rows)
    db, options = engine.connect(), {"folds": 4, **OPTIONS}
    assert 0.65 < db.evaluate("t", id="name", **options).accuracy < 0.85
    result = db.evaluate("t", id="patient", group="name", **options)
    assert result.accuracy == result.baseline_accuracy


def test_a_group_is_no_feature_and_must_suit_the_split(engine):
    engine.table("t", COLUMNS, visits(30))
    db, options = engine.connect(), {"target": "y", "group": "ward"}
    assert "ward" not in db.evaluate("t", folds=3, **options).model.spec.by_name
    with pytest.raises(nbsql.Error, match="more such groups than the 3"):
        db.evaluate("t", folds=4, **options)
    with pytest.raises(nbsql.Error, match="more than one --group"):
        db.evaluate("t", id="month", **options)


def test_vertical_rows_are_grouped_and_chosen_by_their_attributes():
    cells = [
        (number, name, str(cell))
        for number, row in enumerate(visits(40))
        for name, cell in zip(COLUMNS, row, strict=True)
    ]
    db = nbsql.connect(pd.DataFrame(cells, columns=["id", "a", "v"]))
    result = db.evaluate(long="id,a,v", group="name", folds=4, **OPTIONS)
    assert result.accuracy == result.baseline_accuracy
    assert db.evaluate(long="id,a,v", test_where="a = 'month' AND v > '6'", **OPTIONS).rows == 80


def test_test_where_is_a_holdout_of_those_rows(engine):
    rows = [(*row[:4], None if row[4] == 0 else row[4], *row[5:]) for row in visits(40)]
    engine.table("t", COLUMNS, rows)
    engine.sql("CREATE VIEW late AS SELECT * FROM t WHERE month > 6 AND ward > 0")
    db, options = engine.connect(), {"target": "y", "features": "bed,patient"}
    apart = db.evaluate("t", where="COALESCE(month, 0) < 7 AND ward > 0", test="late", **options)
    options |= {"where": "ward > 0", "test_where": "t.month > 6 -- summer"}
    result = db.evaluate("t", **options)
    assert (result.rows, result.confusion) == (60, apart.confusion)
    (figures,) = engine.select(nbsql.emit.evaluate("t", source=db, **options))
    assert figures == approx(script_figures(apart))
    for condition, cause in {"ward < 0": "No labelled row", "ward > 0": "Every labelled"}.items():
        with pytest.raises(nbsql.Error, match=cause):
            db.evaluate("t", **options | {"test_where": condition})


def test_test_where_does_not_learn_from_a_tested_group(engine, caplog):
    engine.table("t", COLUMNS, visits(40))
    db = engine.connect()
    options = {"id": "name", "test_where": "month > 6 AND ward = 0", **OPTIONS}
    result = db.evaluate("t", **options)
    assert (result.rows, result.accuracy) == (20, result.baseline_accuracy)
    assert "Left out 70 rows that share their 'name' with a test row" in caplog.text
    (figures,) = engine.select(nbsql.emit.evaluate("t", source=db, **options))
    assert figures[1] == approx(result.accuracy)
    with pytest.raises(nbsql.Error, match="--exclude"):
        db.evaluate("t", **options | {"test_where": "month > 6"})


def test_testing_on_the_training_rows_is_refused_or_named(engine):
    engine.table("t", COLUMNS, visits(40))
    engine.sql("CREATE VIEW v AS SELECT * FROM t")
    db, options = engine.connect(), {"target": "y", "features": "mark,month"}
    for job in db.evaluate, lambda table, **more: nbsql.emit.evaluate(table, source=db, **more):
        with pytest.raises(nbsql.Error, match="--test-where"):
            job("t", where="month <= 6", test="T", **options)
    for test in "t", "v":
        assert "are the training rows" in str(db.evaluate("t", test=test, **options))
    partly = db.evaluate("t", where="month <= 6", test="v", **options)
    assert "280 of the 360 test rows are also training rows" in partly.warnings[0]
    engine.sql("CREATE VIEW late AS SELECT * FROM t WHERE month > 6")
    apart = db.evaluate("t", where="month <= 6", test="late", target="y", features="mark")
    assert "training rows" not in str(apart)


def test_a_file_or_a_frame_is_known_as_its_own_test(cli):
    frame = pd.DataFrame(visits(20), columns=list(COLUMNS))
    assert "are the training rows" in str(nbsql.connect(frame).evaluate(test=frame, **OPTIONS))
    frame.to_csv("t.csv", index=False)
    command = ["evaluate", "t.csv", "--target", "y", "--features", "mark"]
    assert "--test-where" in cli(*command, "--test", "./t.csv", "--where", "month < 5").err
    assert cli(*command, "--test-where", "month > 6", "--format", "json").json["rows"] == 40


def test_a_class_that_was_never_tested_is_named(engine):
    rows = [(n, "u" if n % 2 else "w", "c" if n < 3 else "ab"[n % 2]) for n in range(200)]
    engine.table("t", {"id": "integer", "v": "text", "y": "text"}, rows)
    result = engine.connect().evaluate("t", target="y", id="id", test_where="id > 150")
    assert result.balanced_accuracy == 1
    assert any("No row of 'c' was tested" in warning for warning in result.warnings)
