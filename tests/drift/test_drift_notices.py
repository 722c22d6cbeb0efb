"""What predict and predict_one say of rows that are unlike the training rows, and of no others."""

from datetime import date

import numpy as np
import pytest
from drift_samples import loans, spoilt

import nbsql

OPTIONS = {
    "naive": {},
    "tuned": {"method": "tuned"},
    "gaussian": {"gaussian": "amount,gain,opened"},
}


@pytest.fixture(scope="module")
def models():
    db = nbsql.connect(loans(3000))
    return {name: db.fit(target="y", id="id", **options) for name, options in OPTIONS.items()}


@pytest.fixture
def said(caplog):
    def by_column(model, *rows, **options):
        caplog.clear()
        model.predict(*rows, **options)
        return {message.split("'")[1]: message for message in caplog.messages}

    return by_column


@pytest.mark.parametrize("name", OPTIONS)
def test_units_nulls_and_later_dates_get_a_notice_and_a_finding(models, said, name):
    rows = spoilt(loans(1500, seed=1))
    notices = said(models[name], rows)
    assert notices.keys() == {"amount", "plan", "opened"}
    assert "units" in notices["amount"]
    assert "missing in every row" in notices["plan"]
    assert "--calendar opened" in notices["opened"]
    assert ("adds nothing" in notices["opened"]) == (name == "tuned")
    assert models[name].drift(rows).findings == notices


@pytest.mark.parametrize("name", OPTIONS)
def test_rows_like_the_training_rows_get_none(models, said, name):
    rows = loans(10_000, seed=1)
    for column in "amount", "gain", "note", "opened":
        for ascending in True, False:
            in_order = rows.sort_values(column, ascending=ascending, na_position="first")
            assert not said(models[name], in_order)
    assert not said(models[name], rows[rows.note.isna()].head(60))
    assert not said(models[name], rows[rows.gain == 0].head(60))
    assert not said(models[name], rows.head(0))
    assert not said(models[name], row={"amount": 5000, "opened": "2024-11-20"})


def test_the_share_in_a_notice_is_that_of_all_rows(models, said):
    rows = loans(4000, seed=1)
    rows.loc[:3199, "amount"] *= 100
    edge = models["naive"].parameters.edges["amount"][-1]
    share = (rows.amount > edge).mean()
    assert f"{share:.0%} of its values above {edge:.4g}," in said(models["naive"], rows)["amount"]


def test_other_units_of_any_kind_of_number(said):
    def rows(seed):
        return loans(1000, seed).assign(change=np.random.default_rng(seed).normal(size=1000))

    model = nbsql.connect(rows(0)).fit(target="y", id="id")
    now = rows(1)
    for column, factor in ("amount", 0.01), ("gain", 100), ("change", 100), ("change", 0.01):
        notices = said(model, now.assign(**{column: now[column] * factor}))
        assert list(notices) == [column]


def test_a_calendar_minds_no_later_date_but_a_missing_one(said):
    model = nbsql.connect(loans(2000)).fit(target="y", id="id", calendar="opened")
    rows = loans(100, seed=1)
    assert not said(model, rows.assign(opened=date(2030, 1, 1)))
    assert list(said(model, rows.assign(opened=None))) == ["opened"]


@pytest.mark.parametrize("text_model", ["multinomial", "bernoulli"])
def test_a_text_that_has_gone(said, text_model):
    model = nbsql.connect(loans(1000)).fit(target="y", id="id", text="plan", text_model=text_model)
    rows = loans(1200, seed=1)
    assert list(said(model, rows.assign(plan=None))) == ["plan"]
    assert model.drift(rows.assign(plan=None))["plan"].psi > 0.25
    rows.loc[:1100, "plan"] = None
    assert not said(model, rows)


def test_predict_one_names_the_values_that_training_never_saw(models):
    usual = {"id": 7, "amount": 1e9, "plan": "plus ", "note": None, "opened": "2024-01-31"}
    odd = usual | {"plan": "PLUS", "opened": "2031-01-01"}
    assert [model.predict_one(usual).unseen for model in models.values()] == [(), (), ()]
    assert models["naive"].predict_one(odd).unseen == ("plan",)
    assert models["tuned"].predict_one(odd).unseen == ("plan", "opened")


@pytest.mark.parametrize("text_model", ["multinomial", "bernoulli"])
def test_predict_one_names_a_text_without_a_known_word(text_model):
    model = nbsql.connect(loans(300)).fit(target="y", id="id", text="plan", text_model=text_model)
    found = [model.predict_one({"plan": text}).unseen for text in ("a b", "a plus", "", None)]
    assert found == [("plan",), (), (), ()]


def test_vertical_rows_get_the_same_notices(said):
    def vertical(rows):
        return rows.melt("id").dropna().astype({"value": str})

    long = "id,variable,value"
    model = nbsql.connect(vertical(loans(600))).fit(target="y", long=long)
    assert not said(model, vertical(loans(1200, seed=1)), long=long)
    notices = said(model, vertical(spoilt(loans(1200, seed=1))), long=long)
    assert notices.keys() == {"amount", "plan", "opened"}
