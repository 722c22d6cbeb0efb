"""Scripts that were written with a connection give what a live run does."""

import pytest
from pytest import approx
from samples import MIXED_COLUMNS, PAIRED, chances, flat, mixed, paired
from scripted_figures import script_figures

from nbsql import emit


def test_a_tan_script_makes_the_model_of_a_live_fit(engine):
    engine.table("t", PAIRED, paired(200))
    options = {"target": "y", "id": "id", "method": "tan", "bins": 3}
    assert engine.run_script(emit.fit("t", source=engine.url, **options))[0]

    db = engine.connect()
    scripted = db.model("nb_t")
    live = db.fit("t", model="live", **options)
    assert {"a", "b"} in [set(pair.features) for pair in scripted.parameters.spec.pairs]
    assert scripted.parameters.spec == live.parameters.spec
    assert scripted.parameters.edges == live.parameters.edges
    assert scripted.parameters.counts.freq == live.parameters.counts.freq

    expected = approx(flat(chances(live.predict("t", id="id", probabilities=True))), abs=1e-9)
    assert flat(chances(scripted.predict("t", id="id", probabilities=True))) == expected
    # This query reads the weights that the script wrote, and not those that Python works out.
    followed = engine.select(emit.predict("t", source=db, model="nb_t", id="id"))
    assert flat(sorted(followed)) == approx(flat(sorted(live.predict("t", id="id"))), abs=1e-9)


@pytest.mark.parametrize("connected", [True, False])
@pytest.mark.parametrize("decision", [{}, {"cutoff": 0.2, "positive": "Yes"}])
def test_a_script_with_test_rows_gives_the_live_figures(engine, connected, decision):
    engine.table("t", MIXED_COLUMNS, mixed(45))
    engine.table("later", MIXED_COLUMNS, mixed(30, seed=3))
    db = engine.connect()
    options = {"target": "class", "id": "id", "test": "later", **decision}
    site = {"source": db} if connected else {"dialect": engine.name, "columns": MIXED_COLUMNS}
    live = db.evaluate("t", **options)
    (figures,) = engine.select(emit.evaluate("t", **site, **options))
    assert live.rows == sum(row[-1] is not None for row in mixed(30, seed=3))
    assert figures == approx(script_figures(live))
