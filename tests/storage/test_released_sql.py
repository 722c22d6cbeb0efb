"""SQL that release 0.1.0 emitted works on today's tables, or stops. It is never silently wrong."""

import sqlite3

import duckdb
import pytest
from pytest import approx
from stored_models import ANSWERS, RELEASE, p_yes, restored, run

import nbsql

FIT = {"target": "y", "id": "id", "features": "color,size,x,day", "model": "m"}
METHODS = pytest.mark.parametrize("method", ["naive", "tan"])


class Site:
    def __init__(self, engine):
        self.engine = engine
        self.connection = restored(engine)
        self.db = nbsql.connect(self.connection)

    def script(self, name):
        return (RELEASE / self.engine / f"{name}.sql").read_text()

    def run(self, name):
        run(self.connection, self.script(name))

    def rows(self, query):
        return self.connection.execute(query).fetchall()

    def live_answers(self):
        rows = self.db.predict("wide", model="m", id="id", probabilities=True)
        return approx(p_yes(rows), abs=1e-9)


@pytest.fixture(params=ANSWERS)
def site(request):
    return Site(request.param)


def stops(reason="has changed since this SQL was written"):
    return pytest.raises((duckdb.Error, sqlite3.Error), match=reason)


@METHODS
def test_a_view_and_an_update_outlast_a_refit(site, method):
    site.run(f"{method}_fit")
    site.run(f"{method}_view")
    assert site.db.model("m").fitted_at is None
    refitted = site.db.fit("wide", method=method, bins=3, **FIT)
    assert p_yes(site.rows("SELECT * FROM scores")) == site.live_answers()

    site.run(f"{method}_update")
    updated = site.db.model("m")
    assert sum(updated.parameters.class_rows.values()) == 320
    assert updated.fitted_at == refitted.fitted_at
    assert p_yes(site.rows("SELECT * FROM scores")) == site.live_answers()


@METHODS
def test_a_fit_script_replaces_todays_model(site, method):
    site.db.fit("wide", method=method, where="id <= 100", **FIT)
    site.run(f"{method}_fit")
    assert sum(site.db.model("m").parameters.class_rows.values()) == 160


def test_a_blind_script_follows_a_refit(site):
    site.db.fit("wide", where="id <= 100", **FIT)
    assert p_yes(site.rows(site.script("blind_predict"))) == site.live_answers()


@pytest.mark.parametrize("options", [{"method": "tuned"}, {"calendar": "day"}])
@pytest.mark.parametrize("script", ["view", "blind_predict", "naive_update", "naive_fit"])
def test_all_stop_at_a_model_that_needs_version_2(site, script, options):
    site.run("naive_fit")
    site.run("naive_view")
    model = site.db.fit("wide", **FIT, **options)
    assert site.rows("SELECT name FROM m_info WHERE item = 'format'") == [("2",)]
    with stops("nbsql: (The model|That model)"):
        site.rows("SELECT * FROM scores") if script == "view" else site.run(script)
    if script.startswith("naive"):
        site.rows("ROLLBACK")
    assert site.db.model("m").parameters == model.parameters


def test_a_view_of_a_tuned_model_works_until_its_refit(site):
    site.run("tuned_view")
    assert p_yes(site.rows("SELECT * FROM scores"))[:40] == approx(ANSWERS[site.engine]["tuned"])
    site.db.fit("wide", target="y", features="color,size,x,n", method="tuned", model="tuned")
    with stops():
        site.rows("SELECT * FROM scores")


def test_an_export_that_lacks_the_learned_weights_is_refused(site, tmp_path):
    site.db.fit("wide", target="y", features="color,x", method="tuned", model="tuned")
    lines = [line for (line,) in site.rows(site.script("tuned_export"))]
    (tmp_path / "m.txt").write_text("\n".join(lines))
    with pytest.raises(nbsql.Error, match="an older emit export left them out"):
        nbsql.load(tmp_path / "m.txt")
