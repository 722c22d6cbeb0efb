"""A script honours an option, or finds that the model already does, or refuses it by name."""

import duckdb
import pytest

import nbsql
from nbsql import emit
from nbsql.emit import agreement
from nbsql.options import ModelOptions

COLUMNS = {"id": "integer", "color": "text", "note": "text", "n": "integer", "x": "number"}
BLIND = {"dialect": "sqlite", "columns": COLUMNS | {"y": "text"}, "target": "y", "id": "id"}


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    connection = duckdb.connect()
    connection.execute("CREATE TABLE t (id INT, color TEXT, note TEXT, n INT, x DOUBLE, y TEXT)")
    rows = [
        (i, "rgb"[i % 3], f"w{i % 2} w{i % 5}", 1 + i % 4, i / 7, "ab"[i % 2]) for i in range(40)
    ]
    connection.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?)", rows)
    yield nbsql.connect(connection)
    connection.close()


@pytest.mark.parametrize(
    ("verb", "options", "message"),
    [
        ("fit", {"folds": 3}, "'folds' belongs to evaluate, not to emit fit"),
        ("fit", {"classes": "a,b"}, "'classes' belongs to emit predict, not to emit fit"),
        ("fit", {"delimiter": ";"}, "--delimiter only applies to a data file"),
        ("fit", {"source": "absent.db"}, "--columns takes the place of SOURCE"),
        ("fit", {"dialect": None}, "--columns goes with --dialect"),
        ("fit", {"smoothing": "laplace", "floor": 0.01}, "--floor has no effect"),
        ("evaluate", {"model": "m"}, "must read the model"),
        ("evaluate", {"report": "r.html"}, "cannot write --report"),
        ("evaluate", {"positive": "a"}, "--positive goes with --cutoff"),
        ("evaluate", {"source": "absent.db"}, "--columns takes the place of SOURCE"),
        ("predict", {"model": "m", "replace": True}, "--replace goes with"),
        ("predict", {"model": "m", "positive": "a"}, "--positive goes with --cutoff"),
        ("predict", {"model": "m", "output": "o.csv"}, "cannot write --output"),
        ("predict", {"model": "m", "row": {"x": 1}}, "cannot score a --row"),
        ("predict", {"model": "m.json", "source": "absent.db"}, "takes the place of SOURCE"),
        ("explain", {"model": "m", "classes": "a,b"}, "not to emit explain"),
        ("update", {"model": "m", "replace": True}, "not to emit update"),
    ],
)
def test_an_option_that_does_not_apply_is_refused(verb, options, message):
    with pytest.raises(nbsql.UsageError, match=message):
        getattr(emit, verb)("t", **BLIND | options)


@pytest.mark.parametrize("name", ["table", "where", "id", "columns", "replace", "sheet"])
def test_export_reads_no_rows_and_writes_no_file(name):
    with pytest.raises(nbsql.UsageError, match=name):
        emit.export(dialect="sqlite", model="m", **{name: "x"})


def test_file_options_are_refused_beside_an_open_database(db):
    with pytest.raises(nbsql.UsageError, match="--null only applies to a data file"):
        emit.fit("t", source=db, target="y", null="NA")


@pytest.mark.parametrize(
    "options",
    [
        {"target": "Y", "smoothing": "floor", "missing": "skip", "priors": "observed"},
        {"features": "COLOR,x", "text": "note", "text_model": "bernoulli", "alpha": 0.5},
        {"exclude": "note,x", "numeric": "x", "categorical": "n,y", "priors": "a=0.3,b=0.7"},
        {"gaussian": "x", "edges": "n=1,3", "smoothing": "laplace", "alpha": 2},
        {"weight": "n", "floor": 0.01, "missing": "category", "priors": "uniform"},
        {"method": "tan"},
    ],
)
def test_the_options_of_the_fit_may_be_repeated(db, options):
    options = {"target": "y", **options}
    db.fit("t", id="id", **options)
    for script in emit.predict, emit.explain, emit.update, emit.forget:
        assert script("t", source=db, id="id", **options) == script("t", source=db, id="id")


CONTRADICTIONS = {
    "target": "color",
    "features": "color",
    "exclude": "color",
    "numeric": "color",
    "categorical": "x",
    "gaussian": "x",
    "calendar": "x",
    "text": "color",
    "text_model": "bernoulli",
    "edges": "x=1,2",
    "smoothing": "laplace",
    "floor": 0.01,
    "alpha": 3,
    "priors": "uniform",
    "missing": "category",
    "weight": "n",
    "method": "tan",
}


def test_every_model_option_is_compared_or_known_to_be_unrecorded():
    assert {*CONTRADICTIONS, *agreement.NOT_RECORDED} == set(ModelOptions.names())


@pytest.mark.parametrize("name", CONTRADICTIONS)
def test_an_option_that_contradicts_the_model_is_refused(db, name):
    db.fit("t", target="y", id="id", text="note")
    options = {"text": "note", name: CONTRADICTIONS[name]}
    for script in emit.predict, emit.update:
        with pytest.raises(nbsql.UsageError, match=f"--{name.replace('_', '-')} contradicts"):
            script("t", source=db, **options)


def test_bins_are_refused_for_scoring_but_may_describe_the_fit_to_an_update(db):
    db.fit("t", target="y", id="id", bins=3)
    with pytest.raises(nbsql.UsageError, match="--bins has no effect"):
        emit.predict("t", source=db, bins=3)
    assert emit.update("t", source=db, bins=3) == emit.update("t", source=db)


def test_classes_must_be_those_of_a_model_that_is_read(db):
    db.fit("t", target="y", id="id", model="m.json")
    options = {"dialect": "sqlite", "model": "m.json", "probabilities": True}
    assert emit.predict("t", classes="b,a", **options) == emit.predict("t", **options)
    with pytest.raises(nbsql.UsageError, match=r"--classes contradicts .*'a', 'b'"):
        emit.predict("t", classes="a,c", **options)


@pytest.mark.parametrize("script", [emit.predict, emit.explain])
@pytest.mark.parametrize(
    "options",
    [
        {"binning": "width", "bins": 3},
        {"smoothing": "none"},
        {"smoothing": "laplace", "alpha": 2},
        {"floor": 0.01, "priors": "a=0.3,b=0.7"},
    ],
)
def test_a_blind_script_names_the_options_that_cannot_change_it(script, options, caplog):
    plain = script("t", model="m", **BLIND)
    assert not caplog.text
    assert script("t", model="m", **BLIND, **options) == plain
    assert ", ".join(f"--{name}" for name in options) in caplog.text
