"""How show and the report draw learned weights."""

import io
import math
import random
import re
import statistics
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pandas
import pytest
from learned_models import learned_model, people
from pytest import approx
from rich.console import Console

import nbsql
from nbsql.cli import terminal
from nbsql.model.parameters import Gaussian
from nbsql.model.spec import MISSING, NOTHING, Feature, Term
from nbsql.present.blocks import lines_of
from nbsql.present.summary import Summary, features_of

HOSTILE = [
    "<script>x</script>",
    '"><img src=x>',
    "[red]y[/red]",
    "\x1b[31mz",
    "a\u202eb",
    "猫" * 90,
]


def squeezed(summary):
    return [" ".join(line.split()) for line in str(summary).splitlines()]


def features_by_name(summary):
    return {each["name"]: each for each in summary.as_dict()["features"]}


def weights_of(feature, label="yes"):
    return {each["value"]: each["weight"] for each in feature["values"] if each["class"] == label}


def every_drawing(classes, names=("n", "c", "d", "t"), values="uvw"):
    """A curve, bars, words, a heat map and a triple."""
    number, first, second, text = names
    draw = random.Random(0)
    bins = [*map(str, range(1, 65)), MISSING]
    features = [
        Feature(number, number, "number", "bins"),
        Feature(first, first, "text", "category"),
        Feature(second, second, "text", "category"),
        Feature(text, text, "text", "bernoulli"),
    ]
    rows = {number: dict.fromkeys(bins, 1)}
    rows |= {name: dict.fromkeys(values, 10) for name in (first, second, text)}
    cells = {name: list(by_key) for name, by_key in rows.items()}
    cells[Term(first, (number,))] = [(value, key) for value in values for key in bins]
    cells[Term(first, (second,))] = [(one, other) for one in values for other in values]
    cells[Term(first, (second, number))] = [(value, value, "1") for value in values]
    weights = {
        term: {keys: [draw.gauss(0, 1) for _ in classes] for keys in own}
        for term, own in cells.items()
    }
    edges = {number: tuple(1234.5 * n for n in range(63))}
    return learned_model(features, rows, weights, edges, classes)


def test_terms_over_the_same_columns_are_summed():
    summary = Summary(people())
    features = features_by_name(summary)
    assert list(features) == ["age", "sex", "age | sex", "town", "town | sex, age"]
    ages = {"≤ 29": -2.5, "30 to 39": -1.5, "40 to 49": 1.5, "≥ 50": 2.5, "(missing)": 0.25}
    assert weights_of(features["age"]) == ages
    assert weights_of(features["age | sex"]) == {
        "≤ 39 | Male": 1.75,
        "40 to 49 | Male": 0.25,
        "(missing) | Male": -0.75,
    }
    assert features["age | sex"]["columns"] == ["age", "sex"]
    for output in str(summary), summary._repr_html_(), str(list(summary.as_rows()[1])):
        assert "coarse" not in output


def test_an_effect_is_the_spread_over_the_training_rows():
    features = features_by_name(Summary(people()))
    assert features["age"]["effect"] == approx(statistics.pstdev([-2.5, -1.5, 1.5, 2.5, 0.25]))
    assert features["town"]["effect"] == approx(statistics.pstdev([5] + [0] * 99))


def test_only_differences_between_classes_are_shown():
    sex = features_by_name(Summary(people()))["sex"]
    assert weights_of(sex) == {"Female": -1, "Male": 1}
    assert weights_of(sex, "no") == {"Female": 0, "Male": 0}
    feature = Feature("c", "c", "text", "category")
    three = learned_model([feature], {"c": {"u": 50}}, {"c": {"u": [9, 10, 14]}}, classes="abc")
    assert re.search(r"\nu +150 +-2.00 +░+│ +-1.00 +░+│ +\+3.00 +│█+\n?", str(Summary(three)))
    assert "over the average class" in str(Summary(three))


def test_the_text_says_which_class_a_weight_speaks_for():
    lines = squeezed(Summary(people()))
    assert "log odds of 'yes' over 'no'" in " ".join(lines)
    assert "A row starts at -0.50" in " ".join(lines)
    assert any(re.fullmatch(r"Male 100 \+1.00 │█+", line) for line in lines)
    assert any(re.fullmatch(r"Female 100 -1.00 ░+│", line) for line in lines)
    assert "≤ 39 · +1.75" in lines
    other = "\n".join(line.text for line in lines_of(features_of(people(), "no").blocks(9, 9), 80))
    assert "of 'no' over 'yes'" in other
    assert re.search(r"\nMale +100 +-1.00", other)


def test_csv_has_the_prior_and_values_without_a_weight():
    names, rows = Summary(people()).as_rows()
    records = [dict(zip(names, row, strict=True)) for row in rows]
    found = {(each["feature"], each["value"], each["class"]): each for each in records}
    assert found["(prior)", None, "yes"]["weight"] == -0.5
    assert [found["town", "Ayr", "yes"][name] for name in ("count", "weight")] == [98, 0]
    triple = found["town | sex, age", "Ayr | Male, ≤ 49", "yes"]
    assert (triple["count"], triple["weight"]) == (None, 0.125)


def test_a_date_is_drawn_over_the_training_period():
    start = datetime(2024, 1, 1, tzinfo=UTC)
    edges = tuple((start + timedelta(days=10 * n - 0.5)).timestamp() for n in range(9))
    inner = [str(n) for n in range(2, 10)]
    rows = {"joined": dict.fromkeys([*inner, MISSING], 10)}
    weights = {"joined": {key: float(int(key) > 5) for key in inner} | {MISSING: -2.0}}
    feature = Feature("joined", "joined", "date", "bins")
    summary = Summary(learned_model([feature], rows, weights, {"joined": edges}))
    lines = squeezed(summary)
    assert "+1.0 ┤ ╭" + "─" * 31 in lines
    assert "0 ┤" + "─" * 32 + "╯" + "┈" * 31 in lines
    assert "2024-01-11 2024-01-31 2024-02-20 2024-03-11" in lines
    assert "Missing (20 rows): -2.00." in lines
    hints = re.findall(r"<title>(.*?)</title>", summary._repr_html_(), re.S)
    assert (len(hints), hints[-1]) == (8, "2024-03-11 to 2024-03-20\nyes: +1.00")


def test_a_gaussian_is_drawn_as_its_curve():
    feature = Feature("x", "x", "integer", "gaussian")
    model = learned_model([feature], {"x": {NOTHING: 100}}, {"x": {NOTHING: 0.0}}, {"x": (50.0,)})
    for label, mean in ("no", -1), ("yes", 1):
        model.counts.moments["x", NOTHING, NOTHING, label] = (100 * mean, 200)
    model.learned = replace(model.learned, gaussians={"x": [Gaussian(-1, 0.5), Gaussian(1, 0.5)]})
    summary = Summary(model)
    # The log odds are 2 (x - 50), and x has a variance of 2.
    assert features_by_name(summary)["x"]["effect"] == approx(2 * math.sqrt(2), rel=0.05)
    assert "╭" in str(summary)


def test_each_of_many_classes_gets_its_own_words():
    classes = [f"k{n:02}" for n in range(77)]
    words = {f"w{n}": [5.0 * (n == k) for k in range(77)] for n in range(77)}
    feature = Feature("t", "t", "text", "bernoulli")
    rows = {"t": {NOTHING: 100} | dict.fromkeys(words, 2)}
    lines = squeezed(Summary(learned_model([feature], rows, {"t": words}, classes=classes)))
    assert "k07 w7" in lines


def test_bins_that_do_not_nest_are_cut_at_every_edge():
    features = [Feature(name, "n", "integer", "bins") for name in ("n", "n (coarse)")]
    rows = {"n": {"1": 20, "2": 60, "3": 20}, "n (coarse)": {"1": 50, "2": 50}}
    weights = {"n": {"1": -1.0, "3": 1.0}, "n (coarse)": {"2": 4.0}}
    edges = {"n": (1.5, 7.5), "n (coarse)": (4.5,)}
    number = features_by_name(Summary(learned_model(features, rows, weights, edges)))["n"]
    assert weights_of(number) == {"≤ 1": -1, "2 to 4": 0, "5 to 7": 4, "≥ 8": 5}
    assert {each["count"] for each in number["values"]} == {None}


def test_hundreds_of_unlisted_attributes_are_cut():
    rows = {f"a{n}": {"1": 50} for n in range(500)}
    weights = {f"a{n}": {"1": n / 100} for n in range(1, 500)}
    summary = Summary(learned_model([], rows, weights, long=True))
    assert list(features_by_name(summary))[::499] == ["a499", "a0"]
    assert "Showing the 30 strongest of 500." in str(summary)
    assert len(squeezed(summary)) < 150


def test_a_model_without_weights_still_shows():
    feature = Feature("n", "n", "number", "bins")
    summary = Summary(learned_model([feature], {"n": {MISSING: 100}}, {}, {"n": ()}))
    assert "n 0.00 │" in squeezed(summary)
    assert "<svg" not in summary._repr_html_()


@pytest.mark.parametrize("width", [40, 80, 200])
@pytest.mark.parametrize("classes", [2, 6, 12])
def test_hostile_text_stays_text_and_fits(classes, width):
    labels = [f"{HOSTILE[n % 6]}{n}" for n in range(classes)]
    summary = Summary(every_drawing(labels, HOSTILE[:4], HOSTILE))
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(summary)
    text = console.file.getvalue()
    assert not re.search("[\x1b\u202e]", text)
    assert "[red]y[/red]" in text
    assert max(len(line.text) for line in lines_of(summary.blocks(), width)) <= width

    page = summary._repr_html_()
    assert not re.search("<script|<img|[\x1b\u202e]", page)
    (svg,) = re.findall(r"<svg.*?</svg>", page, re.S)
    assert ElementTree.fromstring(svg).get("aria-label") == HOSTILE[0]


def test_drawings_keep_their_shape_on_an_ascii_terminal(monkeypatch):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    with open(theirs, "w", encoding="ascii") as screen, open(ours, "rb", buffering=0) as keys:
        monkeypatch.setattr(sys, "stdout", screen)
        terminal.prepare_stdout()
        print("╭─╮ ░░│██ ≤ 3 猫", flush=True)
        assert keys.read(100).strip() == b".-. ==|## <= 3 ?"


@pytest.fixture
def visits():
    draw = random.Random(0)
    moments = [datetime(2022, 1, 1) + timedelta(hours=draw.randrange(17_000)) for _ in range(3000)]
    frame = pandas.DataFrame({"joined": moments, "x": [draw.gauss(0, 1) for _ in moments]})
    log_odds = 3 * frame.x + 4 * (frame.joined.dt.day_of_week == 6) - 2
    return frame.assign(y=[draw.random() < 1 / (1 + math.exp(-each)) for each in log_odds])


@pytest.mark.parametrize("method", ["naive", "tan", "tuned"])
def test_months_and_weekdays_go_by_name_and_in_order(visits, method):
    summary = nbsql.connect(visits).fit(target="y", calendar="joined", method=method).show()
    values = features_by_name(summary)["joined (weekday)"]["values"]
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
    assert list(dict.fromkeys(each["value"] for each in values)) == days
    assert re.search(r"\nMonday .*\nTuesday .*\nWednesday ", str(summary))


def test_all_months_and_hours_are_listed(visits):
    text = str(nbsql.connect(visits).fit(target="y", calendar="joined").show())
    assert re.search(r"\nSeptember .*\nOctober .*\nNovember ", text)
    assert re.findall(r"\n(\d\d):00 ", text) == [f"{hour:02}" for hour in range(24)]


def test_the_report_draws_a_planted_effect(visits, tmp_path):
    path = tmp_path / "report.html"
    result = nbsql.connect(visits).evaluate(target="y", method="tuned", positive=False, report=path)
    page = path.read_text(encoding="utf-8")
    assert "log odds of &#39;false&#39; over &#39;true&#39;" in page
    assert re.search(r'<svg class="steps"[^>]*aria-label="x"', page)
    strongest = Summary(result.model).as_dict()["features"][0]
    weights = list(weights_of(strongest, "true").values())
    assert strongest["name"] == "x"
    assert weights[0] < -2 < 2 < weights[-1]
