"""Neither the engine, the order of the rows nor the way of scoring changes a tuned answer."""

import random
from collections import defaultdict
from contextlib import closing

import engines
import pytest
from conftest import only_on
from pytest import approx
from samples import MIXED_COLUMNS, chances, flat, mixed
from tuning import TUNED, VARIED, all_chances, has_staged, recorded, varied

import nbsql

ROWS = varied(400)
OPTIONS = {
    "plain": {"exclude": "note,times"},
    "weights and words": {"weight": "times", "text": "note", "priors": "uniform"},
}
STAGING = ("duckdb", "sqlite", "postgresql")
# Sums are exact, but an engine's EXP or a fractional weight may round the other way.
TOLERANCE = 1e-4


@pytest.fixture
def reference(tmp_path_factory):
    with closing(engines.Engine("duckdb", tmp_path_factory.mktemp("reference"))) as engine:
        yield engine


def fitted(engine, columns, rows, **options):
    engine.table("t", columns, rows)
    return engine.connect().fit("t", **{"id": "id", **TUNED, **options})


@only_on("spark", "trino", "firebird")
def test_a_small_fit_on_the_slow_engines(engine, reference):
    columns = {name: VARIED[name] for name in ("id", "turn", "turned", "y")}
    rows = [(row[0], row[2], row[3], "p" if row[-1] == "p" else "other") for row in ROWS[:200]]
    model = fitted(engine, columns, rows, model="m.json")
    assert model.parameters.spec.pairs
    expected = all_chances(fitted(reference, columns, rows))
    assert all_chances(model) == approx(expected, abs=TOLERANCE)


@pytest.mark.parametrize("case", OPTIONS)
@pytest.mark.parametrize("name", ["m", "m.json"])
def test_every_engine_learns_the_same(engine, reference, name, case):
    options = OPTIONS[case]
    if (engine.name, name) == ("clickhouse", "m.json"):
        pytest.skip("nothing is staged there, so the passes are those of a model in tables")
    if engine.mysql and "text" in options:  # it cannot split words
        options = options | {"text": None, "exclude": "note"}
    engine.table("t", VARIED, ROWS)
    db = engine.connect()
    statements = recorded(db)
    model = db.fit("t", id="id", model=name, **TUNED, **options)
    assert has_staged(statements) == (name == "m" and engine.name in STAGING)
    assert model.parameters.spec.pairs
    expected = all_chances(fitted(reference, VARIED, ROWS, **options))
    assert all_chances(model) == approx(expected, abs=TOLERANCE)


def test_awkward_names_and_values(engine, reference):
    ours, theirs = (
        fitted(each, MIXED_COLUMNS, mixed(240), target="class") for each in (engine, reference)
    )
    assert all_chances(ours) == approx(all_chances(theirs), abs=TOLERANCE)


@pytest.mark.parametrize("name", ["m", "m.json"])
def test_vertical_rows(engine, reference, name):
    cells = [
        (row[0], attribute, str(value))
        for row in ROWS[:150]
        for attribute, value in zip(VARIED, row, strict=True)
        if attribute in ("size", "turn", "code", "y") and value is not None
    ]

    def answers(each):
        each.table("tall", {"id": "integer", "a": "text", "v": "text"}, cells)
        options = {"long": "id,a,v", "numeric": "size", "model": name, "replace": True}
        model = each.connect().fit("tall", **TUNED, **options)
        return flat(chances(model.predict("tall", long="id,a,v", probabilities=True)))

    assert answers(engine) == approx(answers(reference), abs=TOLERANCE)


def test_evaluate_gives_the_same_figures(engine, reference):
    def result(each):
        each.table("t", VARIED, ROWS)
        return each.connect().evaluate("t", id="id", features="size,turn,turned", folds=2, **TUNED)

    ours, theirs = result(engine), result(reference)
    assert ours.confusion == theirs.confusion
    assert ours.log_loss == approx(theirs.log_loss, abs=TOLERANCE)


@pytest.mark.parametrize("case", OPTIONS)
def test_row_order_decides_nothing(embedded, case):
    embedded.table("t", VARIED, ROWS)
    embedded.table("shuffled", VARIED, random.Random(0).sample(ROWS, len(ROWS)))
    db, options = embedded.connect(), {"id": "id", **TUNED, **OPTIONS[case]}
    one, other = (all_chances(db.fit(table, **options)) for table in ("t", "shuffled"))
    assert one == approx(other, abs=1e-12 if case == "plain" else TOLERANCE)


@only_on("duckdb", "sqlite", "postgresql")
@pytest.mark.parametrize("case", OPTIONS)
def test_every_scorer_agrees(engine, case):
    fresh = varied(60, seed=1)
    engine.table("fresh", VARIED, fresh)
    model = fitted(engine, VARIED, ROWS, **OPTIONS[case])
    alone = [model.predict_one(dict(zip(VARIED, row, strict=True))) for row in fresh]
    expected = approx([each.probability for each in alone], abs=1e-9)

    model.save("m.json")
    db = engine.connect()
    scored = [
        list(model.predict("fresh", id="id")),
        list(db.model("nb_t").predict("fresh", id="id")),
        list(db.model("m.json").predict("fresh", id="id")),
    ]
    if "text" not in OPTIONS[case] or engine.name != "sqlite":  # only nbsql splits words there
        model.predict("fresh", id="id", view="scores")
        script = nbsql.emit.predict("fresh", source=db, model="nb_t", id="id")
        scored += [engine.select(script), engine.sql("SELECT * FROM scores")]
    for rows in scored:
        assert [row[2] for row in sorted(map(tuple, rows))] == expected

    margins = defaultdict(float)
    for row in model.explain("fresh", id="id"):
        margins[row.id] += row.weight
        assert set(row.feature.split(" | ")) <= {"(prior)", *VARIED}
    ranked = [sorted(each.scores.values()) for each in alone]
    assert [margins[row[0]] for row in fresh] == approx([s[-1] - s[-2] for s in ranked], abs=1e-9)
