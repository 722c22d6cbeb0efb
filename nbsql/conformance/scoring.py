"""Scores a check's rows by the query of predict, in each of the ways that it finds weights."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from nbsql.model.parameters import Counts, Edges, Parameters
from nbsql.model.spec import NOTHING, PRIOR, Spec
from nbsql.options import DecisionOptions, ScoreColumns
from nbsql.pipeline.priors import priors
from nbsql.pipeline.scorer import Scorer
from nbsql.pipeline.shape import COUNT_COLUMNS, Shape
from nbsql.pipeline.weights import Counted, weights
from nbsql.predict.fitted import Fitted
from nbsql.predict.predictions import predictions
from nbsql.query.dialect import Dialect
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
    """Or else the engine is only read, and never has to work weights out."""
    return isinstance(dialect, WritingDialect)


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


def weighed(dialect: Dialect, model: Parameters) -> Query:
    """The stages that fill a model's tables from its counts. They stand in for those tables."""
    spec, counted = model.spec, Counted()
    counts = model.counts.rows(with_given=False, with_moments=False)
    query = Query(dialect).with_constants("AttrClass", Shape.of(spec).only(COUNT_COLUMNS), counts)
    return weights(priors(query, spec, counted.counts), spec, counted)


def scored(
    session: Session, source: Source, scorer: Scorer, classes: list[str], before: Query
) -> list[Scored]:
    """`before` has the stages that hold the model, if the scorer does not."""
    extras = ScoreColumns(scores=True)
    output = predictions(source, scorer, DecisionOptions(), extras, 1, classes, ordered=False)
    query = replace(output.query, stages=(*before.stages, *output.query.stages))
    rows = session.rows(query.statement("Check", output.select))
    return [Scored(id, predicted, share, scores) for id, predicted, share, *scores in rows]
