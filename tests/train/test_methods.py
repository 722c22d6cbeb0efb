"""Supervised bins and TAN, against answers that are known without nbsql."""

import random
import sqlite3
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


@pytest.mark.parametrize(("method", "low", "high"), [("naive", 0, 0.6), ("tan", 0.9, 1)])
def test_pairs_learn_exclusive_or(database, method, low, high):
    result = database(draw(1200, xor_row)).evaluate("t", target="y", id="id", method=method)
    assert low <= result.accuracy <= high


@pytest.mark.parametrize("method", ["naive", "tan"])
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
