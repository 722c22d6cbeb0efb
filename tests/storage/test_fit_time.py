"""A model knows when it was fitted."""

import pickle
import time
from contextlib import contextmanager
from datetime import UTC, datetime

from conftest import only_on
from samples import KEYED_T, T, keyed
from stored_models import VERSION_1

import nbsql
from nbsql import emit

LONG_AGO = datetime(2001, 9, 9, 1, 46, 40, tzinfo=UTC)
BACKDATE = "UPDATE nb_t_info SET name = '1000000000' WHERE item = 'fitted_at'"
FAR_EAST = {
    "duckdb": "SET TimeZone = 'Asia/Tokyo';\n",
    "postgresql": "SET TIME ZONE 'Asia/Tokyo';\n",
    "mariadb": "SET time_zone = '+09:00';\n",
    "mysql": "SET time_zone = '+09:00';\n",
}


@contextmanager
def fitted_meanwhile(engine):
    start = int(time.time())
    yield
    assert start <= engine.connect().model("nb_t").fitted_at.timestamp() <= time.time()


def test_a_live_fit_records_its_time_in_every_form(writing_engine):
    writing_engine.table("t", KEYED_T, keyed(T))
    with fitted_meanwhile(writing_engine):
        model = writing_engine.connect().fit("t", target="y", id="id")
    model.save("m.json")
    copies = [nbsql.load("m.json"), pickle.loads(pickle.dumps(model))]
    assert [each.fitted_at for each in copies] == [model.fitted_at] * 2
    assert model.fitted_at.tzinfo == UTC


def test_a_script_records_when_it_runs(writing_engine):
    assert_script_records_its_time(writing_engine, "naive")


def test_a_script_of_a_finished_model_records_when_it_runs(engine):
    assert_script_records_its_time(engine, "tuned")


def assert_script_records_its_time(engine, method):
    engine.table("t", KEYED_T, keyed(T))
    options = {"source": engine.url, "target": "y", "id": "id", "method": method}
    script = emit.fit("t", **options)
    time.sleep(1)
    assert emit.fit("t", **options) == script
    with fitted_meanwhile(engine):
        assert engine.run_script(script)[0]


@only_on(*FAR_EAST)
def test_the_sessions_time_zone_does_not_matter(engine):
    engine.table("t", KEYED_T, keyed(T))
    script = emit.fit("t", dialect=engine.name, columns=KEYED_T, target="y", id="id")
    with fitted_meanwhile(engine):
        assert engine.run_script(FAR_EAST[engine.name] + script)[0]


def test_update_and_forget_keep_it(engine):
    engine.table("t", KEYED_T, keyed(T))
    engine.connect().fit("t", target="y", id="id")
    engine.sql(BACKDATE)
    db = engine.connect()
    db.export("m.json")
    for name in "nb_t", "m.json":
        assert db.update("t", model=name).fitted_at == LONG_AGO
        db.forget("t", model=name)
        assert db.model(name).fitted_at == LONG_AGO
    assert engine.run_script(emit.update("t", source=db))[0]
    assert engine.connect().model().fitted_at == LONG_AGO


@only_on("sqlite")
def test_models_shows_it_or_nothing_for_version_1(engine, cli):
    engine.table("t", KEYED_T, keyed(T))
    engine.connect().fit("t", target="y", id="id")
    engine.sql(BACKDATE)
    assert engine.run_script((VERSION_1 / "sqlite.sql").read_text())[0]

    def times(rows):
        return {row["model"]: row["fitted_at"] for row in rows if row["model"] in ("nb_t", "tuned")}

    text = "2001-09-09T01:46:40Z"
    assert times(cli("models", engine.path).rows) == {"nb_t": text, "tuned": ""}
    as_json = cli("models", engine.path, "--format", "json").json
    assert times(as_json) == {"nb_t": text, "tuned": None}
    assert text in cli("models", engine.path, "--format", "table").out
    assert ("nb_t", "t", "y", "naive", LONG_AGO) in engine.connect().models(details=True)
