"""--cost, --cutoff and --top, against exact fractions, in each form of the SQL and in Python."""

import random
from fractions import Fraction
from itertools import product

import pandas as pd
import pytest
from conftest import ROOT
from pytest import approx

import nbsql

COLUMNS = {"id": "integer", "a": "text", "b": "text", "y": "text"}
CLASSES = ["bad", "fair", "good", "new"]
RULES = [
    {},
    {"cost": {("bad", "good"): 20}},
    {"cost": {("bad", "good"): 5, ("bad", "fair"): 3, ("new", "bad"): 0}, "threshold": 0.2},
    {"cutoff": 0.15, "positive": "bad"},
    {"cutoff": 0.6, "positive": "good", "threshold": 0.3},
]


def rows_of(classes):
    """Every class has every value, so nothing is floored. `fair` and `new` always tie."""
    draw, rows = random.Random(3), []
    for label in classes:
        if label == "new":
            rows += [(a, b, "new") for a, b, y in rows if y == "fair"]
            continue
        for a, b in product("pqr", "stu"):
            rows += [(a, b, label)] * draw.choice([1, 1, 2, 9])
    return [(number, *row) for number, row in enumerate(rows)]


def chances_of(rows, a, b):
    joint = {}
    for label in sorted({y for *_, y in rows}):
        own = [row for row in rows if row[3] == label]
        with_a, with_b = sum(row[1] == a for row in own), sum(row[2] == b for row in own)
        joint[label] = Fraction(with_a * with_b, len(own))
    return {label: each / sum(joint.values()) for label, each in joint.items()}


def expected(chances, cost=None, cutoff=None, positive=None, threshold=0):
    """The cells from `predicted` on, with all the runners-up."""

    def expected_cost(guess):
        return sum(p * cost.get((y, guess), 1) for y, p in chances.items() if y != guess)

    order = sorted(chances, key=lambda label: (chances[label], label), reverse=True)
    chosen = order[0]
    if cost:
        chosen = max(chances, key=lambda label: (-expected_cost(label), label))
    elif cutoff:
        others = [label for label in order if label != positive]
        chosen = positive if chances[positive] >= cutoff else others[0]
    cells = [chosen if chances[chosen] >= threshold else None, approx(float(chances[chosen]))]
    for label in order:
        if label != chosen:
            cells += [label, approx(float(chances[label]))]
    return cells


@pytest.mark.parametrize("classes", [CLASSES, ["bad", "good"]], ids=["four", "two"])
def test_every_form_decides_alike(engine, classes):
    rows = rows_of(classes)
    engine.table("t", COLUMNS, rows)
    model = engine.connect().fit("t", target="y", id="id", model="m")
    blind = {"dialect": engine.name, "columns": COLUMNS, "model": "m", "target": "y"}
    for rule in RULES if len(classes) > 2 else RULES[1::2]:
        answers = [expected(chances_of(rows, a, b), **rule) for _, a, b, _ in rows]
        asked = {"id": "id", "top": len(classes), **rule}
        script = nbsql.emit.predict("t", **blind, **asked)
        for found in model.predict("t", **asked), engine.select(script):
            assert [list(row)[1:] for row in sorted(map(tuple, found))] == answers
        for (_, a, b, _), answer in zip(rows, answers, strict=True):
            one = model.predict_one({"a": a, "b": b}, **rule)
            assert [one.predicted, one.probability] == answer[:2]


def test_each_rule_changes_some_prediction():
    rows = rows_of(CLASSES)
    chances = [chances_of(rows, a, b) for a, b in product("pqr", "stu")]
    predictions = {tuple(expected(each, **rule)[0] for each in chances) for rule in RULES}
    assert len(predictions) == len(RULES)


def test_costs_and_runners_up_on_the_command_line(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "a,false\n" * 9 + "a,true\nb,true\nb,false\n")
    cli("fit", "t.csv", "--target", "y")
    rows = cli("predict", "t.csv", "--cost", "true:false=10", "--top", 2).rows
    assert list(rows[0]) == ["x", "y", "predicted", "probability", "predicted_2", "probability_2"]
    assert (rows[0]["predicted"], rows[0]["predicted_2"]) == ("true", "false")


def test_a_class_may_hold_a_colon(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "a,p:low\n" * 9 + "a,p:high\nb,p:high\nb,p:low\n")
    cli("fit", "t.csv", "--target", "y")
    assert cli("predict", "t.csv", "--cost", "p:high:p:low=10").rows[0]["predicted"] == "p:high"


def test_a_class_that_is_ruled_out_is_no_runner_up(embedded):
    embedded.table("t", COLUMNS, [(1, "p", "s", "x"), (2, "p", "s", "y"), (3, "q", "s", "z")])
    model = embedded.connect().fit("t", target="y", id="id", smoothing="none")
    first, _, last = sorted(map(tuple, model.predict("t", id="id", top=3)))
    assert first == (1, "y", 0.5, "x", 0.5, None, None)
    assert last == (3, "z", 1, None, None, None, None)


def test_a_blind_script_stops_at_a_cost_for_no_class(embedded):
    embedded.table("t", COLUMNS, rows_of(CLASSES))
    embedded.connect().fit("t", target="y", id="id", model="m")
    blind = {"dialect": embedded.name, "columns": COLUMNS, "model": "m", "target": "y"}
    with pytest.raises(Exception, match="class"):
        embedded.select(nbsql.emit.predict("t", id="id", cost="Bad:good=2", **blind))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--cost", "hard:sift=2"], "Did you mean 'soft'"),
        (["--cost", "hard=2"], "ACTUAL:PREDICTED=N"),
        (["--cost", "hard:soft"], "ACTUAL:PREDICTED=N"),
        (["--cost", "hard:soft=-1"], "between 0 and"),
        (["--cost", "hard:hard=1"], "not a mistake"),
        (["--cost", "hard:soft=2", "--cost", "hard:soft=3"], "given twice"),
        (["--cost", "hard:soft=2", "--cutoff", "0.2"], "not both"),
        (["--top", "4"], "more than the model's 3 classes"),
        (["--threshold", "0.2"], "use --cutoff 0.2"),
    ],
)
def test_refusals_name_the_cause(cli, options, cause):
    lenses = ROOT / "nbsql" / "lenses.csv"
    cli("fit", lenses, "--target", "lens", "--id", "id")
    outcome = cli("predict", lenses, *options)
    assert outcome.status
    assert cause in outcome.err


def test_costs_and_runners_up_on_every_engine(any_engine):
    """Wide rows take the fast form, and --long rows the article's."""
    rows = rows_of(CLASSES)
    fresh = list({row[1:3]: row for row in rows}.values())
    cells = [(row[0], *cell) for row in fresh for cell in zip("ab", row[1:3], strict=True)]
    any_engine.table("wide", COLUMNS, fresh)
    any_engine.table("tall", {"id": "integer", "k": "text", "v": "text"}, cells)
    training = pd.DataFrame(rows, columns=list(COLUMNS))
    nbsql.connect(training).fit(target="y", id="id", model="m.json")
    model, rule = any_engine.connect().model("m.json"), RULES[2]
    answers = [expected(chances_of(rows, a, b), **rule) for _, a, b, _ in sorted(fresh)]
    for table, options in ("wide", {"id": "id"}), ("tall", {"long": "id,k,v"}):
        found = model.predict(table, top=4, **options, **rule)
        assert [list(row)[1:] for row in sorted(map(tuple, found))] == answers
