"""--weight, --priors, --long, --text and --edges under tuned, and the options that it refuses."""

import pandas as pd
import pytest
from pytest import approx
from tuning import TUNED, chance_of, drawn, logistic, tuned, witness

import nbsql

PROBES = [{"a": a, "x": x} for a in "uvw" for x in (-1.5, 0.2, 1.0)]


def simple(chance):
    a, x = chance.choice("uvw"), round(chance.uniform(-2, 2), 1)
    y = int(chance.random() < logistic(x + "uvw".index(a) - 2))
    return {"a": a, "x": x, "n": chance.choice([1, 1, 2, 5]), "y": y}


def answers(model):
    return [chance_of(model, **row) for row in PROBES]


def test_a_whole_weight_stands_for_copies():
    frame = drawn(500, simple)
    copies = frame.loc[frame.index.repeat(frame.n)]
    assert answers(tuned(frame, weight="n")) == approx(
        answers(tuned(copies, exclude="n")), abs=1e-4
    )


def test_a_few_heavy_rows_are_firm_evidence():
    rows = [{"a": a, "b": b, "n": 200, "y": int(a != b)} for a in "uv" for b in "uv"]
    model = tuned(pd.DataFrame(rows), weight="n")
    assert all(model.predict_one(row).probabilities[row["y"]] > 0.9 for row in rows)


def test_fractional_weights_are_relative():
    frame = drawn(500, simple)
    small, large = (tuned(frame.assign(n=frame.n * by), weight="n") for by in (1e-4, 1000.5))
    assert answers(small) == approx(answers(large), abs=1e-3)


def test_fractional_weights_move_the_probabilities():
    rows = [("u", 0.3, 1), ("u", 0.1, 0), ("v", 0.1, 1), ("v", 0.4, 0)] * 500
    model = tuned(pd.DataFrame(rows, columns=["a", "n", "y"]), weight="n")
    assert [chance_of(model, a=a) for a in "uv"] == approx([0.75, 0.2], abs=0.02)


def test_rows_without_weight_count_for_nothing():
    frame = drawn(300, simple)
    idle = frame.assign(y=1 - frame.y, x=frame.x * 3, n=0)
    both = tuned(pd.concat([frame, idle]), weight="n")
    assert answers(both) == approx(answers(tuned(frame, weight="n")), abs=1e-6)


@pytest.mark.parametrize(("priors", "wanted_odds"), [("uniform", 1), ("0=0.1,1=0.9", 9)])
def test_priors_move_every_row_by_bayes_rule(priors, wanted_odds):
    frame = drawn(600, simple).drop(columns="n")
    factor = wanted_odds / (frame.y.mean() / (1 - frame.y.mean()))
    expected = [factor * p / (factor * p + 1 - p) for p in answers(tuned(frame))]
    assert answers(tuned(frame, priors=priors)) == approx(expected, abs=1e-6)


def test_priors_must_name_every_class():
    with pytest.raises(nbsql.Error, match="--priors"):
        tuned(drawn(50, simple), priors="0=0.5,7=0.5")


def test_given_edges_are_kept():
    model = tuned(drawn(600, simple), edges="x=-1,1", exclude="n")
    assert model.parameters.edges["x"] == (-1, 1)
    low, left, right, high = (chance_of(model, a="v", x=x) for x in (-1.5, -0.9, 0.9, 1.5))
    assert low < left == right < high


def test_vertical_rows_learn_as_wide_ones_do():
    frame = drawn(3000, simple).drop(columns="n").rename_axis("id").reset_index()
    tall = frame.astype({"x": str, "y": str}).melt("id")
    model = tuned(tall, long="id,variable,value", numeric="x")
    found = sorted(model.predict(tall, long="id,variable,value", probabilities=True))
    truth = [logistic(row.x + "uvw".index(row.a) - 2) for row in frame.itertuples()]
    errors = [abs(row.p_1 - p) for row, p in zip(found, truth, strict=True)]
    assert sum(errors) / len(errors) < 0.03


def test_vertical_rows_may_lack_an_attribute_or_hold_it_twice():
    def basket(chance):
        y = chance.randrange(2)
        items = [f"i{chance.randrange(30)}" for _ in range(chance.randrange(3))]
        items += ["milk"] * witness(chance, y, 0.8)
        return {"cells": [("y", str(y)), *(("item", item) for item in items)]}

    baskets = drawn(2000, basket).cells
    cells = [(number, *cell) for number, own in enumerate(baskets) for cell in own]
    tall = pd.DataFrame(cells, columns=["id", "a", "v"])
    found = sorted(tuned(tall, long="id,a,v").predict(tall, long="id,a,v", probabilities=True))
    for has_milk, truth in (True, 0.8), (False, 0.2):
        own = [row.p_1 for row in found if (("item", "milk") in baskets[row.id]) == has_milk]
        assert sum(own) / len(own) == approx(truth, abs=0.06)


def test_words_and_columns_are_learned_together():
    def row(chance):
        y = chance.randrange(2)
        said, other = witness(chance, y, 0.8), witness(chance, y, 0.8)
        words = ["bad awful poor", "good great fine"][said]
        note = None if chance.random() < 0.05 else f"{words} w{chance.randrange(200)}"
        return {"note": note, "echo": "ny"[said], "other": "ny"[other], "y": y}

    model = tuned(drawn(4000, row), text="note")
    # Three words and a column repeat one witness, whom the other balances or doubles.
    said = {"note": "Good, great and FINE fine", "echo": "y"}
    assert chance_of(model, **said, other="n") == approx(0.5, abs=0.08)
    assert chance_of(model, **said, other="y") == approx(16 / 17, abs=0.04)


def test_words_alone():
    def row(chance):
        y = chance.randrange(3)
        cue = y if chance.random() < 0.7 else chance.randrange(3)
        return {"note": f"cue{cue} again{cue} w{chance.randrange(500)}", "y": y}

    model = tuned(drawn(3000, row), text="note")
    assert chance_of(model, note="cue1 again1 unheard") == approx(0.8, abs=0.05)


@pytest.mark.parametrize(
    "flags",
    [
        "--bins 10",
        "--binning width",
        "--gaussian x",
        "--missing skip",
        "--smoothing laplace",
        "--floor 0.01",
        "--alpha 2 --text a",
        "--text-model bernoulli --text a",
    ],
)
@pytest.mark.parametrize("verb", ["fit", "evaluate"])
def test_an_option_without_an_effect_is_refused(cli, tmp_path, verb, flags):
    drawn(20, simple).to_csv(tmp_path / "t.csv", index=False)
    done = cli(verb, "t.csv", "--target", "y", "--method", "tuned", *flags.split())
    assert done.status == 2
    assert f"{flags.split()[0]} has no effect on a tuned model" in done.err


def test_evaluate_takes_the_same_options():
    frame = drawn(400, simple).assign(note="some words")
    options = {"weight": "n", "priors": "uniform", "text": "note", "folds": 2}
    assert nbsql.connect(frame).evaluate(**TUNED, **options).accuracy > 0.6
