"""The figures that the two articles print, as exact fractions."""

import csv
import math
from collections import Counter, defaultdict
from pathlib import Path

from nbsql.conformance.rows import TARGET, by_case, cell_name, constant_source, spec_of
from nbsql.conformance.scoring import (
    CLASS_ROWS,
    Scored,
    Tallies,
    keeps_models,
    model_of,
    scored_from_counts,
    scored_inline,
    unless_it_keeps_models,
)
from nbsql.data.columns import Kind
from nbsql.options import ModelOptions
from nbsql.pipeline.attr_class import attr_class
from nbsql.pipeline.bins import Cutting
from nbsql.query.dialect import Constant, Dialect
from nbsql.query.relation import Relation
from nbsql.query.source import Source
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


def lens_records() -> list[dict[str, str]]:
    with LENSES.open() as file:
        return list(csv.DictReader(file))


def lens_source(dialect: Dialect) -> Source:
    """The 24 rows, and then subject 99 with no class and with spaces that T-SQL would ignore."""
    names = [*SUBJECT, "lens"]
    rows: list[list[Constant]] = [[each[name] for name in names] for each in lens_records()]
    rows.append([*(f"{value} " for value in SUBJECT.values()), None])
    kinds: dict[str, Kind] = dict.fromkeys([*SUBJECT, TARGET], "text")
    return constant_source(dialect, kinds, rows)


def lens_tallies() -> Tallies:
    tallies: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for each in lens_records():
        for cell in [CLASS_ROWS, *((name, each[name]) for name in SUBJECT)]:
            tallies[cell][each["lens"]] += 1
    return tallies


def lens_counts(dialect: Dialect) -> Check:
    """By the article's own query, which scripts use."""

    def ask(session: Session) -> Answers:
        source = lens_source(dialect)
        query = attr_class(Relation.of(source), spec_of(source, ModelOptions(TARGET)), bins=None)
        found = session.rows(query.statement("Check"))
        return by_case((cell_name(*cell), freq) for *cell, freq in found)

    expected = {
        cell_name(*cell, label): freq
        for cell, by_class in lens_tallies().items()
        for label, freq in by_class.items()
    }
    return Check("the SQL article's counts", expected, ask, unless_it_keeps_models(dialect))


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
    source = lens_source(session.dialect)
    model = model_of(spec_of(source, ModelOptions(TARGET)), lens_tallies(), edges={})
    way = scored_from_counts if keeps_models(session.dialect) else scored_inline
    results = way(session, source, model)

    labels = {number: each["lens"] for number, each in enumerate(lens_records(), 1)}
    right = [row for row in results if row.id in labels and row.predicted == labels[row.id]]
    found: dict[str, object] = {
        "rows scored": len(results),
        "training rows predicted right": len(right),
    }
    for row in results:
        if row.id not in labels:
            found["subject 99"] = row.predicted
            found["its products for hard, none and soft"] = products(row)
    return found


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
