"""Emitted scripts, run through each engine's own client."""

import subprocess
import sys

import pytest
from conftest import ROOT
from pytest import approx
from samples import KEYED_T, LENS_COLUMNS, MIXED_COLUMNS, T, chances, flat, keyed, mixed

import nbsql
from nbsql import emit
from nbsql.engines import engine_names


def blind(engine, **options):
    return {"dialect": engine.name, "columns": KEYED_T, "id": "id", "target": "y", **options}


def counts(engine, name="nb_t"):
    return engine.connect().model(name).parameters.counts.freq


@pytest.mark.parametrize("dialect", engine_names())
def test_the_example_scripts_have_not_drifted(dialect):
    """To rewrite them: make examples"""
    script = emit.fit("lenses", dialect=dialect, target="lens", id="id", columns=LENS_COLUMNS)
    assert script == (ROOT / "docs" / "examples" / f"{dialect}.sql").read_text()


def test_help_and_blind_scripts_import_no_driver():
    code = """if True:
        import sys
        from nbsql.cli import main
        main(["--help"])
        main("emit fit --dialect mssql --table t --target y --columns x:number,y:text".split())
        assert not {"duckdb", "sqlalchemy", "numpy"} & set(sys.modules)
    """
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).returncode
        == 0
    )


@pytest.mark.parametrize(
    "options",
    [
        {"binning": "width", "bins": 4, "missing": "category"},
        {"gaussian": "amount", "edges": "order=5,15", "weight": "id", "priors": "uniform"},
    ],
)
def test_a_script_makes_the_model_of_a_live_fit_and_can_run_twice(engine, options):
    engine.table("t", MIXED_COLUMNS, mixed(70))
    options = {"target": "class", "id": "id", **options}
    script = emit.fit("t", source=engine.url, **options)
    assert engine.tables() == ["t"]
    assert [engine.run_script(script)[0] for _ in range(2)] == [True, True]
    db = engine.connect()
    ours, live = db.model(), db.fit("t", model="live", **options)
    assert ours.parameters.counts.freq == live.parameters.counts.freq
    ours, live = (chances(m.predict("t", id="id", probabilities=True)) for m in (ours, live))
    assert flat(ours) == approx(flat(live), abs=1e-9)


@pytest.mark.parametrize("careless", [False, True])
@pytest.mark.parametrize("fault", ["empty", "one class", "missing column", "other target"])
def test_a_failing_script_leaves_the_model_whole(engine, fault, careless):
    engine.table("t", KEYED_T, keyed(T))
    assert engine.run_script(emit.fit("t", **blind(engine)))[0]
    before, tables = counts(engine), engine.tables()
    options, cause = {
        "empty": ({"where": "id < 0"}, "rows are empty"),
        "one class": ({"where": "y = 'a'"}, "from 2 to"),
        "missing column": ({"columns": KEYED_T | {"shape": "text"}}, "shape"),
        "other target": ({"target": "size"}, "--replace"),
    }[fault]
    succeeded, output = engine.run_script(emit.fit("t", **blind(engine, **options)), careless)
    assert cause in output
    assert careless or not succeeded
    assert (counts(engine), engine.lasting_tables()) == (before, tables)


def test_a_blind_view_follows_a_refit_or_fails(engine):
    engine.table("t", KEYED_T | {"extra": "text"}, [(*row, "x") for row in keyed(T)])
    engine.connect().fit("t", target="y", id="id", exclude="extra")
    assert engine.run_script(emit.predict("t", model="nb_t", view="live", **blind(engine)))[0]
    assert engine.sql("SELECT predicted FROM live WHERE id = 4") == [("b",)]
    engine.insert("t", [(n, "blue", "L", "c", "x") for n in range(5, 15)])
    engine.connect().fit("t", target="y", id="id", exclude="extra")
    assert engine.sql("SELECT predicted FROM live WHERE id = 4") == [("c",)]
    engine.connect().fit("t", target="y", id="id")
    with pytest.raises(Exception, match="does not declare"):
        engine.sql("SELECT predicted FROM live")


def test_a_connected_view_fails_once_the_classes_change(engine):
    engine.table("t", KEYED_T, keyed(T))
    db = engine.connect()
    db.fit("t", target="y", id="id").predict("t", view="live")
    assert len(engine.sql("SELECT * FROM live")) == 5
    engine.insert("t", [(9, "blue", "L", "c")])
    db.fit("t", target="y", id="id")
    with pytest.raises(Exception, match="other classes"):
        engine.sql("SELECT * FROM live")


def test_a_blind_prediction_checks_its_id_and_classes(engine):
    engine.table("t", KEYED_T, keyed(T))
    engine.table("twice", KEYED_T, keyed(T) * 2)
    engine.connect().fit("t", target="y", id="id", smoothing="laplace")
    options = blind(engine, model="nb_t", probabilities=True, classes="b,a")
    assert engine.select(emit.predict("t", **options))[0] == approx(
        (0, "a", 216 / 241, 25 / 241, 216 / 241)
    )
    assert "must be unique" in engine.run_script(emit.predict("twice", **options))[1]
    assert (
        "other classes" in engine.run_script(emit.predict("t", **options | {"classes": "a,c"}))[1]
    )


def test_a_script_fills_a_table_and_replaces_it_only_if_told(engine):
    engine.table("t", KEYED_T, keyed(T))
    engine.connect().fit("t", target="y", id="id")
    script = emit.predict("t", **blind(engine, model="nb_t", into="scores"))
    assert [engine.run_script(script)[0] for _ in range(2)] == [True, False]
    script = emit.predict(
        "t", **blind(engine, model="nb_t", into="scores", replace=True, where="id < 2")
    )
    assert [engine.run_script(script)[0] for _ in range(2)] == [True, True]
    assert engine.sql("SELECT COUNT(*) FROM scores") == [(2,)]
    assert not [name for name in engine.tables() if "nbsql" in name]


def test_an_inline_select_needs_no_model_tables(engine):
    engine.table("t", MIXED_COLUMNS, mixed(50))
    db = engine.connect()
    model = db.fit("t", target="class", id="id")
    expected = approx(flat(sorted(model.predict("t", id="id"))))
    db.export("m.json")
    scripts = [
        emit.predict("t", source=db, inline=True, id="id"),
        emit.predict("t", dialect=engine.name, model="m.json", id="id"),
    ]
    db.drop("nb_t")
    for script in scripts:
        assert flat(sorted(engine.select(script))) == expected


def test_an_export_printed_by_the_client_is_a_model(engine):
    if not engine.client[0]:
        pytest.skip(f"needs the {engine.name} client")
    engine.table("t", MIXED_COLUMNS, mixed(50))
    model = engine.connect().fit("t", target="class", id="id", gaussian="amount")
    script = emit.export(dialect=engine.name, model="nb_t")
    succeeded, output = engine.run_script(".mode csv\n" * (engine.name == "duckdb") + script)
    assert succeeded
    saved = engine.folder / "saved.txt"
    saved.write_text(output)
    assert nbsql.load(saved).parameters == model.parameters
    saved.write_text(output[: len(output) // 2])
    with pytest.raises(nbsql.Error, match="damaged"):
        nbsql.load(saved)


def test_blind_scripts_update_and_forget(writing_engine):
    assert_scripts_update_and_forget(writing_engine, connected=False)


def test_connected_scripts_update_and_forget(engine):
    assert_scripts_update_and_forget(engine, connected=True)


def assert_scripts_update_and_forget(engine, connected):
    columns = KEYED_T | {"x": "number"}
    engine.table("t", columns, [(*row, row[0] * 1.0) for row in keyed(T)])
    engine.table("more", columns, [(9, "green", "S", "c", 7.0)])
    model = engine.connect().fit("t", target="y", id="id", smoothing="laplace")
    before, tables = dict(model.parameters.counts.freq), engine.tables()
    options = blind(engine, model="nb_t", smoothing="laplace", columns=columns)
    options = {"source": engine.url} if connected else options
    engine.release()
    update, forget = emit.update("more", **options), emit.forget("more", **options)
    assert "counts them twice" in update
    assert engine.run_script(update)[0]
    assert counts(engine)[("x", "5", "-", "c")] == 1
    assert engine.sql("SELECT COUNT(DISTINCT class) FROM nb_t_weights") == [(3,)]
    assert engine.run_script(forget)[0]
    assert (counts(engine), engine.tables()) == (before, tables)
    assert "more than the model" in engine.run_script(forget, careless=True)[1]
    assert counts(engine) == before


def test_a_script_for_a_very_wide_table(engine):
    columns = KEYED_T | {f"c{n}": "text" for n in range(600 if engine.mysql else 1500)}
    native = {name: "VARCHAR(1)" if name[1:].isdigit() else kind for name, kind in columns.items()}
    engine.table("t", native, [(*row, *"k" * (len(columns) - 4)) for row in keyed(T)])
    options = blind(engine, columns=columns, smoothing="laplace", model="nb_t")
    assert engine.run_script(emit.fit("t", **options))[0]
    assert engine.select(emit.predict("t", **options))[0] == approx((0, "a", 216 / 241))


def test_a_search_cannot_be_blind():
    with pytest.raises(nbsql.Error, match="Emit with a connection"):
        emit.fit("t", dialect="duckdb", target="y", columns=KEYED_T, method="tan")


def test_names_do_not_escape_from_comments():
    script = emit.fit("t\nDROP TABLE t; */", dialect="sqlite", target="y", columns=KEYED_T)
    header = script.partition("\n\n")[0].splitlines()
    assert header[1].endswith(" t?DROP TABLE t? ??")
    assert all(line.startswith("-- ") for line in header)
