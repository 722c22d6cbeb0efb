"""Each figure of drift, against one worked out from the rows."""

from collections import Counter

import duckdb
import numpy as np
import pandas as pd
import pytest
from conftest import only_on
from drift_samples import cells, expected_figures, loans, psi, spoilt, stored
from pytest import approx
from storage.stored_models import ANSWERS, restored

import nbsql
from nbsql.drift import counting

FEATURES = ["amount", "gain", "plan", "note", "opened"]


def fit(rows, **options):
    return nbsql.connect(rows).fit(target="y", id="id", **options)


def shifted(count):
    rows = loans(count, seed=1)
    rows["amount"] *= 1.6
    rows.loc[::7, "amount"] = None
    rows.loc[::5, "plan"] = "PLUS"
    return rows


def test_every_engine_gives_the_ordinary_index(any_engine):
    then, now = loans(600), shifted(1100)
    fit(then).save("m.json")
    stored(any_engine, "tonight", now)
    model = any_engine.connect().model("m.json")

    drift = model.drift("tonight")
    assert {each.feature for each in drift} == {*FEATURES, "y"}
    for name, *figures in drift:
        assert figures == approx(expected_figures(model, then, now, name), abs=1e-9), name
    assert [each.psi for each in drift] == sorted((each.psi for each in drift), reverse=True)
    assert any_engine.tables() == ["tonight"]


def test_every_engine_keeps_new_ids_to_itself(any_engine, monkeypatch, caplog):
    monkeypatch.setattr(counting, "SPARE_VALUES", 0)
    then, now = loans(600), spoilt(loans(200, seed=1))
    now["note"] = [f"id {n}" if n % 2 else "late" for n in now.id]
    fit(then, gaussian="gain").save("m.json")
    stored(any_engine, "tonight", now)
    model = any_engine.connect().model("m.json")

    drift = model.drift("tonight")
    assert drift["note"][1:] == approx(expected_figures(model, then, now, "note"))
    model.predict("tonight")
    assert {drift.findings[name] for name in ("amount", "plan", "opened")} == set(caplog.messages)


def test_a_flood_of_new_ids_is_not_fetched(monkeypatch):
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE t AS SELECT 'k' || i % 5 AS code, i % 2 AS y FROM range(1000) r(i);"
        "CREATE TABLE u AS SELECT 'k' || CASE WHEN i % 4 = 0 THEN i % 5 ELSE i + 5 END AS code"
        " FROM range(100000) r(i)"
    )
    db = nbsql.connect(connection)
    model = db.fit("t", target="y")
    sizes, rows = [], db.session.rows
    monkeypatch.setattr(db.session, "rows", lambda q: sizes.append(len(r := rows(q))) or r)
    assert model.drift("u")["code"].unseen == 0.75
    assert max(sizes) < 20


@pytest.mark.parametrize(
    "options",
    [{"method": "tan"}, {"smoothing": "none"}, {"missing": "category"}, {"binning": "supervised"}],
    ids=str,
)
def test_any_counted_model(options):
    then, now = loans(1500), shifted(1000)
    model = fit(then, **options)
    for name, *figures in model.drift(now):
        assert figures == approx(expected_figures(model, then, now, name), abs=1e-9), name


def test_a_tuned_model_goes_by_its_columns_and_fine_bins():
    then, now = loans(6000), shifted(6000)
    then["y"] = np.where((then.amount > 170) == (then.plan == "plus"), "bad", then.y)
    model = fit(then, method="tuned")
    assert any("coarse" in name for name in model.parameters.spec.by_name)

    drift = model.drift(now.drop(columns="y"))
    assert sorted(each.feature for each in drift) == sorted(FEATURES)
    assert drift["amount"][1:] == approx(expected_figures(model, then, now, "amount"))
    assert model.drift(spoilt(now))["opened"].unseen == 1


def test_a_calendar_goes_by_the_part_that_moved_most():
    then, now = loans(2000), loans(4000, seed=1)
    now = now[[day.weekday() < 3 for day in now.opened]]
    drift = fit(then, calendar="opened").drift(now)
    weekdays = ([day.weekday() for day in rows.opened] for rows in (then, now))
    assert drift["opened"].psi == approx(psi(*weekdays))
    assert "day'" in drift.findings["opened"]


def test_a_gaussian_is_two_normal_curves():
    then, now = loans(5000), loans(5000, seed=1)
    now["amount"] = now.amount * 3 - 200
    x = np.linspace(-8000, 8000, 200_001)
    logs = [
        -((x - a.mean()) ** 2) / 2 / a.var(ddof=0) - np.log(a.std(ddof=0) * np.sqrt(2 * np.pi))
        for a in (then.amount, now.amount)
    ]
    integral = np.trapezoid((np.exp(logs[1]) - np.exp(logs[0])) * (logs[1] - logs[0]), x)
    assert fit(then, gaussian="amount").drift(now)["amount"].psi == approx(integral)


@only_on("duckdb", "sqlite", "postgresql")
@pytest.mark.parametrize("text_model", ["multinomial", "bernoulli"])
def test_words_are_cells(engine, text_model):
    then = ["red red fox", "blue fox", "a blue hen", None] * 200
    now = ["red fox", "blue hen hen", "blue", "a yak", None] * 200
    engine.table("t", "body y", [(text, "ab"[n % 2]) for n, text in enumerate(then)])
    engine.table("u", "body", [(text,) for text in now])
    model = engine.connect().fit("t", target="y", text="body", text_model=text_model)

    def words(texts):
        kind = set if text_model == "bernoulli" else list
        return [word for text in texts if text for word in kind(text.split())]

    (body,) = model.drift("u")
    assert (body.missing, body.unseen) == approx((0.2, words(now).count("yak") / len(words(now))))
    if text_model == "multinomial":
        assert body.missing_when_fitted is None
    else:
        assert body.missing_when_fitted == 0.25
    filled = (1, 1) if text_model == "multinomial" else (0.75, 0.8)
    before, after = Counter(words(then)), Counter(words(now))
    total = 0 if text_model == "multinomial" else (0.2 - 0.25) * np.log(0.2 / 0.25)
    for word in after:
        expected = before[word] / before.total() * filled[0] or 0.5 / len(then)
        actual = after[word] / after.total() * filled[1]
        total += (actual - expected) * np.log(actual / expected)
    assert body.psi == approx(total)


def test_vertical_rows_give_what_wide_ones_do(embedded):
    then, now = (rows.drop(columns="opened") for rows in (loans(600), shifted(500)))
    for name, rows in {"t": then, "u": now}.items():
        vertical = rows.melt("id").dropna().itertuples(index=False)
        kinds = {"id": "integer", "attribute": "text", "val": "text"}
        embedded.table(name, kinds, [(n, name, str(value)) for n, name, value in vertical])
    long = "id,attribute,val"
    db = embedded.connect()
    fit(then).save("wide.json")
    for model in db.fit("t", target="y", long=long), db.model("wide.json"):
        for drift in model.drift("u", long=long), db.drift(now, model=model.name):
            assert len(drift) == 5
            for name, *figures in drift:
                assert figures == approx(expected_figures(model, then, now, name), abs=1e-9)


def test_whole_weights_are_copies_and_fractions_are_relative(caplog):
    then, now = (rows.assign(w=rows.id % 3 + 1) for rows in (loans(900), shifted(700)))
    model = fit(then, weight="w")
    copies = [rows.loc[rows.index.repeat(rows.w)] for rows in (then, now)]
    for name, *figures in model.drift(now):
        assert figures == approx(expected_figures(model, *copies, name), abs=1e-9)

    small = fit(then.assign(w=then.w / 5000), weight="w")
    assert small.drift(now.assign(w=now.w / 5000))["amount"].psi > 0.25
    assert small.drift(now.drop(columns="w"))["amount"].psi > 0.25
    assert "Each of them counts once" in caplog.text


def test_rows_without_a_class_count_for_all_but_the_target():
    then, now = loans(900), loans(900, seed=1)
    now.loc[:299, "y"] = None
    model = fit(then)
    drift = model.drift(now)
    assert drift["y"][1:] == approx((psi(cells(then.y), cells(now.y.dropna())), 1 / 3, 0, 0))
    assert drift["plan"][1:] == approx(expected_figures(model, then, now, "plan"))
    assert "y" not in model.drift(now.assign(y=None)).to_pandas().feature.tolist()


@pytest.mark.parametrize("name", ANSWERS["duckdb"])
def test_models_of_version_1_see_no_drift_in_their_own_rows(name):
    drift = nbsql.connect(restored("duckdb")).drift("wide", model=name)
    assert len(drift) > 1
    assert max(each.psi for each in drift) < 0.1
    assert not drift.findings


# ---- Noise ----


def noisy(count, seed):
    draw = np.random.default_rng(seed)
    words = draw.zipf(1.3, (count, 8)) % 50_000
    return loans(count, seed).assign(
        shop=[f"s{n}" for n in draw.zipf(1.2, count) % 5000],
        postcode=[f"p{n}" for n in draw.integers(1500, size=count)],
        body=[" ".join(f"w{n}" for n in row) for row in words],
    )


@pytest.mark.parametrize("options", [{"method": "tuned"}, {"gaussian": "amount,gain"}], ids=str)
def test_chance_raises_no_alarm(options):
    then = noisy(3000, seed=0)
    model = fit(then, text="body", **options)
    assert max(each.psi for each in model.drift(then)) == approx(0, abs=1e-9)
    for seed, count in enumerate([1, 30, 200, 3000], 1):
        drift = model.drift(noisy(count, seed))
        assert len(drift) == 9
        assert max(each.psi for each in drift) <= 0.1, count
        assert not drift.findings


def test_a_real_shift_shows_among_many_values_and_few_rows():
    model = fit(noisy(3000, seed=0), text="body", method="tuned")
    now = noisy(300, seed=1)
    now["postcode"] = [f"p{n % 100 + 100}" for n in now.id]
    now["shop"] = "new " + now.shop
    now["body"] = now.body.str.replace(r"w[12]\b", "w3", regex=True)
    now["amount"] *= 2
    shifted_much = {each.feature for each in model.drift(now) if each.psi > 0.25}
    assert shifted_much == {"postcode", "shop", "body", "amount"}


def test_many_bins_are_merged_in_order():
    then = pd.DataFrame({"id": range(1000), "x": np.arange(1000.0), "y": ["a", "b"] * 500})
    now = pd.DataFrame({"x": np.linspace(0, 1, 200) ** 2 * 999})
    deciles = np.arange(99.5, 900, 100)
    expected = psi(cells(then.x, deciles), cells(now.x, deciles))
    assert fit(then, bins=100, features="x").drift(now)["x"].psi == approx(expected)


def test_an_index_that_chance_explains_is_scaled_down():
    then, now = loans(2000), loans(25, seed=1)
    model = fit(then)
    drift = model.drift(now)
    assert expected_figures(model, then, now, "amount")[0] > 0.1 > drift["amount"].psi
    assert "chance alone" in drift.notes[-1]


def test_many_new_words_are_counted_in_the_database(monkeypatch):
    then = loans(400).assign(plan=lambda rows: rows.plan + " " + rows.y)
    now = loans(400, seed=1).assign(plan=lambda rows: rows.plan + " w" + rows.id.astype(str))
    model = fit(then, text="plan", text_model="bernoulli", features="plan")
    fetched = model.drift(now)["plan"]
    monkeypatch.setattr(counting, "SPARE_VALUES", 0)
    assert model.drift(now)["plan"][1:] == approx(fetched[1:])
