"""The figures that the two articles print, as exact fractions."""

import csv
import math
from collections import Counter, defaultdict
from pathlib import Path

from nbsql.conformance.rows import TARGET, by_case, constant_source, spec_of
from nbsql.conformance.scoring import (
    CLASS_ROWS,
    Scored,
    Tallies,
    keeps_models,
    model_of,
    scored,
    scored_inline,
)
from nbsql.data.columns import Kind
from nbsql.evaluate.queries import with_model
from nbsql.options import ModelOptions
from nbsql.pipeline.bins import Cutting
from nbsql.pipeline.scorer import Scorer
from nbsql.query.dialect import Constant
from nbsql.query.relation import Relation
from nbsql.sessions.conformance import Answers, Check
from nbsql.sessions.session import Session
from nbsql.train.edges import cut

LENSES = Path(__file__).parent.parent / "lenses.csv"
SUBJECT = {
    "age": "presbyopic",
    "prescription": "hypermetrope",
    "astigmatic": "no",
    "tears": "normal",
}
LENS_CLASSES = ["hard", "none", "soft"]

PEOPLE: Tallies = {
    CLASS_ROWS: {"male": 24, "female": 16},
    ("occupation", "education"): {"male": 2, "female": 4},
    ("occupation", "other"): {"male": 22, "female": 12},
    ("dominance", "right"): {"male": 17, "female": 14},
    ("dominance", "left"): {"male": 7, "female": 2},
    ("height", "3"): {"male": 4, "female": 2},
    # The article gives no counts for the lower bins.
    ("height", "2"): {"male": 19, "female": 8},
    ("height", "1"): {"male": 1, "female": 6},
}


def products(row: Scored) -> tuple[float | None, ...]:
    """The articles multiply probabilities, where nbsql adds their logarithms."""
    return tuple(None if score is None else math.exp(min(score, 700)) for score in row.scores)


def lenses() -> Check:
    hard = 4 / 24 * 1 / 4 * 1 / 4 * 0.001 * 4 / 4  # 0.0000104
    none = 15 / 24 * 6 / 15 * 8 / 15 * 7 / 15 * 3 / 15  # 0.012444
    expected = {
        "subject 99": "soft",
        "its products for hard, none and soft": (hard, none, 0.025),
        "rows scored": 25,
        "training rows predicted right": 23,
    }
    return Check("the SQL article's lenses", expected, score_lenses)


def score_lenses(session: Session) -> Answers:
    """Counted, weighed and scored in one statement, where the engine may have to do all that."""
    with LENSES.open() as file:
        records = list(csv.DictReader(file))
    rows: list[list[Constant]] = [[each[name] for name in (*SUBJECT, "lens")] for each in records]
    rows.append([*(f"{value} " for value in SUBJECT.values()), None])  # T-SQL ignores the space
    kinds: dict[str, Kind] = dict.fromkeys([*SUBJECT, TARGET], "text")
    source, options = constant_source(session.dialect, kinds, rows), ModelOptions(TARGET)
    spec = spec_of(source, options)
    if keeps_models(session.dialect):
        model = with_model(Relation.of(source), spec, options)
        results = scored(session, source, Scorer(spec=spec), LENS_CLASSES, before=model)
    else:
        results = scored_inline(session, source, model_of(spec, tallied(records), edges={}))

    labels = {number: each["lens"] for number, each in enumerate(records, 1)}
    right = [row for row in results if row.id in labels and row.predicted == labels[row.id]]
    found: dict[str, object] = {
        "rows scored": len(results),
        "training rows predicted right": len(right),
    }
    for row in results:
        if row.id == len(rows):
            found["subject 99"] = row.predicted
            found["its products for hard, none and soft"] = products(row)
    return found


def tallied(records: list[dict[str, str]]) -> Tallies:
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for each in records:
        for cell in [CLASS_ROWS, *((name, each[name]) for name in SUBJECT)]:
            tallies[cell][each["lens"]] += 1
    return tallies


def mccaffrey() -> Check:
    female = 5 / 19 * 15 / 19 * 16 / 40
    male = 3 / 27 * 18 / 27 * 24 / 40
    expected = {
        # Each lies a millionth of a bin higher, so that rounding cannot move a value across.
        "edges of 3 bins from 57 to 78": (64.000007, 71.000007),
        "products for a height of 72": (female * 3 / 19, male * 5 / 27),  # 0.013121 and 0.008230
        "products for a height of 71, on an edge": (female * 9 / 19, male * 20 / 27),
    }
    return Check("McCaffrey's example", expected, score_people)


def score_people(session: Session) -> Answers:
    kinds: dict[str, Kind] = {
        "occupation": "text",
        "dominance": "text",
        "height": "number",
        TARGET: "text",
    }
    rows = [("education", "right", height, "male") for height in (72.0, 71.0, 57.0, 78.0)]
    source = constant_source(session.dialect, kinds, rows)
    options = ModelOptions(TARGET, smoothing="mccaffrey", binning="width", bins=3)
    spec = spec_of(source, options)

    (edges,) = cut(session, Relation.of(source), Cutting.of(spec, options))
    results = scored_inline(session, source, model_of(spec, PEOPLE, {"height": (64.0, 71.0)}))
    names = {1: "products for a height of 72", 2: "products for a height of 71, on an edge"}
    found = by_case((names[row.id], products(row)) for row in results if row.id in names)
    return {"edges of 3 bins from 57 to 78": edges["height"], **found}
