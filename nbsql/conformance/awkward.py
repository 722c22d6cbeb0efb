"""Scores awkward text, NULLs, ties and rare values, with a model whose answers are plain."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from nbsql.conformance.rows import TARGET, by_case, constant_source, spec_of
from nbsql.conformance.scoring import (
    CLASS_ROWS,
    Scored,
    Tallies,
    model_of,
    scored_by_joins,
    scored_from_counts,
    scored_inline,
    unless_it_keeps_models,
)
from nbsql.data.columns import Kind
from nbsql.model.parameters import Parameters
from nbsql.options import ModelOptions
from nbsql.query.dialect import Dialect
from nbsql.query.source import Source
from nbsql.sessions.conformance import Answers, Check
from nbsql.sessions.session import Session

Way = Callable[[Session, Source, Parameters], list[Scored]]

# Some collation takes neighbours here for equal, sorts them otherwise, or cannot hold them.
TEXTS = ["a", "A", "á", " a", "ss", "ß", "1", "01", "🙂", "🙃", "～", "日本"]
TEXTS += ["it's", "c:\\temp", "50%", "two\nlines", "NULL"]

# By code point the greater is "a", which so wins a tie. A dictionary has them the other way.
LESSER, GREATER = "B", "a"
KINDS: dict[str, Kind] = {"word": "text", "rare": "text", "one": "text", "other": "text"}


class Example(NamedTuple):
    name: str
    cells: dict[str, str]  # the others are NULL
    predicted: str
    probability: float


def texts_on(dialect: Dialect) -> list[str]:
    return [*TEXTS, ""] if dialect.has_empty_text else TEXTS


def tallies(texts: list[str]) -> Tallies:
    """The classes are equally large, and each feature has as many cells in one as in the other."""
    return {
        CLASS_ROWS: {LESSER: 300_000, GREATER: 300_000},
        **{("word", text): {LESSER: 100 + n, GREATER: 1} for n, text in enumerate(texts)},
        ("word", "the rest"): {GREATER: sum(99 + n for n in range(len(texts)))},
        ("rare", "x"): {LESSER: 3},
        ("rare", "the rest"): {LESSER: 299_997, GREATER: 300_000},
        ("one", "x"): {LESSER: 1, GREATER: 2},
        ("one", "the rest"): {LESSER: 9, GREATER: 8},
        ("other", "x"): {LESSER: 6, GREATER: 3},
        ("other", "the rest"): {LESSER: 4, GREATER: 7},
    }


def examples(texts: list[str]) -> list[Example]:
    return [
        *(
            Example(f"the text {text!r}", {"word": text}, LESSER, (100 + n) / (101 + n))
            for n, text in enumerate(texts)
        ),
        Example("'a' with trailing spaces", {"word": "a  "}, LESSER, 100 / 101),
        Example("a value that training never saw", {"word": "Á"}, GREATER, 1 / 2),
        Example("a row of NULLs", {}, GREATER, 1 / 2),
        Example("a NULL beside a value", {"other": "x"}, LESSER, 6 / 9),
        Example("a tie of 1 * 6 with 2 * 3", {"one": "x", "other": "x"}, GREATER, 1 / 2),
        # The floor is capped at one sighting.
        Example("3 in 300,000 against none", {"rare": "x"}, LESSER, 3 / 4),
    ]


def scoring(dialect: Dialect) -> list[Check]:
    expected = {
        each.name: (each.predicted, each.probability) for each in examples(texts_on(dialect))
    }
    skipped = unless_it_keeps_models(dialect)

    def check(how: str, way: Way, skipped: str | None = None) -> Check:
        return Check(f"text, NULLs and ties, {how}", expected, partial(score, way), skipped)

    return [
        check("scored live", scored_inline),
        check("as a view scores", scored_by_joins, skipped),
        check("as a blind script scores", scored_from_counts, skipped),
    ]


def score(way: Way, session: Session) -> Answers:
    texts = texts_on(session.dialect)
    by_id = dict(enumerate(examples(texts), 1))
    rows = [[each.cells.get(name) for name in KINDS] for each in by_id.values()]
    source = constant_source(session.dialect, KINDS, rows)
    model = model_of(spec_of(source, ModelOptions(TARGET)), tallies(texts), edges={})
    return by_case(
        (
            by_id[row.id].name if row.id in by_id else f"the id {row.id!r}",
            (row.predicted, row.probability),
        )
        for row in way(session, source, model)
    )
