"""What evaluate, show, explain and the demo print, in a pipe and on a terminal."""

import json
import math
import os
import random
import re
import subprocess
import sys
from datetime import UTC, datetime

import duckdb
import numpy
import pandas
import pytest
from sklearn import metrics

import nbsql
from nbsql.api.demo import LENSES, demo
from nbsql.model.parameters import Counts, Parameters
from nbsql.model.spec import MISSING, PRIOR, Feature, Spec, Term
from nbsql.present.bins import bin_labels
from nbsql.present.summary import Summary

LENS = LENSES, "--target", "lens", "--id", "id"
HOSTILE = ["<b>x</b>", "[red]y[/red]", "\x1b[31mz", "a\u202eb"]


def noisy(rows, classes, seed):
    draw = random.Random(seed)
    labels = draw.choices(range(classes), range(1, classes + 1), k=rows)
    return pandas.DataFrame(
        {
            "x": [draw.gauss(label, 1.2) for label in labels],
            "c": [f"v{label + draw.randrange(4)}" for label in labels],
            "w": [draw.choice([0.5, 1.0, 3.0]) for _ in labels],
            "y": [f"k{label}" for label in labels],
        }
    )


def on_terminal(*arguments):
    """What a command writes to a terminal of 80 columns."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "nbsql", *map(str, arguments)]
    settings = os.environ | {"COLUMNS": "80", "NO_COLOR": "1", "TERM": "dumb", "PYTHONUTF8": "1"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=settings):
        os.close(theirs)
        output = b""
        try:
            while chunk := os.read(ours, 65536):
                output += chunk
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(ours)
    return output.decode().replace("\r\n", "\n")


def squeezed(text):
    return [" ".join(line.split()) for line in str(text).splitlines()]


@pytest.mark.parametrize(
    ("classes", "weighted", "decision"),
    [
        (2, False, {}),
        (4, False, {}),
        (3, True, {}),
        (3, False, {"threshold": 0.6}),
        (2, True, {"cutoff": 0.2}),
    ],
)
def test_metrics_equal_scikit_learn(tmp_path, classes, weighted, decision):
    connection, held = duckdb.connect(), noisy(1500, classes, 2)
    connection.from_df(noisy(600, classes, 1)).create("train")
    connection.from_df(held).create("held")
    db = nbsql.connect(connection)
    options = {"target": "y", "gaussian": "x", "weight" if weighted else "exclude": "w"}
    result = db.evaluate("train", test="held", **options, **decision)
    model = db.fit("train", model=tmp_path / "m.json", **options)
    scored = model.predict("held", probabilities=True, **decision).to_pandas()

    labels, truth, guess = model.classes, scored.y, scored.predicted.fillna("(undetermined)")
    weights = {"sample_weight": scored.w if weighted else None}
    chances = scored[[f"p_{label}" for label in labels]].to_numpy()
    assert result.accuracy == pytest.approx(metrics.accuracy_score(truth, guess, **weights))
    assert result.baseline_accuracy == pytest.approx(
        metrics.accuracy_score(truth, [labels[-1]] * len(truth), **weights)
    )
    assert result.balanced_accuracy == pytest.approx(
        metrics.recall_score(truth, guess, labels=labels, average="macro", **weights)
    )
    assert result.log_loss == pytest.approx(metrics.log_loss(truth, chances, **weights))
    areas = [
        metrics.roc_auc_score(truth == label, chances[:, at], **weights)
        for at, label in enumerate(labels)
    ]
    assert [each.roc_auc for each in result.classes.values()] == pytest.approx(areas, abs=2e-4)
    assert result.roc_auc == pytest.approx(numpy.mean(areas), abs=2e-4)
    numpy.testing.assert_allclose(
        [(each.precision, each.recall, each.f1, each.rows) for each in result.classes.values()],
        numpy.transpose(
            metrics.precision_recall_fscore_support(
                truth, guess, labels=labels, average=None, **weights
            )
        ),
    )
    outcomes = list(result.confusion[labels[0]])
    numpy.testing.assert_allclose(
        [list(counts.values()) for counts in result.confusion.values()],
        metrics.confusion_matrix(truth, guess, labels=outcomes, **weights)[:classes],
    )
    if "threshold" in decision:
        decided = scored.predicted.notna()
        assert 0 < result.decided == pytest.approx(decided.mean())
        assert result.decided_accuracy == pytest.approx((truth == guess)[decided].mean())
        assert f"{result.decided:.1%} are decided" in " ".join(str(result).split())


def test_evaluate_as_text_json_and_csv(cli):
    arguments = "evaluate", *LENS, "--holdout", 6, "--repeats", 20
    facts, text = cli(*arguments, "--format", "json").json, cli(*arguments).out
    assert text.startswith(f"Accuracy {facts['accuracy']:.1%} (95% interval ")
    assert text.splitlines()[0].endswith(f"baseline of {facts['baseline_accuracy']:.1%}.")
    assert text.count("--method tuned") == 1
    assert max(map(len, text.splitlines())) <= 80
    fours = [
        sum(run[side] == 4 for run in facts["runs"]) for side in ("baseline_correct", "correct")
    ]
    assert f"4 {fours[0]} {fours[1]}" in squeezed(text)
    rows = cli(*arguments, "--format", "csv").rows
    figures = {(row["metric"], row["class"], row["predicted"]): float(row["value"]) for row in rows}
    assert figures["log_loss", "", ""] == pytest.approx(facts["log_loss"])
    assert figures["confusion", "soft", "none"] == facts["confusion"]["soft"]["none"]


def test_warnings():
    frame = noisy(200, 2, 0).assign(flat="same", leak=lambda rows: rows.y + "!")
    frame.loc[0, "y"] = "once"
    db = nbsql.connect(frame)
    useless = str(db.evaluate(target="y", features="flat", folds=4))
    assert "does not beat the baseline" in useless
    assert "no rows of 'once'" in useless
    assert "'leak' alone nearly gives the target away" in str(db.evaluate(target="y"))


def test_many_classes_fit_80_columns():
    frame = noisy(2000, 35, 0).assign(y=lambda rows: "a long class name " + rows.y)
    db = nbsql.connect(frame)
    for result in db.evaluate(target="y", folds=3), db.fit(target="y").show():
        assert max(map(len, str(result).splitlines())) <= 80
        assert "Showing the 30 commonest classes of 35." in str(result)


def test_demo_gives_the_articles_figures_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = demo()
    lines = squeezed(result)
    for line in [
        "none 15 62.50%",
        "young 50.00% 26.67% 40.00% 33.33%",
        "hypermetrope 25.00% 53.33% 60.00% 50.00%",
        "soft 0.0250000",
        "none 0.0124444",
        "hard 0.0000104",
        "right of 6 baseline model",
    ]:
        assert line in lines
    assert "23 of 24 right (95.8%)" in " ".join(lines)
    assert result.holdouts.accuracy == pytest.approx(0.68, abs=0.05)
    assert not list(tmp_path.iterdir())


def test_show_ranks_by_mutual_information(cli):
    assert cli("fit", *LENS, "--format", "json").json["rows"] == 24
    shown = cli("show", LENSES, "--format", "json").json
    frame = pandas.read_csv(LENSES)
    names = ["tears", "astigmatic", "prescription", "age"]
    assert [each["name"] for each in shown["features"]] == names
    assert [each["information"] for each in shown["features"]] == pytest.approx(
        [metrics.mutual_info_score(frame[name], frame.lens) / math.log(2) for name in names]
    )
    rows = cli("show", LENSES, "--format", "csv").rows
    shares = {(row["feature"], row["value"], row["class"]): row["probability"] for row in rows}
    assert (shares["(prior)", "", "none"], shares["tears", "reduced", "none"]) == ("0.625", "0.8")


def epoch(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("edges", "kind", "labels"),
    [
        ([5.450001, 6.100002], "number", ["≤ 5.45", "5.45 to 6.1", "> 6.1"]),
        ([-2e-6, 2.5], "number", ["≤ 0", "0 to 2.5", "> 2.5"]),
        ([1.500001e-9], "number", ["≤ 1.5e-09", "> 1.5e-09"]),
        ([5.50001, 9.50001, 10.5], "integer", ["≤ 5", "6 to 9", "10", "≥ 11"]),
        ([epoch(1960, 1, 31, 12)], "date", ["≤ 1960-01-31", "≥ 1960-02-01"]),
        (
            [epoch(2024, 1, 1, 6), epoch(2024, 1, 1, 7)],
            "timestamp",
            ["≤ 2024-01-01 06:00", "2024-01-01 06:00 to 2024-01-01 07:00", "> 2024-01-01 07:00"],
        ),
        ([], "number", ["any value"]),
    ],
)
def test_bin_labels(edges, kind, labels):
    assert bin_labels(edges, kind) == labels


def test_show_gaussian_features():
    frame = noisy(3000, 2, 0).assign(x=lambda rows: rows.x + 1e6)
    db = nbsql.connect(frame)
    (bell,) = db.fit(target="y", features="x", gaussian="x").show().as_dict()["features"]
    (bins,) = db.fit(target="y", features="x", bins=20).show().as_dict()["features"]
    assert bell["information"] == pytest.approx(bins["information"], abs=0.02)
    for record, (_, x) in zip(bell["values"], frame.groupby("y").x, strict=True):
        assert record["mean"] == pytest.approx(x.mean(), abs=1e-6)
        assert record["standard_deviation"] == pytest.approx(x.std())


@pytest.mark.parametrize(("kind", "share"), [("multinomial", 0.5), ("bernoulli", 1.0)])
def test_show_words_by_how_telling(kind, share):
    frame = pandas.DataFrame({"t": ["a win", "a win", "a hi", "a yo"], "y": list("sshh")})
    summary = nbsql.connect(frame).fit(target="y", text="t", text_model=kind).show()
    records = [r for r in summary.as_dict()["features"][0]["values"] if r["class"] == "s"]
    assert [record["value"] for record in records] == ["win", "hi", "yo", "a"]
    assert records[0]["probability"] == share


def test_show_pairs_given_their_parents():
    features = Feature("a", "a", "text", "category"), Feature("n", "n", "integer", "bins")
    spec = Spec("t", "y", "text", features, method="tan", pairs=(Term("a", ("n",)),))
    counts = {(PRIOR, "-", "-", label): 2.0 for label in "pq"}
    for a, n, label in ("u", "1", "p"), ("v", MISSING, "p"), ("v", "1", "q"), ("u", MISSING, "q"):
        for cell in ("a", a, "-"), ("n", n, "-"), ("a | n", a, n):
            counts[(*cell, label)] = 1.0
    lines = squeezed(Summary(Parameters(spec, {"n": (3.5,)}, Counts(counts))))
    assert "a | n 1.000" in lines
    assert "u | ≤ 3 100.00% 0.00% 50.00%" in lines
    assert "u | (missing) 0.00% 100.00% 50.00%" in lines


def test_show_cuts_a_vertical_model():
    counts = {(PRIOR, "-", "-", label): 50.0 for label in "pq"}
    counts |= {(f"a{n}", "1", "-", "p"): 1.0 for n in range(5000)}
    counts |= {("many", f"v{n}", "-", "pq"[n % 2]): 1.0 for n in range(100)}
    text = str(Summary(Parameters(Spec("t", "y", "text", (), long=True), {}, Counts(counts))))
    assert "Showing the 30 strongest of 5,001." in text
    assert "Showing the 16 commonest values of 100." in text
    assert len(text.splitlines()) < 150


def test_markup_and_escapes_stay_text(cli):
    pandas.DataFrame({"[b]<i>": HOSTILE * 5, "y": HOSTILE * 5}).to_csv("h.csv", index=False)
    cli("fit", "h.csv", "--target", "y")
    for command in ["show"], ["predict"], ["predict", "--format", "csv"]:
        text = on_terminal(*command, "h.csv")
        assert not re.search("[\x1b\u202e]", text)
        assert all(each in text for each in ["<b>x</b>", "[red]y[/red]", r"\x1b[31mz", r"a\u202eb"])
    page = nbsql.load("h.nbsql.json")._repr_html_()
    assert "&lt;b&gt;x" in page
    assert not re.search("<b>|<i>|[\x1b\u202e]", page)
    assert cli("predict", "h.csv").rows[2]["predicted"] == HOSTILE[2]
    assert "\x1b" not in cli("show", "\x1b[2J.csv").err


def test_a_formula_is_defused_in_a_file_and_exact_in_a_pipe(cli):
    pandas.DataFrame({"x": ["=1+1", "b"] * 2, "y": list("uv") * 2}).to_csv("f.csv", index=False)
    cli("fit", "f.csv", "--target", "y")
    command = [sys.executable, "-m", "nbsql", "predict", "f.csv"]
    with open("out.csv", "w") as file:
        subprocess.run(command, stdout=file, check=True)
    assert pandas.read_csv("out.csv").x[0] == "'=1+1"
    assert subprocess.check_output(command, text=True).splitlines()[1].startswith("=1+1,")


def test_rows_on_a_terminal(cli):
    frame = pandas.read_csv(LENSES).assign(**{f"padding_{n}": "x" * 50 for n in range(9)})
    frame.to_csv("wide.csv", index=False)
    cli("fit", *LENS)
    text = on_terminal("predict", "wide.csv", "--threshold", 0.8)
    assert text.splitlines()[0].split()[-2:] == ["predicted", "probability"]
    assert "undetermined" in text
    assert "more columns did not fit" in text
    reasons = on_terminal("explain", LENSES, "--id", "id")
    assert "id 2: soft rather than none" in reasons.splitlines()
    assert re.search(r"\+\d\.\d{3} +│█", reasons)
    assert re.search(r"-\d\.\d{3} +░+│", reasons)
    assert max(map(len, (text + reasons).splitlines())) <= 80


def test_json_rows_are_strict(cli):
    cli("fit", *LENS)
    select = "SELECT 'young' AS age, 'nan'::DOUBLE AS n, [1e999] AS l, 1.50 AS d,"
    select += " TIMESTAMP '2024-01-02 03:04:05' AS t, prescription, astigmatic, tears FROM lenses"
    out = cli("predict", LENSES, "--query", select, "--format", "json").out
    rows = json.loads(out, parse_constant=pytest.fail)
    assert len(rows) == 24
    assert [rows[0][name] for name in "nldt"] == [None, [None], 1.5, "2024-01-02T03:04:05"]
    assert cli("predict", LENSES, "--where", "1 = 0", "--format", "json").json == []


@pytest.mark.parametrize("format", ["csv", "json", "table"])
def test_a_failed_query_prints_no_header(cli, format):
    cli("fit", *LENS)
    select = "SELECT *, CAST(age AS INTEGER) AS broken FROM lenses"
    outcome = cli("predict", LENSES, "--query", select, "--format", format)
    assert (outcome.status, outcome.out) == (1, "")


def test_verbose_leaves_out_bookkeeping_unless_that_is_all(cli):
    with duckdb.connect("l.duckdb") as connection:
        connection.read_csv(str(LENSES)).create("lenses")
    assert "-- Catalog: " in cli("models", "l.duckdb", "--verbose").err
    log = cli("fit", "l.duckdb", "--table", "lenses", *LENS[1:], "--verbose").err
    assert re.search(r"-- AttrClass: \d+\.\d{3} s", log)
    assert "-- Catalog" not in log


def test_a_slow_statement_shows_its_stage_and_clears_it(cli):
    cli("fit", *LENS)
    select = "SELECT *, (SELECT sleep_ms(900)) AS pause FROM lenses"
    text = on_terminal("predict", LENSES, "--query", select)
    status, _, table = text.rpartition("\r")
    assert re.search(r"\rFit  0\.\d s", status)
    assert status.rpartition("\r")[2].isspace()
    assert table.startswith("id ")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "nbsql", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports
    assert not re.search(r"\| +(duckdb|pyarrow|sqlalchemy|rich|matplotlib)$", imports, re.M)
