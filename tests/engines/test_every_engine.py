"""What every executed engine must get the same, down to Spark, Trino and plain standard SQL."""

import random
from collections import Counter

import engines
import pytest
from pytest import approx
from samples import LENS_COLUMNS, LENSES, MIXED_COLUMNS, chances, flat, mixed
from scripted_figures import script_figures

import nbsql

TRAIN, NEW = mixed(240), mixed(40, seed=1)


@pytest.fixture
def reference(tmp_path_factory):
    """DuckDB with the mixed tables. Other tests hold it to exact fractions."""
    engine = engines.Engine("duckdb", tmp_path_factory.mktemp("reference"))
    engine.table("train", MIXED_COLUMNS, TRAIN)
    engine.table("fresh", MIXED_COLUMNS, NEW)
    yield engine.connect()
    engine.close()


def loaded(engine):
    engine.table("train", MIXED_COLUMNS, TRAIN)
    engine.table("fresh", MIXED_COLUMNS, NEW)
    return engine.connect()


def scored(model):
    rows = list(model.predict("fresh", id="id", probabilities=True))
    return [row.predicted for row in sorted(rows)], approx(flat(chances(rows)), abs=1e-9)


@pytest.mark.parametrize(
    "options",
    [{}, {"missing": "category", "gaussian": "amount", "binning": "width", "smoothing": "laplace"}],
    ids=["default", "other"],
)
def test_a_mixed_table_scores_alike(any_engine, reference, options):
    options = {"target": "class", "id": "id", **options}
    model = loaded(any_engine).fit("train", model="here.json", **options)
    labels, probabilities = scored(reference.fit("train", **options))
    assert scored(model)[0] == labels
    assert scored(model)[1].expected == probabilities
    assert any_engine.tables() == ["fresh", "train"]


def test_a_file_model_scores_on_another_engine(any_engine, reference):
    theirs = reference.fit(
        "train", target="class", id="id", model="m.json", categorical="amount,day"
    )
    model = loaded(any_engine).model("m.json")
    assert scored(model)[1].expected == scored(theirs)[1]


def test_an_integer_key_splits_alike(any_engine, reference):
    options = {"target": "class", "id": "id", "folds": 3, "seed": 5}
    ours, theirs = (
        loaded(any_engine).evaluate("train", **options),
        reference.evaluate("train", **options),
    )
    assert ours.confusion == theirs.confusion
    assert ours.log_loss == approx(theirs.log_loss, abs=1e-9)


def test_lenses_holdouts_without_a_key(any_engine):
    any_engine.table("lenses", LENS_COLUMNS, LENSES)
    result = any_engine.connect().evaluate(
        "lenses", target="lens", exclude="id", holdout=6, repeats=20
    )
    assert Counter(run.rows for run in result.runs) == {6: 20}
    assert 0.55 < result.accuracy < 0.8


def test_explanations_agree(any_engine, reference):
    def weights(db):
        model = db.fit("train", target="class", id="id", model="m.json", replace=True)
        rows = model.explain("fresh", id="id", where=f"{quote('id')} < 6")
        return {
            (row.id, row.predicted, row.against, row.feature.lower()): row.weight for row in rows
        }

    quote = any_engine.quote
    ours = weights(loaded(any_engine))
    quote = '"{}"'.format
    assert ours == approx(weights(reference), abs=1e-9)


def test_tan_finds_a_pair(any_engine):
    draw = random.Random(2)
    bits = [(n, draw.randrange(2), draw.randrange(2), draw.random()) for n in range(300)]
    rows = [(n, str(a), str(b), x, str(a ^ b)) for n, a, b, x in bits]
    columns = {"id": "integer", "a": "text", "b": "text", "x": "number", "y": "text"}
    any_engine.table("parity", columns, rows)
    model = any_engine.connect().fit("parity", target="y", id="id", method="tan", model="m.json")
    predicted = list(model.predict("parity", id="id", probabilities=True))
    assert [row.predicted for row in sorted(predicted)] == [row[-1] for row in rows]
    alone = [model.predict_one(dict(zip(columns, row, strict=True))).probabilities for row in rows]
    assert flat(chances(predicted)) == approx(flat(each.values() for each in alone), abs=1e-9)
    assert any("|" in row.feature for row in model.explain("parity", id="id"))


def test_tables_views_and_refits(writing_engine, reference):
    engine, options = writing_engine, {"target": "class", "id": "id"}
    db = loaded(engine)
    db.fit("train", where="id < 100", **options)
    db.model().predict("fresh", id="id", view="live")
    model = db.fit("train", **options)
    model.predict("fresh", id="id", into="scores")
    model.predict("fresh", id="id", into="scores", replace=True)
    expected = sorted(reference.fit("train", **options).predict("fresh", id="id"))
    for name in "scores", "live":
        rows = sorted(engine.sql(f"SELECT * FROM {name}"))
        assert [row[:2] for row in rows] == [row[:2] for row in expected]
        assert [row[2] for row in rows] == approx([row[2] for row in expected], abs=1e-9)
    assert db.models() == ["nb_train"]
    engine.sql("DROP VIEW live")
    db.drop("nb_train")
    assert engine.tables() == ["fresh", "scores", "train"]


def test_blind_scripts_equal_a_live_run(writing_engine, reference):
    engine = writing_engine
    loaded(engine)
    columns = MIXED_COLUMNS | ({"flag": "integer"} if engine.mysql else {})
    blind = {"dialect": engine.name, "columns": columns, "id": "id", "target": "class"}
    assert engine.run_script(nbsql.emit.fit("train", **blind))[0]
    theirs = reference.fit("train", target="class", id="id")
    assert scored(engine.connect().model("nb_train"))[1].expected == scored(theirs)[1]

    assert engine.run_script(nbsql.emit.predict("fresh", model="nb_train", into="scores", **blind))[
        0
    ]
    rows, expected = (
        sorted(engine.sql("SELECT * FROM scores")),
        sorted(theirs.predict("fresh", id="id")),
    )
    assert [row[:2] for row in rows] == [row[:2] for row in expected]
    assert [row[2] for row in rows] == approx([row[2] for row in expected], abs=1e-9)

    live = reference.evaluate("train", target="class", id="id", folds=3)
    (figures,) = engine.select(nbsql.emit.evaluate("train", folds=3, **blind))
    assert figures == approx(script_figures(live), abs=1e-9)

    saved = engine.select(nbsql.emit.export(dialect=engine.name, model="nb_train"))
    (engine.folder / "saved.csv").write_text("line\n" + "\n".join(line for (line,) in saved))
    assert scored(reference.model("saved.csv"))[1].expected == scored(theirs)[1]


def test_words_are_the_same(any_engine):
    texts = [("Ünï_CÖDE, İstanbul x² 42", "a"), ("ΣΟΦΟΣ 中文 हिन्दी it's STRAßE", "b"), (None, "b")]
    any_engine.table("notes", "body y", texts)
    db = any_engine.connect()
    if any_engine.mysql or any_engine.name == "firebird":
        with pytest.raises(nbsql.Error, match="--long"):
            db.fit("notes", target="y", text="body", model="m.json")
        return
    for text_model in "multinomial", "bernoulli":
        model = db.fit("notes", target="y", text="body", model="m.json", text_model=text_model)
        words = {word for word, _ in model.parameters.counts.of("body")} - {"-"}
        assert words == set("ünï cöde istanbul x 42 σοφοσ 中 文 हिन्दी it s straße".split())  # noqa: SIM905
        for row in model.predict("notes"):
            assert row.probability == approx(model.predict_one({"body": row.body}).probability)


def test_vertical_rows_equal_wide_ones(any_engine):
    names = list(LENS_COLUMNS)[1:]
    cells = [(row[0], *cell) for row in LENSES for cell in zip(names, row[1:], strict=True)]
    any_engine.table("tall", {"id": "integer", "a": "text", "v": "text"}, cells)
    model = any_engine.connect().fit("tall", long="id,a,v", target="lens", model="m.json")
    predicted = sorted(model.predict("tall", long="id,a,v"))
    assert (
        sum(row.predicted == truth[-1] for row, truth in zip(predicted, LENSES, strict=True)) == 23
    )
