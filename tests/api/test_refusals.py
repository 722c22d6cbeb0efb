"""An option that does not apply is refused by name, and before any work."""

from pathlib import Path

import pandas as pd
import pytest
from samples import KEYED_T, T, keyed

import nbsql


@pytest.fixture
def db(embedded):
    embedded.table("t", KEYED_T, keyed(T))
    return embedded.connect()


@pytest.mark.parametrize(
    ("verb", "options", "message"),
    [
        ("fit", {"folds": 3}, "'folds' belongs to evaluate, not to fit"),
        ("fit", {"into": "s"}, "'into' belongs to predict and explain, not to fit"),
        ("fit", {"dialect": "sqlite"}, "'dialect' belongs to emit fit, "),
        ("fit", {"binz": 3}, "no option 'binz'. Did you mean 'bins'"),
        ("fit", {"binz": None}, "no option 'binz'"),
        ("fit", {"delimiter": ";"}, "--delimiter only applies to a data file"),
        ("fit", {"smoothing": "laplace", "floor": 0.01}, "--floor has no effect"),
        ("evaluate", {"smoothing": "none", "floor": 0.01}, "--floor has no effect"),
        ("evaluate", {"model": "m", "bins": 3}, "--bins does not apply"),
        ("evaluate", {"test": "other", "seed": 1}, "--seed has no effect"),
        ("evaluate", {"test_where": "id > 2", "seed": 1}, "--seed has no effect"),
        ("drift", {"top": 3}, "'top' belongs to predict, explain and evaluate, not to drift"),
        ("predict", {"target": "y"}, "'target' belongs to fit and evaluate, not to predict"),
        ("predict", {"replace": True}, "--replace goes with --into, --view or --output"),
        ("predict", {"positive": "a"}, "--positive goes with --cutoff"),
        ("predict", {"row": {"color": "red"}}, "--row takes the place of other rows"),
        ("predict", {"row": 5}, "A row is a mapping"),
        ("explain", {"scores": True}, "'scores' belongs to predict, not to explain"),
        ("update", {"bins": 3}, "'bins' belongs to fit and evaluate, not to update"),
        ("forget", {"into": "s"}, "not to forget"),
    ],
)
def test_a_refusal_comes_before_the_table_or_model_is_looked_for(verb, options, message):
    with nbsql.connect("sqlite://") as empty, pytest.raises(nbsql.UsageError, match=message):
        getattr(empty, verb)("absent", **options)


def test_connect_takes_only_file_options():
    with pytest.raises(nbsql.UsageError, match=r"'target' belongs to fit .*not to connect"):
        nbsql.connect("absent.csv", target="y")


def test_none_leaves_an_option_out(db):
    model = db.fit("t", target="y", id="id", smoothing=None, folds=None)
    assert model.parameters == db.fit("t", target="y", id="id").parameters


@pytest.mark.parametrize("verb", ["predict", "explain", "update", "forget"])
def test_an_open_model_refuses_another_model_and_idle_file_options(db, verb):
    model = db.fit("t", target="y", id="id")
    before = model.parameters
    call = getattr(model, verb)
    with pytest.raises(nbsql.UsageError, match=f"'model' belongs to db.{verb}"):
        call("t", model="other")
    for rows in "t", pd.DataFrame(keyed(T), columns=list(KEYED_T)):
        with pytest.raises(nbsql.UsageError, match="--delimiter only applies to a data file"):
            call(rows, delimiter=";")
    assert db.model().parameters == before


def test_file_options_go_to_the_call_that_opens_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old.csv").write_text("x;y\nu;a\nv;b\n")
    Path("new.csv").write_text("x!z\nv!1\n")
    with nbsql.connect("old.csv", delimiter=";") as db:
        model = db.fit(target="y")
        assert [row.predicted for row in model.predict(delimiter=";")] == ["a", "b"]
        assert [row.predicted for row in model.predict("new.csv", delimiter="!")] == ["b"]
        with pytest.raises(nbsql.UsageError, match="'delimiter' belongs to connect"):
            model.predict(delimiter=",")
        with pytest.raises(nbsql.UsageError, match="'null' belongs to connect"):
            db.fit(target="y", null="u")
