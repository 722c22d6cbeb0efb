"""Scripts that hold weights which were learned, on a connection, as they were written."""

import pytest
from conftest import only_on
from pytest import approx
from samples import MIXED_COLUMNS, PAIRED, chances, flat, mixed, paired
from scripted_figures import script_figures

import nbsql
from nbsql import emit

TUNED = {"target": "y", "id": "id", "method": "tuned"}


def test_a_fit_script_stores_the_model_of_a_live_fit(engine):
    engine.table("t", MIXED_COLUMNS, mixed(150))
    options = TUNED | {"target": "class"}
    script = emit.fit("t", source=engine.url, **options)
    assert engine.tables() == ["t"]
    assert "when this script was written" in script.split("\n\n")[0]
    assert max(map(len, script.splitlines())) <= 160

    rename = (
        "RENAME TABLE {} TO {}" if engine.name == "clickhouse" else "ALTER TABLE {} RENAME TO {}"
    )
    engine.sql(rename.format("t", "moved"))  # the script reads no rows
    assert [engine.run_script(script)[0] for _ in range(2)] == [True, True]
    engine.sql(rename.format("moved", "t"))
    db = engine.connect()
    scripted, live = db.model("nb_t"), db.fit("t", model="live", **options)
    assert scripted.parameters.spec == live.parameters.spec
    assert scripted.parameters.counts == live.parameters.counts
    scoring = {"id": "id", "probabilities": True}
    expected = approx(flat(chances(live.predict("t", **scoring))), abs=1e-9)
    assert flat(chances(scripted.predict("t", **scoring))) == expected
    followed = engine.select(emit.predict("t", source=db, model="nb_t", **scoring))
    assert flat(row[3:] for row in sorted(followed)) == expected


@pytest.mark.parametrize("careless", [False, True])
@pytest.mark.parametrize("fault", ["other target", "attrclass", "weights"])
def test_a_failing_fit_script_leaves_the_model_whole(engine, fault, careless):
    engine.table("t", PAIRED, paired(100))
    before = engine.connect().fit("t", target="y", id="id").parameters
    engine.release()
    if fault == "other target":
        script = emit.fit("t", source=engine.url, **TUNED | {"target": "a"})
    else:  # one of several INSERTs fails, as it might on a full disk
        statements = emit.fit("t", source=engine.url, **TUNED).split(";\n")
        written = f"nb_t_{fault}" + "_nbsql_new" * (engine.name == "clickhouse")
        insert = f"INSERT INTO {engine.quote(written)}"
        (place,) = [number for number, each in enumerate(statements) if insert in each]
        lose_some = f"DELETE FROM {written} WHERE attribute <> '(prior)'"
        statements[place + 1 : place + 1] = [lose_some, "INSERT INTO no_such_table VALUES (1)"]
        script = ";\n".join(statements)
    succeeded, output = engine.run_script(script, careless)
    assert ("--replace" if fault == "other target" else "no_such_table") in output
    assert careless or not succeeded
    assert engine.connect().model().parameters.counts == before.counts


def assert_live_figures(engine, **options):
    db, tables = engine.connect(), engine.tables()
    live = db.evaluate("t", **options)
    script = emit.evaluate("t", source=db, **options)
    assert max(map(len, script.splitlines())) <= 160
    assert engine.tables() == tables
    (figures,) = engine.select(script)
    expected = script_figures(live)
    assert figures == approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"folds": 3},
        {"holdout": 20, "repeats": 3, "seed": 4},
        {"test": "later"},
        {"test_where": "id > 90"},
        {"group": "x", "folds": 2},
        {"id": None, "exclude": "id", "folds": 2},
        {"weight": "id", "id": None},
        {"cutoff": 0.2, "positive": "other"},
        {"threshold": 0.85},
        {"method": "tan", "folds": 2},
        {"method": "tan", "gaussian": "x", "repeats": 2},
        {"method": "naive", "binning": "supervised", "folds": 2},
    ],
    ids=str,
)
def test_an_evaluate_script_gives_the_live_figures(engine, options):
    engine.table("t", PAIRED, paired(120))
    engine.table("later", PAIRED, [*paired(160)[120:], (999, "p", "q", 0.0, "unseen")])
    assert_live_figures(engine, **TUNED | options)


def test_an_evaluate_script_with_awkward_values_and_a_class_that_a_fold_lacks(engine):
    rows = mixed(90)
    engine.table("t", MIXED_COLUMNS, [*rows, (91, *rows[0][1:-1], "alone")])
    assert_live_figures(engine, target="class", id="id", method="tuned", folds=2)


@only_on("duckdb", "postgresql")
def test_an_evaluate_script_with_words(engine):
    rows = [(id, f"{a}{b} and {a}", x, y) for id, a, b, x, y in paired(80)]
    engine.table("t", {"id": "integer", "note": "text", "x": "number", "y": "text"}, rows)
    assert_live_figures(engine, text="note", folds=2, **TUNED)


@only_on("sqlite")
def test_more_splits_than_one_union_takes(engine):
    engine.table("t", PAIRED, paired(20))
    options = {"features": "x", "binning": "supervised", "repeats": 101}
    assert_live_figures(engine, target="y", id="id", **options)


def test_an_evaluate_script_stops_once_rows_would_be_split_otherwise(engine):
    engine.table("t", PAIRED, paired(80))
    script = emit.evaluate("t", source=engine.url, **TUNED)
    assert engine.run_script(script)[0]
    engine.insert("t", paired(90)[80:])
    succeeded, output = engine.run_script(script)
    assert not succeeded
    assert "The rows have changed" in output


@pytest.mark.parametrize("script", [emit.fit, emit.evaluate])
def test_blind_scripts_are_refused_with_the_mend(script):
    with pytest.raises(nbsql.Error, match=r"--method tuned makes choices.*Emit with a connection"):
        script("t", dialect="postgresql", columns=PAIRED, **TUNED)


@only_on("duckdb")
def test_a_scoring_script_takes_the_options_of_a_tuned_fit_and_no_others(engine):
    engine.table("t", PAIRED, paired(200))
    db = engine.connect()
    options = TUNED | {"features": "a,b,x", "numeric": "x"}
    db.fit("t", **options)
    assert emit.predict("t", source=db, **options) == emit.predict("t", source=db, id="id")
    for idle in {"missing": "skip"}, {"missing": "category"}, {"smoothing": "floor"}:
        with pytest.raises(nbsql.Error, match="has no effect on a tuned model"):
            emit.predict("t", source=db, **idle)
    with pytest.raises(nbsql.Error, match="--exclude contradicts"):
        emit.predict("t", source=db, exclude="x")


@only_on("duckdb")
def test_options_name_the_column_of_calendar_features(engine):
    engine.table("t", MIXED_COLUMNS, mixed(40))
    db = engine.connect()
    options = {"target": "class", "features": "amount,day", "calendar": "day"}
    db.fit("t", **options)
    assert emit.predict("t", source=db, **options) == emit.predict("t", source=db)
    for other in {"calendar": "amount"}, {"numeric": "day"}, {"exclude": "day"}:
        with pytest.raises(nbsql.Error, match="contradicts"):
            emit.predict("t", source=db, **other)
