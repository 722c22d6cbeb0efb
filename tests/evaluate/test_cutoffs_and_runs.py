"""The lift table's cutoffs, each run's figures, and the scripts that learn."""

import random

import numpy
import pandas
import pytest
from judged_rows import LOANS, assert_figures, assert_lift_row, frame_of, loans, predictions
from pytest import approx
from scripted_figures import script_figures
from sklearn import metrics

import nbsql

FEATURES = {"target": "y", "id": "id", "features": "a,b,x"}
TOPS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]


def crowded(count, seed):
    """Each column is there six times, which drives naive probabilities towards 0 and 1."""
    draw = random.Random(seed)
    labels = [draw.random() < 0.3 for _ in range(count)]
    columns = {"y": ["yes" if label else "no" for label in labels]}
    for name in "abc":
        values = [draw.gauss(1.3 * label, 1) for label in labels]
        columns |= {f"{name}{copy}": values for copy in range(6)}
    return pandas.DataFrame(columns)


def test_each_printed_cutoff_flags_what_the_table_says(cli):
    crowded(1500, 1).to_csv("old.csv", index=False)
    crowded(1500, 2).to_csv("new.csv", index=False)
    cli("fit", "old.csv", "--target", "y", "--model", "m.json")
    lines = cli("evaluate", "new.csv", "--model", "m.json").out.splitlines()
    start = lines.index("Lift: the rows likeliest to be 'yes'") + 3
    table = [line.split() for line in lines[start:][:13] if line.lstrip()[:1].isdigit()]
    cutoffs = [float(row[1]) for row in table]
    assert cutoffs[0] == 1
    assert any(1 - 1e-6 < cutoff < 1 for cutoff in cutoffs)
    assert cutoffs[-1] < 1e-15

    model, rows = nbsql.load("m.json"), pandas.read_csv("new.csv")
    for share, cutoff, precision, recall, _ in table[:4] + table[-2:]:
        flagged = model.predict(rows, cutoff=float(cutoff)).to_pandas().predicted == "yes"
        found = (flagged & (rows.y == "yes")).sum()
        real = flagged.mean(), found / flagged.sum(), found / (rows.y == "yes").sum()
        assert [share, precision, recall] == [f"{each:.1%}" for each in real]


def test_cutoffs_hold_where_rows_tie_in_either_form_of_the_sql(engine):
    """Few distinct rows, whose probabilities are round numbers or differ only by rounding."""
    cells = [("p", "s", 9, 1), ("p", "t", 7, 3), ("q", "s", 7, 3), ("q", "t", 2, 18)]
    rows = [(a, b, y) for a, b, bad, good in cells for y in ["bad"] * bad + ["good"] * good]
    engine.table("t", LOANS, [(n, a, b, 0.0, 1.0, y) for n, (a, b, y) in enumerate(rows)])
    db, is_bad = engine.connect(), numpy.array([y == "bad" for *_, y in rows])
    model = db.fit("t", target="y", id="id", features="a,b", model="m")
    result = model.evaluate("t", positive="bad")
    assert [step.top for step in result.lift] == TOPS
    assert sorted({step.share for step in result.lift}) == [0.2, 0.6, 1]
    blind = {"dialect": engine.name, "columns": LOANS, "target": "y", "model": "m"}
    for step in {step.share: step for step in result.lift}.values():
        asked = {"id": "id", "positive": "bad", "cutoff": step.cutoff}
        script = nbsql.emit.predict("t", **blind, **asked)
        for found in model.predict("t", **asked), engine.select(script):
            flagged = numpy.array([row[1] == "bad" for row in sorted(map(tuple, found))])
            assert_lift_row(step, flagged, is_bad, numpy.ones(len(rows)))

    model = db.fit("t", target="y", id="id", features="a", model="m")  # exactly 0.8 and 0.3
    result = model.evaluate("t")
    assert_figures(result, predictions(model, "t"), model.parameters.class_rows)


@pytest.mark.parametrize("options", [{}, {"weight": "w"}], ids=str)
def test_the_shares_are_close_to_those_aimed_at(options):
    model = nbsql.connect(frame_of(loans(2000, 1))).fit(gaussian="x", **FEATURES, **options)
    new = frame_of(loans(5000, 2))
    result = model.evaluate(new)
    assert_figures(result, predictions(model, new), model.parameters.class_rows, bool(options))
    assert [step.share for step in result.lift] == approx(TOPS, abs=0.01)


def test_no_cutoff_flags_a_row_that_is_ruled_out():
    rows = pandas.DataFrame({"a": list("pppqqq"), "y": list("xyyyyy")})
    result = nbsql.connect(rows).fit(target="y", smoothing="none").evaluate(rows)
    assert {step.share: step.cutoff for step in result.lift} == {0.5: 0.3, 1: None}


@pytest.mark.parametrize("sizes", [(1, 5), (1, 2, 4)], ids=["two", "three"])
def test_each_fold_has_its_own_auc_and_log_loss(engine, sizes):
    """With as many folds as groups, each fold is one group."""
    rows = frame_of(loans(360, 1, sizes)).dropna(subset="y").assign(g=lambda rows: rows.id % 3)
    cells = rows.astype(object).where(rows.notna(), None).to_numpy().tolist()
    engine.table("t", LOANS | {"g": "integer"}, cells)
    db, options = engine.connect(), {"weight": "w", **FEATURES}
    expected, baseline_loss = [], 0
    for group in range(3):
        model = db.fit("t", where=f"g <> {group}", model="m.json", **options)
        scored = predictions(model, "t", where=f"g = {group}")
        weights, trained = {"sample_weight": scored.w}, model.parameters.class_rows
        areas = [
            metrics.roc_auc_score(scored.y == label, scored[f"p_{label}"].round(13), **weights)
            for label in model.classes
        ]
        loss = metrics.log_loss(scored.y, scored.filter(regex="^p_"), **weights)
        expected.append((loss, numpy.mean(areas)))
        rates = scored.y.map(trained) / sum(trained.values())
        baseline_loss -= (scored.w * numpy.log(rates)).sum()
    result = db.evaluate("t", folds=3, group="g", **options)
    found = sorted((run.log_loss, run.roc_auc) for run in result.runs)
    for (loss, area), (true_loss, true_area) in zip(found, sorted(expected), strict=True):
        assert (loss, area) == (approx(true_loss), approx(true_area, abs=2e-3))
    assert result.baseline_log_loss == approx(baseline_loss / rows.w.sum())


def test_a_blind_script_gives_costs_and_runners_up(engine):
    engine.table("t", LOANS, loans(90, 1, sizes=(1, 2, 4)))
    options = {"target": "y", "id": "id", "features": "a,b", "weight": "w", "folds": 2, "top": 2}
    options["cost"] = {("bad", "good"): 9, ("bad", "fair"): 9, ("fair", "good"): 0.5}
    live = engine.connect().evaluate("t", **options)
    assert live.baseline_cost != approx(1 - live.baseline_accuracy)
    script = nbsql.emit.evaluate("t", dialect=engine.name, columns=LOANS, **options)
    assert max(map(len, script.splitlines())) <= 160
    assert engine.select(script) == [approx(script_figures(live))]


@pytest.mark.parametrize("misspelt", [{"cost": "Bad:fair=2"}, {"positive": "Bad", "cutoff": 0.2}])
def test_a_misspelt_class_stops_a_script(engine, misspelt):
    engine.table("t", LOANS, loans(60, 1))
    script = nbsql.emit.evaluate("t", dialect=engine.name, columns=LOANS, **FEATURES, **misspelt)
    with pytest.raises(Exception, match="is not among the training rows"):
        engine.select(script)
    with pytest.raises(nbsql.Error, match="Did you mean 'bad'"):
        nbsql.emit.evaluate("t", source=engine.connect(), **FEATURES, **misspelt)
