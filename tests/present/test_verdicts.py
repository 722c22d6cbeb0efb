"""What an evaluation leads with, and when it says that probabilities cannot be trusted."""

import numpy
import pandas
import pytest
from pytest import approx

import nbsql


def late(count, rate, signal=1.0, copies=1, seed=0):
    """With one copy of `x`, naive probabilities are the true ones. With more they are too sure."""
    draw = numpy.random.default_rng(seed)
    is_late = draw.random(count) < rate
    x = draw.normal(signal * is_late, 1).round(3)
    columns = {f"x{copy}": x for copy in range(copies)}
    return pandas.DataFrame(columns | {"y": numpy.where(is_late, "late", "fine")})


def words(result):
    return " ".join(str(result).split())


def distrust(result):
    return [warning for warning in result.warnings if "cannot be trusted" in warning]


def test_probabilities_that_are_too_sure_are_called_out():
    model = nbsql.connect(late(6000, 0.05, copies=6)).fit(target="y")
    new = late(6000, 0.05, copies=6, seed=1)
    scored = model.predict(new, probabilities=True).to_pandas()
    right = (scored[scored.p_late >= 0.9].y == "late").mean()
    result = model.evaluate(new)
    (warning,) = distrust(result)
    assert f"rows given 90% or more were right {right:.0%} of the time" in warning
    assert "--method tuned" in warning
    assert words(result).count("--method tuned") == 1
    assert result.log_loss > result.baseline_log_loss


def test_a_tuned_model_is_trusted_until_the_rows_change():
    model = nbsql.connect(late(4000, 0.1, copies=6)).fit(target="y", method="tuned")
    assert not distrust(model.evaluate(late(4000, 0.1, copies=6, seed=1)))
    changed = model.evaluate(late(4000, 0.5, copies=6, seed=1))
    assert distrust(changed)
    assert "--method tuned" not in words(changed)


def test_noise_is_not_taken_for_bad_probabilities():
    model = nbsql.connect(late(20_000, 0.3, signal=2)).fit(target="y", gaussian="x0")
    results = [model.evaluate(late(10 + 5 * seed, 0.3, 2, seed=seed)) for seed in range(1, 11)]
    assert max(result.calibration_error for result in results) > 0.1
    assert not any(map(distrust, results))


def test_repeats_of_a_few_rows_are_no_more_evidence():
    result = nbsql.connect(late(18, 0.5, copies=6)).evaluate(target="y", repeats=20)
    assert result.calibration_error > 0.1
    assert not distrust(result)


@pytest.mark.parametrize(("rate", "copies"), [(0.03, 1), (0.03, 4), (0.25, 8)])
def test_a_good_model_of_a_rare_class_is_judged_by_its_ranking(rate, copies):
    result = nbsql.connect(late(8000, rate, 0.8, copies)).evaluate(target="y")
    assert result.accuracy <= result.baseline_accuracy
    assert words(result).startswith(f"AUC {result.roc_auc:.3f} against 0.5 for chance. Flagging")
    assert f"finds {result.lift[3].recall:.1%} of that class" in words(result)
    assert f"Accuracy {result.accuracy:.1%}" in words(result)
    assert "does not beat" not in words(result)


def test_a_cutoff_and_costs_are_judged_by_what_they_aim_at():
    db = nbsql.connect(late(8000, 0.05, 1.5))
    flagging = db.evaluate(target="y", cutoff=0.1)
    precision = flagging.classes["late"].precision
    assert words(flagging).startswith("A cutoff of 0.1 flags")
    assert f"as 'late': precision {precision:.1%} against a base rate of" in words(flagging)
    paying = db.evaluate(target="y", cost="late:fine=30")
    assert words(paying).startswith(
        f"Mistakes cost {paying.cost:.4g} for each row, against {paying.baseline_cost:.4g} for"
        " always guessing 'late'."
    )
    for result in flagging, paying:
        assert result.accuracy < result.baseline_accuracy
        assert not result.warnings


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({}, "does not beat the baseline"),
        ({"cost": "late:fine=2"}, "a constant guess costs no more"),
        ({"cutoff": 0.9}, "No row is flagged as 'late'"),
        ({"cutoff": 0.0001}, "Every row is flagged as 'late'"),
    ],
)
def test_a_useless_model_of_a_rare_class_still_fails(options, warning):
    result = nbsql.connect(late(8000, 0.05, signal=0)).evaluate(target="y", **options)
    assert warning in " ".join(result.warnings)


def test_every_format_has_the_figures(cli, tmp_path):
    late(2000, 0.1, copies=3).to_csv("t.csv", index=False)
    command = "evaluate", "t.csv", "--target", "y", "--folds", 3
    assert not {"cost", "top_accuracy"} & cli(*command, "--format", "json").json.keys()
    command += "--cost", "late:fine=9", "--top", 2
    facts = cli(*command, "--format", "json").json
    step, tenth, run = facts["lift"][3], facts["calibration"][0], facts["runs"][2]
    assert {"share", "cutoff", "precision", "recall", "lift"} <= step.keys()

    rows = cli(*command, "--format", "csv").rows
    values = {row["metric"]: float(row["value"]) for row in rows}
    for name in "cost", "baseline_cost", "top_accuracy", "baseline_log_loss", "calibration_error":
        assert values[name] == approx(facts[name])
    assert values["lift_10_cutoff"] == step["cutoff"]
    assert values["calibration_0_observed"] == approx(tenth["observed"])
    assert values["run_3_roc_auc"] == approx(run["roc_auc"])

    text = cli(*command, "--report", "r.html").out
    assert max(map(len, text.splitlines())) <= 80
    for shown in text, (tmp_path / "r.html").read_text(encoding="utf-8"):
        assert "top 2 accuracy" in shown
        assert str(step["cutoff"]) in shown
        assert f"{tenth['observed']:.1%}" in shown
        assert f"{facts['baseline_log_loss']:.4f}" in shown
        assert f"{run['log_loss']:.4f}" in shown
