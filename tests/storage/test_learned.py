"""Format version 2: weights that were learned are stored whole, and keep their answers."""

import json
import math
import pickle
from dataclasses import replace

import pytest
from pytest import approx
from samples import AWKWARD, CLASSES
from stored_models import ANSWERS_2, FIRST_ROWS, RELEASE, VERSION_2, p_yes, restored

import nbsql
from nbsql import emit
from nbsql.data.columns import Table
from nbsql.model.parameters import Counts, Learned, Parameters
from nbsql.model.spec import NOTHING, PRIOR, Spec
from nbsql.storage.in_file import FileStorage
from nbsql.storage.in_tables import TableStorage

LEARNED = VERSION_2 / "learned.json"


@pytest.mark.parametrize("name", ANSWERS_2)
@pytest.mark.parametrize("engine", ["duckdb", "sqlite"])
def test_frozen_models_give_their_answers(engine, name):
    db = nbsql.connect(restored(engine, VERSION_2))
    expected = approx(ANSWERS_2[name], abs=1e-12)
    for place in name, VERSION_2 / f"{name}.json":
        assert p_yes(db.predict(model=place, **FIRST_ROWS)) == expected
        assert db.model(place).fitted_at.date().isoformat() == "2027-01-05"


@pytest.mark.parametrize("name", ANSWERS_2)
def test_scripts_over_frozen_tables_give_their_answers(name):
    connection = restored("duckdb", VERSION_2)
    script = emit.predict(source=nbsql.connect(connection), model=name, **FIRST_ROWS)
    assert p_yes(connection.execute(script).fetchall()) == approx(ANSWERS_2[name], abs=1e-12)


def vertical_model():
    """Of attributes that its spec does not list, with no weight for every third value."""
    classes = sorted(CLASSES)
    freq = {(PRIOR, NOTHING, NOTHING, label): 50.0 for label in classes}
    cells = {PRIOR: {(NOTHING, NOTHING): [0.0, -0.25, 0.5]}, "select": {}}
    for number, value in enumerate(AWKWARD):
        freq["select", value, NOTHING, classes[number % 3]] = 1.0
        if number % 3:
            cells["select"][value, NOTHING] = [number / 8, 0.0, -number / 4]
    spec = Spec("t", "y", "text", features=(), long=True, method="tuned")
    return Parameters(spec, {}, Counts(freq), Learned(cells))


MODELS = {
    "pairs and words": lambda: nbsql.load(LEARNED).parameters,
    "gaussian": lambda: nbsql.load(RELEASE / "tuned_gaussian.json").parameters,
    "vertical": vertical_model,
}


def assert_same(found, model):
    """SQLite reads some numbers to within their last digit."""
    assert (found.spec, found.fitted_at) == (model.spec, model.fitted_at)
    assert found.counts.freq == model.counts.freq
    assert found.learned.cells.keys() == model.learned.cells.keys()
    for name, by_value in model.learned.cells.items():
        close = {key: approx(weights, rel=1e-14) for key, weights in by_value.items()}
        assert found.learned.cells[name] == close
    close = {name: list(map(approx, own)) for name, own in model.learned.gaussians.items()}
    assert found.learned.gaussians == close


@pytest.mark.parametrize("name", MODELS)
def test_tables_and_their_exports_hold_the_weights(writing_engine, name):
    engine, model = writing_engine, MODELS[name]()
    db = engine.connect()
    TableStorage(db.session, Table(("m",))).save(model, overwrite=False)
    assert_same(db.model("m").parameters, model)

    db.export("m.json", model="m")
    assert_same(nbsql.load("m.json").parameters, model)
    lines = [line for (line,) in engine.select(emit.export(dialect=engine.name, model="m"))]
    (engine.folder / "m.txt").write_text("\n".join(lines))
    assert_same(nbsql.load("m.txt").parameters, model)


@pytest.mark.parametrize("name", MODELS)
def test_files_and_pickles_hold_the_weights(name, tmp_path):
    model = MODELS[name]()
    FileStorage(tmp_path / "m.json").save(model, overwrite=False)
    loaded = nbsql.load(tmp_path / "m.json")
    assert loaded.parameters == pickle.loads(pickle.dumps(loaded)).parameters == model


def test_a_refit_by_counts_leaves_no_learned_weights_behind(engine):
    engine.table("wide", "color y", [("red", "yes"), ("blue", "no")])
    db = engine.connect()
    TableStorage(db.session, Table(("m",))).save(nbsql.load(LEARNED).parameters, overwrite=False)
    db.fit("wide", target="y", model="m")
    assert db.model("m").parameters.learned is None
    assert engine.sql("SELECT name FROM m_info WHERE item = 'format'") == [("1",)]


def changed_weight(entry):
    return lambda stored: stored["weights"].__setitem__(-1, entry)


@pytest.mark.parametrize(
    ("damage", "flaw"),
    [
        (lambda stored: stored.pop("weights"), "'weights' is missing"),
        (lambda stored: stored["weights"].pop(0), "the prior has no weights"),
        (lambda stored: stored["weights"].append(stored["weights"][1]), "a weight is repeated"),
        (lambda stored: stored["classes"].reverse(), "of other classes"),
        (lambda stored: stored["spec"].update(method="tan"), "has no learned weights"),
        (lambda stored: stored["spec"].update(unscored=["shape"]), "bad unscored"),
        (lambda stored: stored.update(gaussians={"x": [[0, 1], [0, 1]]}), "bad curves"),
        (lambda stored: stored.update(fitted_at=1e30), "out of range"),
        (changed_weight(["note", "new", "-", 0.5, 0.5]), "unknown value"),
        (changed_weight(["shape", "S", "-", 0.5, 0.5]), "unknown value"),
        (changed_weight(["size | color", "S", "green", 0.5, 0.5]), "unknown value"),
        (changed_weight(["color", "red", "-", 0.5, 0.5]), "unscored, but has weights"),
        (changed_weight(["x (coarse)", "6", "-", 0.5]), "a class has no weight"),
        (changed_weight(["x (coarse)", "6", "-", 0.5, "0); --"]), "not a number"),
        (changed_weight(["x (coarse)", "6", "-", 0.5, math.nan]), "not a number"),
    ],
)
def test_a_damaged_file_is_refused(damage, flaw, tmp_path):
    stored = json.loads(LEARNED.read_text())
    damage(stored)
    (tmp_path / "m.json").write_text(json.dumps(stored))
    with pytest.raises(nbsql.Error, match=f"is damaged.*{flaw}.*Fit it again"):
        nbsql.load(tmp_path / "m.json")


@pytest.mark.parametrize(
    ("damage", "flaw"),
    [
        ("DELETE FROM learned_weights", "weights are gone"),
        ("DELETE FROM learned_weights WHERE val = 'good'", "52 of 54 weights"),
        ("UPDATE learned_weights SET weight = NULL WHERE val = 'good'", "a weight is missing"),
        ("UPDATE learned_weights SET class = 'no' WHERE val = 'good'", "a weight is missing"),
        ("UPDATE learned_weights SET val = 'new' WHERE val = 'good'", "unknown value"),
        ("DELETE FROM learned_info WHERE item = 'learned'", "'learned' is missing"),
    ],
)
def test_damaged_tables_are_refused(damage, flaw):
    connection = restored("sqlite", VERSION_2)
    connection.execute(damage)
    with pytest.raises(nbsql.Error, match=f"learned is damaged.*{flaw}"):
        nbsql.connect(connection).model("learned")


def test_update_and_forget_are_refused_before_the_rows_are_looked_for():
    db = nbsql.connect(restored("duckdb", VERSION_2))
    blind = {"dialect": "duckdb", "columns": "x:number,y:text", "target": "y", "method": "tuned"}
    mend = "A tuned model cannot take rows in or out. Fit it again, or use --method tan"
    for change in db.update, db.forget:
        with pytest.raises(nbsql.Error, match=mend):
            change("no_such_table", model="learned")
    for script in emit.update, emit.forget:
        for site in {"source": db}, blind:
            with pytest.raises(nbsql.Error, match=mend):
                script("no_such_table", model="learned", **site)


def test_models_that_differ_only_in_their_time_are_equal():
    model = nbsql.load(LEARNED).parameters
    assert replace(model, fitted_at=None) == model
