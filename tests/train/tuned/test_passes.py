"""The sums that a pass brings back, against the same sums in NumPy."""

import random
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from conftest import only_on
from pytest import approx

from nbsql.api.fitting import surveyed
from nbsql.model.parameters import Parameters
from nbsql.options import ModelOptions, RowOptions
from nbsql.train.counting import count
from nbsql.train.methods.tuned.axes import axes_of, cells_of
from nbsql.train.methods.tuned.cells import Coding
from nbsql.train.methods.tuned.draw import Draw
from nbsql.train.methods.tuned.passes import Passes
from nbsql.train.methods.tuned.staging import Staging

COLUMNS = {"a": "text", "x": "number", "code": "text", "n": "number", "y": "text"}
EDGES = (-1.0, 0.0, 1.0)
MISSING = "(nbsql: missing)"


def rows_with(classes):
    chance = random.Random(4)
    rows = [
        (
            chance.choice(["u", "U", None]),
            chance.choice([None, -2.0, -1.0, -0.5, 0.5, 3.0]),
            f"c{number % 140}",  # too many values for a list, so they are found by a join
            chance.choice([0.25, 1.0, 3.0]),
            chance.choice(classes),
        )
        for number in range(200)
    ]
    return rows + rows[:20]  # rows that are alike must each count


def key_of(row, name):
    value = row[list(COLUMNS).index(name)]
    if value is None:
        return MISSING
    return str(1 + sum(value > edge for edge in EDGES)) if name == "x" else value


def design(rows, terms):
    """A line for each row, with 1 in the column of each of its cells."""
    blocks = []
    for axes in terms:
        block = np.zeros((len(rows), cells_of(axes)))
        for number, row in enumerate(rows):
            place = 0
            for axis in axes:
                place = place * axis.size + axis.keys.index(key_of(row, axis.name))
            block[number, place] = 1
        blocks.append(block)
    return np.hstack(blocks)


def assert_sums(engine, classes, weight, may_stage, with_a_join=True):
    rows = rows_with(classes)
    engine.table("t", COLUMNS, rows)
    db = engine.connect()
    options = ModelOptions(target="y", method="tuned", features="a,x,code", weight=weight)
    with db.session.transaction():
        training = replace(surveyed(db.reader, RowOptions("t"), options), may_stage=may_stage)
        (counts,) = count(training, training.rows(), training.spec, [{"x": EDGES}])
        counted = Parameters(training.spec, {"x": EDGES}, counts)
        a, x, code = axes = axes_of(counted, {}, is_long=False)
        assert not code.is_coded
        terms, candidates = [[], [a], [x], [code], [a, x]], [[x, a], [a]]
        if not with_a_join:
            terms.remove([code])
        width = 1 if len(classes) == 2 else len(classes)
        weights = np.random.default_rng(0).normal(size=(sum(map(cells_of, terms)), width))
        drawn = Draw({}, 1.0).of(training, training.rows())
        with closing(Staging(training)) as staging:
            passes = Passes(staging, drawn, Coding.of(drawn, counted, axes))
            passes.use(terms)
            sums = passes.sums(weights, with_spreads=True)
            candidate_sums = passes.sums_of_candidates(weights, candidates)

    scores = design(rows, terms) @ weights
    if width == 1:
        scores = np.hstack([np.zeros_like(scores), scores])
    chances = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    is_actual = np.array([[row[-1] == label for label in classes] for row in rows])
    times = np.array([[row[3] if weight else 1] for row in rows])
    misses = (times * (chances - is_actual))[:, -width:]
    spreads = (times * chances * (1 - chances))[:, -width:]
    assert sums.loss == approx(-(times * is_actual * np.log(chances)).sum(), abs=1e-3)
    assert sums.misses == approx(design(rows, terms).T @ misses, abs=1e-4)
    assert sums.spreads.by_cell == approx(design(rows, terms).T @ spreads, abs=1e-4)
    assert candidate_sums.misses == approx(design(rows, candidates).T @ misses, abs=1e-4)
    assert candidate_sums.spreads == approx(design(rows, candidates).T @ spreads, abs=1e-4)


def test_weighted_rows_of_three_classes(any_engine):
    assert_sums(any_engine, "pqr", weight="n", may_stage=False)


@only_on("duckdb", "sqlite", "postgresql")
@pytest.mark.parametrize(("classes", "weight"), [("pq", None), ("pqr", "n")])
def test_staged_rows(engine, classes, weight):
    assert_sums(engine, classes, weight, may_stage=True)


@only_on("postgresql")
@pytest.mark.parametrize(("classes", "weight", "staged"), [("pq", None, True), ("pqr", "n", False)])
def test_weights_in_lists(engine, classes, weight, staged):
    assert_sums(engine, classes, weight, may_stage=staged, with_a_join=False)


@only_on("duckdb")
def test_so_many_weights_that_they_travel_through_arrow(engine):
    assert_sums(engine, [f"y{n:02}" for n in range(35)], weight=None, may_stage=True)
