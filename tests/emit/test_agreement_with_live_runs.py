"""A rule holds in a script as it does in a live run."""

import pytest
from conftest import only_on
from pytest import approx

import nbsql
from nbsql import emit

XY = {"x": "text", "y": "text"}


def stored(engine):
    return engine.connect().model("nb_t").parameters.counts.freq


def refused(engine, script):
    succeeded, output = engine.run_script(script)
    assert not succeeded
    return output


def test_a_label_in_another_spelling_is_refused(engine):
    engine.table("t", XY, [("u", "1"), ("v", "2")])
    engine.table("more", XY, [("u", "1.0")])
    before = engine.connect().fit("t", target="y").parameters.counts.freq
    with pytest.raises(nbsql.Error, match=r"spells '1\.0' as '1'"):
        engine.connect().update("more")
    blind = emit.update("more", dialect=engine.name, columns=XY, target="y", model="nb_t")
    for script in blind, emit.update("more", source=engine.connect()):
        assert "Spell them alike" in refused(engine, script)
    assert stored(engine) == before


def test_a_new_class_that_is_another_number_is_learned(engine):
    engine.table("t", XY, [("u", "1"), ("v", "1.0"), ("v", "x")])
    engine.table("more", XY, [("u", "1.0"), ("u", "2.0"), ("u", "z")])
    engine.connect().fit("t", target="y")
    live = engine.connect().fit("t", target="y", model="live").update("more")
    assert engine.run_script(emit.update("more", source=engine.connect(), model="nb_t"))[0]
    assert stored(engine) == live.parameters.counts.freq
    assert live.classes == ["1", "1.0", "2.0", "x", "z"]


def test_a_tiny_count_is_kept(engine):
    columns = {**XY, "w": "number"}
    engine.table("t", columns, [("u", "a", 1.0), ("v", "b", 1.0), ("rare", "b", 1e-10)])
    engine.table("more", columns, [("u", "a", 0.1)])
    engine.connect().fit("t", target="y", weight="w")
    live = engine.connect().fit("t", target="y", weight="w", model="live").update("more")
    assert engine.run_script(emit.update("more", source=engine.connect(), model="nb_t"))[0]
    assert stored(engine) == approx(live.parameters.counts.freq, rel=1e-12)
    assert stored(engine)["x", "rare", "-", "b"] == approx(1e-10, rel=1e-12, abs=0)


@pytest.mark.parametrize("rows", [[(None, "a")], [(None, "a"), (None, "a")]])
def test_forgetting_a_row_without_its_cells_is_refused(engine, rows):
    engine.table("t", XY, [("u", "a"), ("u", "a"), ("v", "b"), ("v", "c")])
    engine.table("odd", XY, rows)
    before = engine.connect().fit("t", target="y").parameters.counts.freq
    with pytest.raises(nbsql.Error, match="more than the model has learned"):
        engine.connect().forget("odd")
    script = emit.forget("odd", source=engine.connect())
    assert "more than the model has learned" in refused(engine, script)
    assert stored(engine) == before


@pytest.mark.parametrize("careless", [False, True])
def test_text_among_numbers_stops_a_fit(engine, careless):
    engine.table("t", XY, [("1", "a"), ("2", "a"), ("NA", "a"), ("8", "b"), ("9", "b")])
    script = emit.fit("t", dialect=engine.name, columns=XY, target="y", numeric="x")
    assert engine.run_script(script)[0]
    before = stored(engine)
    engine.insert("t", [("oops", "b")])
    with pytest.raises(nbsql.Error, match="'oops', which is not a number"):
        engine.connect().fit("t", target="y", numeric="x")
    assert "A value of x is not the number" in engine.run_script(script, careless)[1]
    assert stored(engine) == before


def test_text_among_numbers_stops_every_other_script_and_a_view(engine):
    columns = {"id": "integer", **XY}
    engine.table("t", columns, [(n, str(n), "ab"[n > 5]) for n in range(12)])
    db = engine.connect()
    db.fit("t", target="y", id="id", numeric="x").predict("t", id="id", view="v")
    blind = {"dialect": engine.name, "columns": columns, "target": "y", "numeric": "x", "id": "id"}
    scripts = [
        emit.predict("t", source=db, id="id"),
        emit.predict("t", source=db, id="id", inline=True),
        emit.predict("t", model="nb_t", **blind),
        emit.explain("t", source=db, id="id"),
        emit.evaluate("t", **blind),
        emit.update("t", source=db),
        "SELECT * FROM v;",
    ]
    assert all(engine.run_script(script)[0] for script in scripts)
    engine.insert("t", [(99, "oops", "b")])
    for script in scripts:
        assert "A value of x is not the number" in refused(engine, script)


@only_on("duckdb", "postgresql")
def test_a_file_model_of_whole_numbers_takes_nan_for_missing(engine):
    engine.table("t", {"x": "integer", "y": "text"}, [(1, "a"), (2, "a"), (3, "a"), (9, "b")])
    engine.table("later", {"x": "number"}, [(float("nan"),)])
    engine.connect().fit("t", target="y", model="m.json")
    [(_, predicted, probability)] = engine.select(
        emit.predict("later", dialect=engine.name, model="m.json")
    )
    assert (predicted, probability) == ("a", approx(0.75))


def test_a_declared_number_may_be_the_least_integer_of_its_type(engine):
    engine.table("t", {"x": "SMALLINT", "y": "text"}, [(-32768, "a"), (-32768, "a"), (5, "b")])
    engine.connect().fit("t", target="y", model="m.json")
    script = emit.predict("t", dialect=engine.name, model="m.json", columns={"x": "number"})
    assert [row[1] for row in sorted(engine.select(script))] == ["a", "a", "b"]
