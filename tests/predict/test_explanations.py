"""Explanations name source columns, whatever terms a model has over them."""

from datetime import datetime, timedelta

import pytest
from learned_models import people, saved
from pytest import approx

import nbsql

COLUMNS = {"id": "integer", "age": "integer", "sex": "text", "town": "text"}
ROWS = [(1, 39, "Male", "Ayr"), (2, None, "Male", "Bath"), (3, 60, None, "Elsewhere")]


@pytest.fixture
def model(engine):
    engine.table("t", COLUMNS, ROWS)
    return engine.connect().model(saved(people(), "m.json"))


def reasons_of(rows, id):
    own = [row for row in rows if row[0] == id]
    reasons = {feature: (value, weight) for *_, feature, value, weight in own}
    assert len(reasons) == len(own)
    return reasons


def test_terms_over_the_same_columns_are_one_row(model, engine):
    live = list(model.explain("t", id="id"))
    script = nbsql.emit.explain("t", source=engine.connect(), model="m.json", id="id")
    for rows in live, engine.select(script):
        assert reasons_of(rows, 1) == {
            "(prior)": (None, -0.5),
            "age": ("39", -1.5),
            "sex": ("Male", 1.0),
            "town": ("Ayr", 0.0),
            "age | sex": ("39 | Male", 1.75),
            "town | sex, age": ("Ayr | Male, 39", 0.125),
        }


def test_a_missing_cell_leaves_the_rest_of_a_pair(model):
    rows = list(model.explain("t", id="id"))
    assert reasons_of(rows, 2)["age"] == (None, 0.25)
    assert reasons_of(rows, 2)["age | sex"] == ("(missing) | Male", -0.75)
    assert reasons_of(rows, 3)["town | sex, age"] == ("Elsewhere | (missing), 60", 0)


def test_weights_add_up_to_the_lead(model):
    reasons = list(model.explain("t", id="id"))
    for row in model.predict("t", id="id", scores=True):
        total = sum(reason.weight for reason in reasons if reason.id == row.id)
        assert total == approx(abs(row.score_yes - row.score_no))


def test_top_ranks_the_sums_of_a_typed_row(cli):
    row = "--row", "age=39", "--row", "sex=Male"
    rows = cli("explain", "--model", saved(people(), "m.json"), *row, "--top", 2).rows
    assert [(each["feature"], each["value"]) for each in rows] == [
        ("age | sex", "39 | Male"),
        ("age", "39"),
    ]


@pytest.mark.parametrize("method", ["naive", "tan", "tuned"])
def test_the_parts_of_a_date_are_one_row(engine, method):
    moments = [datetime(2024, 1, 1) + timedelta(hours=29 * n) for n in range(300)]
    rows = [(n, at, "rest" if at.weekday() > 4 else "work") for n, at in enumerate(moments)]
    engine.table("t", {"id": "integer", "joined": "timestamp", "y": "text"}, rows)
    model = engine.connect().fit("t", target="y", id="id", calendar="joined", method=method)
    first = f"{engine.quote('id')} = 0"
    reasons = reasons_of(model.explain("t", id="id", where=first), 0)
    (scored,) = model.predict("t", id="id", where=first, scores=True)
    assert reasons.keys() == {"(prior)", "joined"}
    assert reasons["joined"][1] + reasons["(prior)"][1] == approx(
        scored.score_work - scored.score_rest
    )


def test_a_blind_script_joins_the_parts_of_a_date(embedded):
    moments = [datetime(2024, 1, 1) + timedelta(hours=29 * n) for n in range(30)]
    columns = {"id": "integer", "joined": "timestamp", "y": "text"}
    embedded.table("t", columns, [(n, at, "ab"[n % 2]) for n, at in enumerate(moments)])
    options = {"id": "id", "calendar": "joined", "target": "y"}
    live = list(embedded.connect().fit("t", **options).explain("t", id="id"))
    blind = {"dialect": embedded.name, "columns": columns, "model": "nb_t"}
    scripted = reasons_of(embedded.select(nbsql.emit.explain("t", **blind, **options)), 3)
    assert scripted.keys() == {"(prior)", "joined"}
    assert scripted["joined"][1] == approx(reasons_of(live, 3)["joined"][1])
