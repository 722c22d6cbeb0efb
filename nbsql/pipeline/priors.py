"""Priors: P(class), from the rows of each class, which are counted with AttrClass."""

from nbsql.model.spec import Spec
from nbsql.pipeline.shape import Shape
from nbsql.query.dialect import fail
from nbsql.query.sql import Sql, sql
from nbsql.query.stages import Query


def priors[AnyQuery: Query](
    query: AnyQuery, spec: Spec, counts: Sql, by_split: bool = False
) -> AnyQuery:
    order = Sql("class")
    if spec.target_kind in ("integer", "number"):
        order = sql("{}, class", query.dialect.to_double(order))
    return query.add(
        "Priors",
        "pipeline/priors",
        shape=Shape.of(spec, by_split),
        counts=counts,
        order=order,
        given=spec.priors,
        uniform=spec.uniform,
        refuse_unnamed=fail(query.dialect, "--priors does not name every class.", Sql("freq")),
    )
