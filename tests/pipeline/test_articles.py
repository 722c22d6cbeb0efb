"""The figures that the two articles, textbooks and other implementations publish."""

import csv
import json
import math
import random

import pytest
from pytest import approx
from samples import LENS_COLUMNS, LENSES, chances, flat
from sklearn.naive_bayes import CategoricalNB

SUBJECT = {
    "age": "presbyopic",
    "prescription": "hypermetrope",
    "astigmatic": "no",
    "tears": "normal",
}


@pytest.fixture
def lenses(engine):
    # The article types 'myope ' with a space, which its T-SQL ignores.
    rows = [
        [f"{cell} " if cell == "myope" and row[0] < 12 else cell for cell in row] for row in LENSES
    ]
    engine.table("RawData", LENS_COLUMNS, rows)
    return engine.connect()


def test_subject_99_and_the_training_rows(engine, lenses):
    model = lenses.fit("RawData", target="lens", id="id")
    engine.table("subject", " ".join(SUBJECT), [SUBJECT.values()])
    (row,) = model.predict("subject", scores=True)
    joint = [math.exp(score) for score in (row.score_soft, row.score_none, row.score_hard)]
    assert joint == approx([0.025, 0.0124444, 0.0000104167], rel=1e-5)
    assert sum(row.predicted == row.lens for row in model.predict("RawData")) == 23


def test_the_articles_vertical_test_table(engine, lenses):
    model = lenses.fit("RawData", target="lens", id="id")
    cells = [(99, name.replace("age", "age "), value) for name, value in SUBJECT.items()]
    engine.table("test", {"id": "integer", "attribute": "text", "value": "text"}, cells)
    (row,) = model.predict("test", long="id,attribute,value", scores=True)
    assert (row.id, row.predicted, math.exp(row.score_soft)) == (99, "soft", approx(0.025))


def test_a_hundred_holdouts_of_six(engine, lenses):
    result = lenses.evaluate("RawData", target="lens", id="id", holdout=6, repeats=100)
    assert [run.rows for run in result.runs] == [6] * 100
    assert result.accuracy == approx(0.68, abs=0.04)
    assert result.baseline_accuracy == approx(0.62, abs=0.04)
    assert engine.tables() == ["RawData"]


@pytest.mark.parametrize(("smoothing", "male"), [("none", 0.3505), ("mccaffrey", 0.3855)])
@pytest.mark.parametrize("bins", [{"binning": "width", "bins": 3}, {"edges": "height=64,71"}])
def test_mccaffreys_example(engine, smoothing, male, bins):
    """Rows made up to have the counts that article 1 states, with heights from 57 to 78."""

    def people(sex, rows, education, right, tall):
        return [
            (
                "education" if n < education else "technology",
                "right" if n < right else "left",
                78.0 - n if n < tall else 57.0 + n % 14,
                sex,
            )
            for n in range(rows)
        ]

    columns = {"occupation": "text", "dominance": "text", "height": "number", "sex": "text"}
    engine.table("people", columns, people("male", 24, 2, 17, 4) + people("female", 16, 4, 14, 2))
    model = engine.connect().fit("people", target="sex", smoothing=smoothing, **bins)
    where = "occupation = 'education' AND height = 78 AND sex = 'male'"
    (row,) = model.predict("people", where=where, probabilities=True)
    assert (row.predicted, row.p_male) == ("female", approx(male, abs=5e-5))
    assert next(iter(model.predict("people", where=where, threshold=0.7))).predicted is None


@pytest.mark.parametrize(
    ("text_model", "china"), [("multinomial", 0.68975861), ("bernoulli", 0.19106679)]
)
def test_mannings_text_examples(embedded, text_model, china):
    """Manning, Raghavan and Schütze, Introduction to Information Retrieval, chapter 13."""
    texts = [
        "Chinese Beijing Chinese",
        "Chinese Chinese Shanghai",
        "Chinese Macao",
        "Tokyo Japan Chinese",
    ]
    embedded.table("docs", "body y", zip(texts, ["yes", "yes", "yes", "no"], strict=True))
    embedded.table("new", "body", [("Chinese Chinese Chinese Tokyo Japan",)])
    options = {"text": "body", "text_model": text_model, "smoothing": "laplace"}
    (row,) = (
        embedded.connect().fit("docs", target="y", **options).predict("new", probabilities=True)
    )
    assert row.p_yes == approx(china)


def test_laplace_equals_scikit_learn(engine):
    draw = random.Random(0)
    rows = [(n, *(draw.randrange(k) for k in (2, 5, 9)), draw.randrange(3)) for n in range(200)]
    engine.table("t", dict.fromkeys(["id", "a", "b", "c", "y"], "integer"), rows)
    options = {"categorical": "a,b,c", "smoothing": "laplace", "alpha": 0.5}
    model = engine.connect().fit("t", target="y", id="id", **options)
    features = [row[1:4] for row in rows]
    theirs = (
        CategoricalNB(alpha=0.5).fit(features, [row[4] for row in rows]).predict_proba(features)
    )
    ours = chances(model.predict("t", id="id", probabilities=True))
    assert flat(ours) == approx(flat(theirs), abs=1e-9)


def test_published_answers(engine, public_data):
    db, checked = engine.connect(), 0
    for path in sorted((public_data / "known").glob("*.json")):
        case = json.loads(path.read_text())
        settings = case["settings"]
        words = settings["model"] != "categorical"
        if settings.get("variance_ddof") == 0 or (words and engine.mysql):
            continue  # nbsql has the sample variance only, and no words on MySQL
        with path.with_suffix(".csv").open() as file:
            names, *rows = csv.reader(file)
        columns = {name: "number" if name in settings["numeric"] else "text" for name in names}
        typed = [
            [
                float(c) if columns[name] == "number" else c or None
                for name, c in zip(names, row, strict=True)
            ]
            for row in rows
        ]
        name = engine.table(f"known{checked}", columns, typed)
        model = db.fit(
            name,
            target="class",
            gaussian=settings["numeric"],
            smoothing="mccaffrey"
            if "denominator_k" in settings
            else ["none", "laplace"][settings["alpha"]],
            priors=settings["prior"].replace("empirical", "observed"),
            **({"text": "text", "text_model": settings["model"]} if words else {}),
        )
        for number, query in enumerate(case["queries"]):
            own = {name: columns[name] for name in query["row"]}
            table = engine.table(f"{name}_{number}", own, [query["row"].values()])
            (row,) = model.predict(table, probabilities=True, scores=True)
            for label, share in query.get("probabilities", {}).items():
                assert row[f"p_{label}"] == approx(share, **case["tolerance"]), path.name
            for label, share in query.get("joint", {}).items():
                joint = math.exp(row[f"score_{label}"] or -math.inf)
                assert joint == approx(share, **case["tolerance"]), path.name
            published = query.get("probabilities") or query.get("joint")
            # A tie goes to the greatest class.
            winner = query.get("class") or max(published, key=lambda c: (published[c], c))
            assert row.predicted == winner, path.name
        expected = case.get("on_training_rows", {})
        result = (
            db.evaluate(
                name,
                target="class",
                test=name,
                smoothing=model.parameters.spec.smoothing,
                gaussian=settings["numeric"],
            )
            if expected
            else None
        )
        if "correct" in expected:
            assert result.runs[0].correct == expected["correct"], path.name
        if "confusion_actual_then_predicted" in expected:
            assert result.confusion == expected["confusion_actual_then_predicted"]
        checked += 1
    assert checked >= 12
