"""Faults that users of other Naive Bayes tools have reported, each with its right answer."""

import math

import pytest
from conftest import all_but
from pytest import approx
from samples import T

import nbsql

NUMERIC = {"x": "number", "y": "text"}


def fitted(engine, rows=T, columns="color size y", **options):
    engine.table("t", columns, rows)
    return engine.connect().fit("t", target="y", **{"smoothing": "laplace", **options})


def score(engine, model, rows, columns="color size"):
    name = engine.table(f"new{len(engine.tables())}", columns, rows)
    return list(model.predict(name, probabilities=True))


def test_an_unseen_value_adds_nothing(engine):
    (row,) = score(engine, fitted(engine), [("green", "L")])
    assert (row.predicted, row.probability) == ("b", approx(5 / 9))


def test_a_row_with_nothing_known_gets_the_prior(engine):
    rows = score(engine, fitted(engine), [("green", "XL"), (None, None)])
    assert [(row.predicted, row.probability) for row in rows] == [("a", approx(0.6))] * 2


def test_null_in_training_leaves_both_sides_of_the_fraction(engine):
    (row,) = score(engine, fitted(engine, [*T, (None, "S", "b")]), [("red", "S")])
    assert row.p_a == approx(18 / 23)


def test_nan_scores_as_null(engine):
    columns = {"color": "text", "size": "text", "x": "number"}
    training = [(*row[:2], float(n), row[2]) for n, row in enumerate(T)]
    model = fitted(engine, training, columns | {"y": "text"})
    rows = score(engine, model, [("red", "S", x) for x in (math.nan, math.inf, None)], columns)
    assert [row.p_a for row in rows] == approx([216 / 241] * 3)


def test_one_class_is_refused(engine):
    with pytest.raises(nbsql.Error, match="only one class, 'a'"):
        fitted(engine, T[:3])
    assert engine.tables() == ["t"]


@all_but("clickhouse", because="its columns have no collation")
def test_a_collation_that_ignores_case_is_overruled(engine):
    if engine.name == "postgresql":
        options = "provider = icu, locale = 'und-u-ks-level1', deterministic = false"
        engine.sql(f"CREATE COLLATION nocase ({options})")
    blurred = "VARCHAR(9) COLLATE " + ("utf8mb4_general_ci" if engine.mysql else "nocase")
    rows = [("US", "a"), ("US", "a"), ("us", "b"), ("us", "b")]
    model = fitted(engine, rows, {"country": blurred, "y": blurred})
    assert score(engine, model, [("us",)], {"country": blurred})[0].p_b == approx(0.75)


def test_a_zero_rules_a_class_out(engine):
    (row,) = score(engine, fitted(engine, smoothing="none"), [("red", "L")])
    assert (row.p_a, row.p_b) == (1, 0)


def test_hundreds_of_small_factors_do_not_underflow(engine):
    columns = {f"c{n}": "VARCHAR(1)" for n in range(450)}
    model = fitted(engine, [[str(k)] * 451 for k in range(10)], columns | {"y": "text"})
    (row,) = score(engine, model, [["0"] * 226 + ["1"] * 224], columns)
    assert (row.p_0, row.p_1) == approx((0.8, 0.2))


def test_a_vanishing_probability_is_no_error(engine):
    columns = {f"c{n}": "VARCHAR(1)" for n in range(200)}
    training = [["x"] * 200 + ["a"]] * 50 + [["y"] * 200 + ["b"]] * 50
    (row,) = score(
        engine, fitted(engine, training, columns | {"y": "text"}), [["x"] * 200], columns
    )
    assert (row.p_a, row.p_b) == (1, 0)


def test_a_class_without_variance_stays_finite(engine):
    model = fitted(engine, [(5, "a"), (5, "a"), (4, "b"), (8, "b")], NUMERIC, gaussian="x")
    rows = sorted(score(engine, model, [(5,), (8,)], {"x": "number"}))
    assert [row.predicted for row in rows] == ["a", "b"]
    assert all(math.isfinite(row.p_a) for row in rows)


@pytest.mark.parametrize("shift", [0, 1e9])
def test_one_columns_units_do_not_drown_another(engine, shift):
    xs, zs = [1, 2, 3, 7, 8, 9], [-1e9, 0, 1e9] * 2
    training = [(x + shift, z, y) for x, z, y in zip(xs, zs, "aaabbb", strict=True)]
    model = fitted(engine, training, {"x": "number", "z": "number", "y": "text"}, gaussian="x,z")
    assert score(engine, model, [(8 + shift, 0)], {"x": "number", "z": "number"})[0].p_b > 0.999


def test_a_script_divides_in_floating_point(engine):
    engine.table("t", "color size y", T)
    engine.table("new", {"id": "integer", "color": "text", "size": "text"}, [(1, "red", "S")])
    blind = {"dialect": engine.name, "columns": "color:text,size:text,y:text", "target": "y"}
    assert engine.run_script(nbsql.emit.fit("t", smoothing="laplace", **blind))[0]
    (row,) = engine.select(nbsql.emit.predict("new", model="nb_t", id="id", **blind))
    assert row == (1, "a", approx(216 / 241, abs=1e-12))


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_tie_goes_to_the_greatest_class(engine, order):
    model = fitted(engine, [("u", label) for label in order], "v y")
    assert [(r.predicted, r.probability) for r in score(engine, model, [("u",)], "v")] == [
        ("b", 0.5)
    ]


def test_floats_are_binned(engine):
    training = [(1 + n / 100, "a") for n in range(1, 41)] + [
        (9 + n / 100, "b") for n in range(1, 31)
    ]
    (row,) = score(engine, fitted(engine, training, NUMERIC), [(9.155,)], {"x": "number"})
    assert row.predicted == "b"


def test_as_many_columns_as_a_table_can_have(engine):
    count = 1000 if engine.mysql else 1500
    columns = {"color": "text", "size": "text"} | {f"c{n}": "VARCHAR(1)" for n in range(count)}
    training = [(*row[:2], *"k" * count, row[2]) for row in T]
    model = fitted(engine, training, columns | {"y": "text"})
    (row,) = score(engine, model, [("red", "S", *"k" * count)], columns)
    assert row.p_a == approx(216 / 241)
    assert len(row) == count + 6


def test_duplicate_rows_and_ids_each_get_a_row(engine):
    model = fitted(engine)
    engine.table("twice", "id color size", [("1", "red", "S")] * 2)
    assert len(list(model.predict("twice"))) == len(list(model.predict("twice", id="id"))) == 2


def test_updating_and_forgetting(engine):
    model = fitted(engine)
    before = dict(model.parameters.counts.freq)
    engine.table("more", "color size y", [("green", "S", "c")])
    (row,) = score(engine, model.update("more"), [("green", "S")])
    assert (row.p_a, row.p_b, row.p_c) == approx((9 / 22, 3 / 22, 5 / 11))
    assert model.forget("more").parameters.counts.freq == before
    with pytest.raises(nbsql.Error, match="more than the model has learned"):
        model.forget("more")
    assert engine.connect().model().parameters.counts.freq == before
