"""Supervised bins, TAN and tuned, against answers that are known without nbsql."""

import math
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from fractions import Fraction
from itertools import product

import duckdb
import pandas as pd
import pytest

import nbsql


@pytest.fixture(params=["duckdb", "sqlite"])
def database(request):
    """Makes rows the table `t`, with an `id`, in a database in memory."""
    with closing({"duckdb": duckdb, "sqlite": sqlite3}[request.param].connect(":memory:")) as own:

        def holding(rows):
            frame = pd.DataFrame(rows).rename_axis("id").reset_index()
            own.execute("DROP TABLE IF EXISTS t")
            if request.param == "duckdb":
                own.from_df(frame).create("t")
            else:
                frame.to_sql("t", own, index=False)
            return nbsql.connect(own)

        yield holding


def fit(db, **options):
    return db.fit("t", target="y", id="id", replace=True, **options)


def draw(count, row):
    chance = random.Random(1)
    return [row(chance) for _ in range(count)]


def witness(chance, y, reliability):
    return y if chance.random() < reliability else 1 - y


def xor_row(chance):
    a, b, noise = (chance.uniform(-1, 1) for _ in range(3))
    return {"a": a, "b": "up" if b > 0 else "down", "noise": noise, "y": int((a > 0) != (b > 0))}


def mixed_row(chance):
    y, turn = chance.choice("pqr"), chance.randrange(3)
    shift = "pqr".index(y)
    return {
        "size": None if chance.random() < 0.1 * shift else chance.gauss(shift, 1),
        "size (coarse)": chance.gauss(shift, 2),
        "turn": f"t{turn}",
        "turned": None if chance.random() < 0.1 else f"t{(turn + shift) % 3}",
        "note": f"{chance.choice([y, 'any'])} thing",
        "times": chance.choice([0.5, 1, 4]),
        "y": y,
    }


def test_supervised_bins_cut_only_where_the_class_changes(database):
    rows = [{"x": x, "idle": z, "y": int(20 <= x < 70)} for x in range(100) for z in range(3)]
    edges = fit(database(rows), binning="supervised").parameters.edges
    assert edges == {"x": pytest.approx((19.5, 69.5), abs=1e-3), "idle": ()}


def test_tan_matches_exact_fractions(database):
    freq = {
        (a, b, y): 40 * (a == b) + 3 + 25 * (a == y) + 2 * y
        for a, b, y in product(range(2), repeat=3)
    }
    rows = [
        {"a": f"a{a}", "b": f"b{b}", "apart": apart, "y": y}
        for (a, b, y), n in freq.items()
        for apart in "uv" * n
    ]
    model = fit(database(rows), method="tan")
    assert [pair.name for pair in model.parameters.spec.pairs] == ["b | a"]

    def count(**cells):
        return Fraction(sum(cells.items() <= row.items() for row in rows))

    for a, b in product(["a0", "a1", "unseen", None], ["b0", "b1"]):
        joint = {}
        for y in 0, 1:
            single = count(b=b, y=y) / count(y=y)
            paired = (count(a=a, b=b, y=y) + 5 * single) / (count(a=a, y=y) + 5)
            joint[y] = count(a=a, y=y) * paired if count(a=a) else count(y=y) * single
        expected = {y: float(each / sum(joint.values())) for y, each in joint.items()}
        found = model.predict_one({"a": a, "b": b, "apart": "u"}).probabilities
        assert found == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("method", "low", "high"), [("naive", 0, 0.6), ("tan", 0.9, 1), ("tuned", 0.9, 1)]
)
def test_pairs_learn_exclusive_or(database, method, low, high):
    result = database(draw(1200, xor_row)).evaluate("t", target="y", id="id", method=method)
    assert low <= result.accuracy <= high


def test_copies_of_a_column_count_once(database):
    def row(chance):
        y = chance.randrange(2)
        a = witness(chance, y, 0.8)
        return {f"a{n}": f"{n}{a}" for n in range(60)} | {"b": witness(chance, y, 0.8), "y": y}

    model = fit(database(draw(1500, row)), method="tuned")
    # Two equally reliable witnesses that disagree leave it open, however often one repeats itself.
    disagreement = {f"a{n}": f"{n}1" for n in range(60)} | {"b": 0}
    assert model.predict_one(disagreement).probabilities[1] == pytest.approx(0.5, abs=0.1)


def test_probabilities_are_calibrated_where_naive_is_overconfident(database):
    def row(chance):
        y = chance.randrange(2)
        source = witness(chance, y, 0.8)
        return {f"echo{n}": witness(chance, source, 0.95) for n in range(5)} | {"y": y}

    db, unanimous = database(draw(3000, row)), {f"echo{n}": 1 for n in range(5)}
    assert fit(db).predict_one(unanimous).probability > 0.99
    assert fit(db, method="tuned").predict_one(unanimous).probability == pytest.approx(
        0.8, abs=0.04
    )


def test_many_weak_columns_add_up(database):
    def row(chance):
        y = chance.randrange(2)
        return {f"w{n}": "ab"[witness(chance, y, 0.58)] for n in range(120)} | {"y": y}

    result = database(draw(1500, row)).evaluate("t", target="y", id="id", method="tuned")
    assert result.accuracy > 0.92  # the best possible is 0.96, and from 50 columns 0.87


def test_random_labels_teach_nothing(database):
    def row(chance):
        cells = {f"x{n}": chance.random() for n in range(4)}
        return cells | {"code": f"c{chance.randrange(300)}", "y": int(chance.random() < 0.3)}

    result = database(draw(1600, row)).evaluate("t", target="y", id="id", method="tuned")
    assert result.accuracy == pytest.approx(result.baseline_accuracy, abs=0.01)
    assert result.log_loss == pytest.approx(-0.3 * math.log(0.3) - 0.7 * math.log(0.7), abs=0.04)


@pytest.mark.parametrize("method", ["naive", "tan", "tuned"])
@pytest.mark.parametrize(
    "options",
    [
        {"exclude": "note"},
        {"exclude": "note", "gaussian": "size", "weight": "times", "priors": "uniform"},
        {"text": "note", "edges": "size=0,1", "missing": "category"},
    ],
    ids=["plain", "gaussian", "text"],
)
def test_every_scorer_agrees(database, tmp_path, method, options):
    rows = draw(400, mixed_row)
    db = database(rows)
    model = fit(db, method=method, binning="supervised", **options)
    assert bool(model.parameters.spec.pairs) == (method != "naive")
    assert "edges" not in options or model.parameters.edges["size"] == (0, 1)
    expected = [model.predict_one(row).probability for row in rows]
    model.save(tmp_path / "model.json")
    model.predict("t", id="id", view="scores")
    for scores in (
        db.session.connection.execute("SELECT * FROM scores").fetchall(),
        db.model().predict("t", id="id"),
        db.model(tmp_path / "model.json").predict("t", id="id"),
    ):
        assert [row[2] for row in sorted(map(tuple, scores))] == pytest.approx(expected, abs=1e-9)


def test_a_column_without_strength_leaves_the_sql(database):
    rows = [{"sign": x, "idle": z, "y": x} for x in "ab" for z in "uv" * 50]
    sql = fit(database(rows), method="tuned").predict("t", id="id").sql
    assert "sign" in sql
    assert "idle" not in sql


def test_with_nothing_to_learn_the_prior_is_left(database):
    model = fit(database([{"x": 1, "y": y} for y in "aaab"]), method="tuned")
    assert [row[2] for row in model.predict("t", id="id")] == pytest.approx([0.75] * 4)


def test_a_weight_stands_for_copies(database):
    rows = [{"a": a, "b": b, "n": 200, "y": int(a != b)} for a, b in product("uv", repeat=2)]
    model = fit(database(rows), method="tuned", weight="n")
    assert all(model.predict_one(row).probabilities[row["y"]] > 0.9 for row in rows)


def test_a_category_too_large_to_tune_whole_still_counts(database):
    def row(chance):
        code = chance.randrange(900)
        return {"code": f"c{code}", "y": f"y{code % 50}"}

    assert database(draw(6000, row)).evaluate("t", target="y", method="tuned").accuracy > 0.95


def test_tuning_repeats(database):
    rows = draw(500, xor_row)
    db = database(rows)
    first = fit(db, method="tuned").parameters
    assert fit(db, method="tuned").parameters == first


def test_only_tuned_needs_numpy(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "1,a\n2,b\n" * 20)
    script = "import sys; sys.modules['numpy'] = None; from nbsql.cli import main; main()"

    def run(method):
        options = ["--target", "y", "--binning", "supervised", "--method", method]
        command = [sys.executable, "-c", script, "fit", "t.csv", *options]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert run("tan").returncode == 0
    assert "needs the 'tuned' extra" in run("tuned").stderr
