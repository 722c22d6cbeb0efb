"""What tuned learns from columns, on rows whose true probabilities are known."""

import math

import pandas as pd
import pytest
from pytest import approx
from tuning import TUNED, chance_of, drawn, logistic, tuned, witness

import nbsql


def evaluated(frame):
    return nbsql.connect(frame).evaluate(**TUNED)


def test_exclusive_or():
    def row(chance):
        a, b, noise = (chance.uniform(-1, 1) for _ in range(3))
        return {"a": a, "b": "ud"[b > 0], "noise": noise, "y": int((a > 0) != (b > 0))}

    assert evaluated(drawn(1200, row)).accuracy > 0.93


def test_a_column_that_only_matters_given_another():
    def row(chance):
        plan, x = chance.choice("abc"), chance.uniform(-2, 2)
        return {"plan": plan, "x": x, "y": int(chance.random() < logistic(2 * x * (plan == "a")))}

    model = tuned(drawn(5000, row))
    for plan, x in ("a", -1.5), ("a", 1.5), ("b", -1.5), ("c", 1.5):
        truth = logistic(2 * x * (plan == "a"))
        assert chance_of(model, plan=plan, x=x) == approx(truth, abs=0.1)


def test_a_curve_that_rises_and_falls():
    def row(chance):
        x = chance.uniform(-3, 3)
        return {"x": x, "y": int(chance.random() < logistic(2 - x * x))}

    model = tuned(drawn(5000, row))
    for x in -2.5, 0, 2.5:
        assert chance_of(model, x=x) == approx(logistic(2 - x * x), abs=0.07)


def test_copies_of_a_column_count_once():
    def row(chance):
        y = chance.randrange(2)
        a = witness(chance, y, 0.8)
        return {f"a{n}": f"{n}{a}" for n in range(60)} | {"b": witness(chance, y, 0.8), "y": y}

    # Two equally reliable witnesses that disagree leave it open, however often one repeats itself.
    disagreement = {f"a{n}": f"{n}1" for n in range(60)} | {"b": 0}
    assert chance_of(tuned(drawn(1500, row)), **disagreement) == approx(0.5, abs=0.1)


def test_probabilities_are_calibrated_where_naive_is_overconfident():
    def row(chance):
        y = chance.randrange(2)
        source = witness(chance, y, 0.8)
        return {f"echo{n}": witness(chance, source, 0.95) for n in range(5)} | {"y": y}

    frame, unanimous = drawn(3000, row), {f"echo{n}": 1 for n in range(5)}
    assert chance_of(nbsql.connect(frame).fit(target="y"), **unanimous) > 0.99
    assert chance_of(tuned(frame), **unanimous) == approx(0.8, abs=0.05)


def test_many_weak_columns_add_up():
    def row(chance):
        y = chance.randrange(2)
        return {f"w{n}": "ab"[witness(chance, y, 0.58)] for n in range(120)} | {"y": y}

    # The best possible is 0.96, and from 50 columns 0.87.
    assert evaluated(drawn(1500, row)).accuracy > 0.92


def test_random_labels_teach_nothing():
    def row(chance):
        cells = {f"x{n}": chance.random() for n in range(4)}
        return cells | {"code": f"c{chance.randrange(300)}", "y": int(chance.random() < 0.3)}

    result = evaluated(drawn(1600, row))
    assert result.accuracy == approx(result.baseline_accuracy, abs=0.01)
    assert result.log_loss == approx(-0.3 * math.log(0.3) - 0.7 * math.log(0.7), abs=0.04)


def test_a_category_of_thousands_of_values():
    def row(chance):
        code = chance.randrange(4000)
        return {"code": f"c{code}", "y": witness(chance, code % 2, 0.9)}

    model = tuned(drawn(40_000, row))
    odd = [chance_of(model, code=f"c{code}") for code in range(1, 4000, 2)]
    assert sum(each > 0.5 for each in odd) > 0.97 * len(odd)
    assert 0.75 < sum(odd) / len(odd) < 0.93
    assert chance_of(model, code="unseen") == approx(0.5, abs=0.05)


def test_many_values_and_many_classes():
    def row(chance):
        code = chance.randrange(900)
        return {"code": f"c{code}", "y": f"y{code % 50}"}

    assert evaluated(drawn(6000, row)).accuracy > 0.95


@pytest.mark.parametrize("kind", ["number", "category", "large category"])
def test_being_missing_is_evidence(kind):
    def row(chance):
        values = {"number": chance.random(), "category": chance.choice("ab")}
        value = values.get(kind, f"c{chance.randrange(200)}")
        if chance.random() < 0.3:
            return {"v": None, "y": int(chance.random() < 0.8)}
        return {"v": value, "y": int(chance.random() < 0.2)}

    assert chance_of(tuned(drawn(3000, row)), v=None) == approx(0.8, abs=0.07)


def test_a_value_that_training_never_saw_adds_nothing():
    def row(chance):
        y = chance.randrange(2)
        return {"a": "uv"[witness(chance, y, 0.9)], "x": chance.gauss(y, 1), "y": y}

    assert chance_of(tuned(drawn(2000, row)), a="unseen", x=None) == approx(0.5, abs=0.06)


def test_shifting_and_rescaling_a_number_changes_nothing():
    def row(chance):
        x = chance.randrange(-40, 40)
        return {"x": x, "y": int(chance.random() < logistic(x / 10))}

    frame = drawn(800, row)
    plain, moved = tuned(frame), tuned(frame.assign(x=frame.x * 1e9 + 3e12))
    for x in -30, 0, 17:
        assert chance_of(moved, x=x * 1e9 + 3e12) == approx(chance_of(plain, x=x), abs=1e-4)


def test_a_column_without_an_effect_leaves_the_sql():
    frame = pd.DataFrame({"sign": list("aabb"), "idle": list("uvuv"), "y": list("aabb")})
    sql = tuned(frame.loc[frame.index.repeat(50)]).predict(frame.assign(id=range(4)), id="id").sql
    assert "sign" in sql
    assert "idle" not in sql
