"""evaluate --model, live and as a script, against predict's own rows."""

import duckdb
import pandas
import pytest
from judged_rows import LOANS, assert_figures, figures_from, frame_of, loans, predictions
from pytest import approx

import nbsql
from nbsql.api.demo import LENSES

FEATURES = {"target": "y", "id": "id", "features": "a,b,x"}
# Every guess may be dear, which must not make a label that the model lacks the cheapest.
COST = {("bad", "good"): 20, ("bad", "fair"): 6, ("fair", "bad"): 5, ("good", "bad"): 9}
COST |= {("good", "fair"): 4, ("fair", "good"): 4}


def old_and_new(engine, rows=300):
    """The new rows have a class that the old ones lack."""
    engine.table("t", LOANS, loans(rows, 1, sizes=(1, 2, 4)))
    engine.table("fresh", LOANS, loans(rows, 2, sizes=(2, 3, 7, 1)))
    return engine.connect()


def test_a_model_is_judged_on_every_engine(any_engine):
    db = old_and_new(any_engine, rows=80)
    model = db.fit("t", model="m.json", weight="w", **FEATURES)
    asked = {"cost": COST, "top": 2}
    scored, trained = predictions(model, "fresh", **asked), model.parameters.class_rows
    assert_figures(model.evaluate("fresh", **asked), scored, trained, True, **asked)
    (row,) = any_engine.select(nbsql.emit.evaluate("fresh", source=db, model="m.json", **asked))
    assert row == approx(tuple(figures_from(scored, trained, True, **asked).values()))


@pytest.mark.parametrize(
    ("fitting", "asked"),
    [
        ({}, {"cost": COST, "top": 2, "threshold": 0.3}),
        ({"gaussian": "x", "weight": "w"}, {"cutoff": 0.6, "positive": "good", "top": 2}),
        ({"method": "tan"}, {"top": 1}),
        ({"method": "tuned"}, {"cost": COST}),
        ({"text": "a"}, {"cost": COST, "top": 3}),
        ({"smoothing": "none", "bins": 40}, {"top": 2}),
    ],
    ids=["naive", "gaussian", "tan", "tuned", "text", "unsmoothed"],
)
def test_every_kind_of_model_in_tables(engine, fitting, asked):
    if "text" in fitting and engine.mysql:
        pytest.skip("it cannot split words")
    db = old_and_new(engine)
    model, tables = db.fit("t", model="m", **FEATURES, **fitting), engine.tables()
    scored, trained = predictions(model, "fresh", **asked), model.parameters.class_rows
    how = "weight" in fitting, asked.get("cost"), asked.get("top")
    result = db.evaluate("fresh", model="m", **asked)
    assert_figures(result, scored, trained, *how)
    assert 'no rows of "it\'s new", so could not predict it' in " ".join(result.warnings)
    assert engine.tables() == tables

    if "text" in fitting and engine.name == "sqlite":
        return  # its plain SQL cannot split words
    script = nbsql.emit.evaluate("fresh", source=db, model="m", **asked)
    assert max(map(len, script.splitlines())) <= 160
    assert engine.select(script) == [approx(tuple(figures_from(scored, trained, *how).values()))]


@pytest.mark.parametrize("method", ["naive", "tan"])
def test_fitting_and_testing_at_once_gives_the_same(engine, method):
    db = old_and_new(engine)
    fitting, asked = {"method": method, "weight": "w", **FEATURES}, {"cost": COST, "top": 2}
    model = db.fit("t", model="m.json", **fitting)
    scored, trained = predictions(model, "fresh", **asked), model.parameters.class_rows
    assert_figures(
        db.evaluate("t", test="fresh", **fitting, **asked), scored, trained, True, **asked
    )
    script = nbsql.emit.evaluate("t", source=db, test="fresh", **fitting, **asked)
    expected = figures_from(scored, trained, True, **asked)
    assert engine.select(script) == [approx(tuple(expected.values()))]


def test_a_script_follows_a_refit_and_a_file_model_needs_no_connection(embedded):
    db = old_and_new(embedded)
    fitting = {"edges": {"x": [0, 1]}, "weight": "w", **FEATURES}
    db.fit("t", model="m", where="id % 3 = 0", **fitting)
    following = nbsql.emit.evaluate("fresh", source=db, model="m", cost=COST)
    model = db.fit("t", model="m", **fitting)
    model.save("m.json")
    blind = nbsql.emit.evaluate("fresh", dialect=embedded.name, model="m.json", cost=COST)
    scored = predictions(model, "fresh", cost=COST)
    expected = tuple(figures_from(scored, model.parameters.class_rows, True, COST).values())
    for script in following, blind:
        assert embedded.select(script) == [approx(expected)]


def test_vertical_and_wide_rows_serve_either_model(embedded):
    def vertical(rows):
        cells = [(row[0], name, row[at]) for row in rows for name, at in (("a", 1), ("y", 5))]
        return [cell for cell in cells if cell[2] is not None]

    db, columns = old_and_new(embedded), {"id": "integer", "k": "text", "v": "text"}
    embedded.table("long_t", columns, vertical(loans(300, 1, sizes=(1, 2, 4))))
    embedded.table("long_fresh", columns, vertical(loans(300, 2, sizes=(2, 3, 7, 1))))
    wide = db.fit("t", target="y", features="a", model="wide")
    long = db.fit("long_t", target="y", long="id,k,v", model="long_m")
    scored = predictions(wide, "fresh", top=2)
    vertically = {"table": "long_fresh", "long": "id,k,v"}
    for model, rows in (wide, vertically), (long, {"table": "fresh"}), (long, vertically):
        result = model.evaluate(top=2, **rows)
        assert_figures(result, scored, wide.parameters.class_rows, top=2)
    script = nbsql.emit.evaluate(source=db, model=long, **vertically)
    assert embedded.select(script)[0][3] == approx(result.log_loss)


def test_files_and_frames_with_labels_under_another_name(cli):
    old, new = frame_of(loans(300, 1)), frame_of(loans(300, 2))
    for rows in old, new:
        rows["y"] = rows.y.map({"bad": 1, "fair": 0}).astype("Int64")
    old.to_csv("old.csv", index=False)
    renamed = new.rename(columns={"y": "it went"}).drop(columns="w")
    renamed.to_csv("new.csv", index=False)
    cli("fit", "old.csv", "--target", "y", "--id", "id", "--weight", "w", "--model", "m.json")

    judging = "evaluate", "new.csv", "--model", "m.json"
    assert "Name the column that holds the labels with --target" in cli(*judging).err
    outcome = cli(*judging, "--target", "it went", "--format", "json", "--report", "r.html")
    assert "each row counts once" in outcome.err
    assert "Left out 6 of the test rows" in outcome.err
    with open("r.html", encoding="utf-8") as page:
        assert "<h1>Predicting y in new.csv</h1>" in page.read()

    model = nbsql.load("m.json")
    scored = model.predict(new).to_pandas().dropna(subset="y")
    assert outcome.json["rows"] == 294
    assert outcome.json["accuracy"] == approx((scored.y == scored.predicted).mean())
    assert model.evaluate(renamed, target="it went").log_loss == approx(outcome.json["log_loss"])
    assert model.evaluate(new).rows == scored.w.sum()


def test_the_training_rows_are_recognised(embedded):
    db = old_and_new(embedded)
    model = db.fit("t", where="id % 2 = 0", **FEATURES)

    def warnings(table, **options):
        return " ".join(model.evaluate(table, **options).warnings)

    assert "seem to be the training rows" in warnings("t", where="id % 2 = 0")
    assert "Leave them out with --where" in warnings("t")
    assert "flatter" not in warnings("t", where="id % 2 = 1") + warnings("fresh")


def test_rows_that_share_an_id_are_no_more_evidence():
    model, once = nbsql.connect(frame_of(loans(300, 1))).fit(**FEATURES), frame_of(loans(60, 2))
    thrice = pandas.concat([once] * 3, ignore_index=True)
    interval = approx(model.evaluate(once).accuracy_interval)
    assert model.evaluate(thrice, id="id").accuracy_interval == interval
    assert model.evaluate(thrice).accuracy_interval != interval


def test_a_model_too_large_to_write_into_the_query():
    connection = duckdb.connect().execute(
        "CREATE TABLE t AS SELECT a, IF(a % 5 = 0, 'x', 'z') AS y FROM range(31000) r (a)"
    )
    model = nbsql.connect(connection).fit("t", target="y", features="a", categorical="a", model="m")
    new = {"query": "SELECT a * 111 + 1 AS a, y FROM t WHERE a < 500", "top": 2}
    result = model.evaluate(**new)
    assert "m_weights" in result.statements[-1].sql
    assert_figures(result, predictions(model, None, **new), model.parameters.class_rows, top=2)


def test_rows_of_one_class_can_be_judged():
    rows = frame_of(loans(300, 1))
    model = nbsql.connect(rows).fit(**FEATURES)
    result = model.evaluate(rows[rows.y == "fair"])
    assert (result.roc_auc, result.lift, result.baseline_accuracy) == (None, [], 1)
    assert "No row of 'bad' was tested, so the figures say nothing of it." in result.warnings
    assert str(result).startswith("Accuracy")


@pytest.fixture(scope="module")
def lens_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("lenses") / "m.json"
    with nbsql.connect(LENSES) as db:
        return db.fit(target="lens", id="id", model=path).name


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--folds", 3], "--folds does not apply"),
        (["--where", "id < 0"], "have no labels"),
        (["--target", "age"], "Spell them alike"),
        (["--cost", "hard:sift=2"], "Did you mean 'soft'"),
        (["--positive", "sift"], "Did you mean 'soft'"),
        (["--top", 4], "more than the model's 3 classes"),
    ],
)
def test_refusals_to_judge_name_the_cause(cli, lens_model, options, cause):
    outcome = cli("evaluate", LENSES, "--model", lens_model, *options)
    assert outcome.status
    assert cause in outcome.err
