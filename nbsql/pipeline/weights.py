"""Weights: from counts to the logarithms that a score adds up. All of the model's mathematics."""

import math
from dataclasses import dataclass

from nbsql.model.parameters import RULED_OUT
from nbsql.model.spec import NOTHING, PRIOR, Spec
from nbsql.pipeline.shape import Shape
from nbsql.query.constants import constants
from nbsql.query.expressions import aliased
from nbsql.query.sql import Sql, join, sql
from nbsql.query.stages import Query


@dataclass(frozen=True)
class Counted:
    """The relations that weights come from."""

    counts: Sql = Sql("AttrClass")
    priors: Sql = Sql("Priors")
    by_split: bool = False


def weights[AnyQuery: Query](query: AnyQuery, spec: Spec, counted: Counted) -> AnyQuery:
    shape = Shape.of(spec, counted.by_split)
    query = query.add(
        "Grid", "pipeline/weights/grid", shape=shape, counts=counted.counts, priors=counted.priors
    )
    query = smoothed(query, spec, shape)
    if shape.moments:
        query = gaussians(query, spec, shape)
    if shape.pairs:
        query = paired(query, spec, shape)

    dialect = query.dialect
    prior_keys = {Sql("attribute"): dialect.exact_constant(dialect.literal(PRIOR))}
    prior_keys |= dict.fromkeys(shape.present("val", "given"), dialect.literal(NOTHING))
    return query.add(
        "Weights",
        "pipeline/weights",
        shape=shape,
        priors=counted.priors,
        prior_keys=join(shape.present("split") + aliased(prior_keys)),
        no_curve=shape.null_moments(dialect, "mean", "curve"),
        bernoulli=spec.treated("bernoulli"),
        allows_zero="none" in (spec.smoothing, spec.word_smoothing),
        ruled_out=RULED_OUT,
        two_pi=math.tau,
    )


def smoothed[AnyQuery: Query](query: AnyQuery, spec: Spec, shape: Shape) -> AnyQuery:
    multinomial = spec.treated("multinomial")
    query = query.add(
        "Totals",
        "pipeline/weights/totals",
        shape=shape,
        counts_values=spec.smoothing == "laplace" or bool(multinomial),
        gaussians=spec.treated("gaussian"),
    )
    return query.add(
        "Smoothed",
        "pipeline/weights/smoothed",
        shape=shape,
        floors=spec.smoothing == "floor",
        probability=probability(query, spec, shape, spec.smoothing, spec.alpha),
        word_probability=probability(query, spec, shape, spec.word_smoothing, spec.word_alpha),
        word_alpha=spec.word_alpha,
        multinomial=multinomial,
        bernoulli=spec.treated("bernoulli"),
        pairs=[pair.name for pair in spec.pairs],
    )


def probability(query: Query, spec: Spec, shape: Shape, rule: str, alpha: float) -> Sql:
    dialect = query.dialect
    one_sighting = Sql("1 / class_rows")
    least_seen = sql(
        "MIN(CASE WHEN seen > 0 THEN n / class_rows END) OVER (PARTITION BY {})", shape.keys
    )
    return query.render(
        "pipeline/weights/smoothing",
        rule=rule,
        floor=spec.floor,
        capped_floor=dialect.least([dialect.literal(spec.floor), one_sighting, least_seen]),
        alpha=alpha,
        features=None if spec.long else len(spec.features),
    )


def gaussians[AnyQuery: Query](query: AnyQuery, spec: Spec, shape: Shape) -> AnyQuery:
    names = spec.treated("gaussian")
    query = query.add("Moments", "pipeline/weights/moments", shape=shape, gaussians=names)
    variance = query.dialect.greatest([Sql("COALESCE(in_class, overall)"), Sql("overall * 1e-9")])
    return query.add("Gaussians", "pipeline/weights/gaussians", floored_variance=variance)


def paired[AnyQuery: Query](query: AnyQuery, spec: Spec, shape: Shape) -> AnyQuery:
    rows = [(pair.name, pair.feature) for pair in spec.pairs]
    features = constants(query.dialect, {"attribute": "text", "feature": "text"}, rows)
    return query.add("Paired", "pipeline/weights/paired", shape=shape, pair_features=features)
