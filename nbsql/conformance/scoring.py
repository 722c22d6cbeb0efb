"""Scores a check's rows by the query of predict, in each of the ways that it finds weights."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from nbsql.model.parameters import Counts, Edges, Parameters
from nbsql.model.spec import NOTHING, PRIOR, Spec
from nbsql.options import DecisionOptions, ScoreColumns
from nbsql.pipeline.fit import with_inline_model
from nbsql.pipeline.priors import priors
from nbsql.pipeline.scorer import Scorer
from nbsql.pipeline.shape import COUNT_COLUMNS, Shape
from nbsql.pipeline.weights import Counted, weights
from nbsql.predict.fitted import Fitted
from nbsql.predict.predictions import predictions
from nbsql.query.constants import Columns
from nbsql.query.dialect import Dialect
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.stages import Query
from nbsql.query.writing import WritingDialect
from nbsql.sessions.session import Session

Tallies = Mapping[tuple[str, str], Mapping[str, int]]  # by attribute and value, then by class

CLASS_ROWS = (PRIOR, NOTHING)


class Scored(NamedTuple):
    id: int
    predicted: str | None
    probability: float | None
    scores: list[float | None]  # by class


def keeps_models(dialect: Dialect) -> bool:
    """Or else the engine is only read: it gets no scripts or views, and works out no weights."""
    return isinstance(dialect, WritingDialect)


def unless_it_keeps_models(dialect: Dialect) -> str | None:
    """The reason to skip a check of scripts or views."""
    return None if keeps_models(dialect) else "nbsql keeps no model in this engine's tables."


def model_of(spec: Spec, tallies: Tallies, edges: Edges) -> Parameters:
    counts = Counts()
    for (attribute, value), by_class in tallies.items():
        for label, freq in by_class.items():
            counts.record((attribute, value, NOTHING, label), freq, None, None)
    return Parameters(spec, edges, counts)


def scored_inline(session: Session, source: Source, model: Parameters) -> list[Scored]:
    """As a live run does, with the weights written into the statement."""
    scorer = Fitted(model).scorer(source, followed=None)
    return scored(session, source, scorer, model.classes, before=Query(source.dialect))


def scored_by_joins(session: Session, source: Source, model: Parameters) -> list[Scored]:
    """As a view does. Stages of constants stand in for the model's tables."""
    tables = with_inline_model(Relation.of(source), Fitted(model).scorer(source, followed=None))
    scorer = Scorer(spec=model.spec, classes=model.classes)
    return scored(session, source, scorer, model.classes, before=tables)


def scored_from_counts(session: Session, source: Source, model: Parameters) -> list[Scored]:
    """As blind scripts do: the engine ranks classes, weighs, and scores as the article does."""
    spec, counted = model.spec, Counted()
    # Integers, as COUNT gives them, so that a division which rounds will show.
    columns: Columns = {**Shape.of(spec).only(COUNT_COLUMNS), "freq": "integer"}
    counts = [
        (attribute, value, label, int(freq))
        for (attribute, value, _, label), freq in model.counts.freq.items()
    ]
    tables = Query(source.dialect).with_constants("AttrClass", columns, counts)
    tables = weights(priors(tables, spec, counted.counts), spec, counted)
    return scored(session, source, Scorer(spec=spec), model.classes, before=tables)


def scored(
    session: Session, source: Source, scorer: Scorer, classes: list[str], before: Query
) -> list[Scored]:
    """`before` has the stages that hold the model, if the scorer does not."""
    extras = ScoreColumns(scores=True)
    output = predictions(source, scorer, DecisionOptions(), extras, 1, classes, ordered=False)
    query = replace(output.query, stages=(*before.stages, *output.query.stages))
    rows = session.rows(query.statement("Check", output.select))
    return [Scored(id, predicted, share, scores) for id, predicted, share, *scores in rows]
