"""A tuned model of version 1 opens with learned weights, and its tables stay as they are."""

import json
import pickle

import pytest
from pytest import approx
from stored_models import ANSWERS, FIRST_ROWS, RELEASE, VERSION_1, p_yes, restored

import nbsql
from nbsql import emit

ENGINES = pytest.mark.parametrize("engine", ANSWERS)


def test_strengths_become_weights_and_those_of_zero_unscored_features():
    model = nbsql.load(VERSION_1 / "tuned.json").parameters
    assert model.spec.unscored == ("color", "size")
    singles = {"(prior)", "x", "n", "x (coarse)", "n (coarse)"}
    assert model.learned.cells.keys() == singles | {"size | color"}
    assert model.counts.by_attribute.keys() == singles | {"color", "size"}
    assert model.fitted_at is None


@pytest.mark.parametrize("name", ANSWERS["duckdb"])
def test_a_file_is_saved_as_version_2_and_stays_the_same_model(name, tmp_path):
    model = nbsql.load(VERSION_1 / f"{name}.json")
    model.save(tmp_path / "m.json")
    stored = json.loads((tmp_path / "m.json").read_text())
    assert (stored["format_version"], stored["fitted_at"]) == (2, None)
    assert not {"strengths", "bias"} & stored["spec"].keys()
    assert nbsql.load(tmp_path / "m.json").parameters == model.parameters
    assert pickle.loads(pickle.dumps(model)).parameters == model.parameters


@ENGINES
def test_gaussians_and_words_keep_their_answers(engine, tmp_path):
    expected = approx(json.loads((RELEASE / "tuned_gaussian_answers.json").read_text()), abs=1e-12)
    db = nbsql.connect(restored(engine))
    db.export(tmp_path / "m.json", model=RELEASE / "tuned_gaussian.json")
    for path in RELEASE / "tuned_gaussian.json", tmp_path / "m.json":
        names = ["id", "color", "size", "x", "note"]
        rows = db.session.connection.execute(f"SELECT {', '.join(names)} FROM wide WHERE id <= 40")
        rows = [dict(zip(names, row, strict=True)) for row in rows.fetchall()]
        model = db.model(path)
        assert [model.predict_one(row).probabilities["yes"] for row in rows] == expected
        assert p_yes(model.predict(**FIRST_ROWS)) == expected


@ENGINES
def test_new_views_and_scripts_read_the_old_tables(engine):
    connection = restored(engine)
    db, expected = nbsql.connect(connection), approx(ANSWERS[engine]["tuned"], abs=1e-12)
    info = connection.execute("SELECT * FROM tuned_info").fetchall()
    script = emit.predict(source=db, model="tuned", **FIRST_ROWS)
    assert "tuned_weights" in script
    assert p_yes(connection.execute(script).fetchall()) == expected
    db.predict(model="tuned", view="scores", **FIRST_ROWS)
    assert p_yes(connection.execute("SELECT * FROM scores").fetchall()) == expected
    assert connection.execute("SELECT * FROM tuned_info").fetchall() == info


@ENGINES
def test_old_and_new_exports_of_the_old_tables_open(engine, tmp_path):
    connection = restored(engine)
    old = (RELEASE / engine / "tuned_export.sql").read_text()
    for script in old, emit.export(dialect=engine, model="tuned"):
        lines = [line for (line,) in connection.execute(script).fetchall()]
        (tmp_path / "m.txt").write_text("\n".join(lines))
        model = nbsql.connect(connection).model(tmp_path / "m.txt")
        assert p_yes(model.predict(**FIRST_ROWS)) == approx(ANSWERS[engine]["tuned"], abs=1e-12)


@pytest.mark.parametrize(
    ("old", "new", "flaw"),
    [
        ('"x": 0.347', '"x": -1', "a strength is negative"),
        ('"x": 0.347', '"x": "high"', "not a number"),
        ('"bias": {}', '"bias": {"yes": 1}', "it has a bias"),
        ('"method": "tuned"', '"method": "tan"', "only a tuned model has strengths"),
    ],
)
def test_damage_is_refused(old, new, flaw, tmp_path):
    (tmp_path / "m.json").write_text((VERSION_1 / "tuned.json").read_text().replace(old, new))
    with pytest.raises(nbsql.Error, match=f"is damaged.*{flaw}"):
        nbsql.load(tmp_path / "m.json")


def test_it_cannot_be_updated():
    db = nbsql.connect(restored("duckdb"))
    for name in "tuned", VERSION_1 / "tuned.json":
        for change in db.update, db.forget:
            with pytest.raises(nbsql.Error, match="Fit it again, or use --method tan"):
                change("wide", model=name)
    for script in emit.update, emit.forget:
        with pytest.raises(nbsql.Error, match="Fit it again, or use --method tan"):
            script("wide", source=db, model="tuned")
