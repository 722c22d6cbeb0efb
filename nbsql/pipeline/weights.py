"""Runs the Weights stage on counts that are held in Python, on an engine in this process."""

from collections.abc import Sequence
from contextlib import closing

from nbsql.model.parameters import RULED_OUT, Parameters, Weights
from nbsql.model.spec import NOTHING, PRIOR
from nbsql.pipeline import fit
from nbsql.query.inputs import Shape
from nbsql.query.source import Source
from nbsql.query.sql import Sql
from nbsql.sources.connect import embedded

FEW_COUNTS = 5000  # up to here SQLite is done before DuckDB has started


def weigh(splits: Sequence[Parameters], classes: Sequence[str] = ()) -> list[Weights]:
    """The weights of models that share a spec. A class that one lacks is ruled out in it."""
    spec, classes = splits[0].spec, list(classes or splits[0].classes)
    shape = Shape(split=True, pairs=True, moments=True)
    own = Shape.of(spec, split=True)
    counts = [
        (split, *row)
        for split, parameters in enumerate(splits)
        for row in parameters.counts.rows(own.pairs, own.moments)
    ]
    with closing(embedded("sqlite" if len(counts) < FEW_COUNTS else "duckdb", None)) as session:
        source = Source(session.dialect)
        source = source.with_constants("AttrClass", own.only(fit.COUNT_TYPES), counts)
        source = fit.classes_stage(source, spec, Sql("AttrClass"), split=True)
        source = fit.weights_stage(source, spec, Sql("AttrClass"), Sql("Classes"), split=True)
        names = own.only(fit.WEIGHT_TYPES)
        wanted = [name if name in names else "NULL" for name in shape.only(fit.WEIGHT_TYPES)]
        rows = session.rows(source.query("Weights", source.select(wanted, "Weights")))

    result = [Weights(parameters, classes) for parameters in splits]
    ranks = {label: rank for rank, label in enumerate(classes)}
    for split, attribute, value, given, label, _, weight, mean, curve in rows:
        by_value = result[split].cells.setdefault(attribute, {})
        key = (value, NOTHING if given is None else given)
        if key not in by_value:
            by_value[key] = [RULED_OUT if attribute == PRIOR else 0.0] * len(classes)
        by_value[key][ranks[label]] = weight
        if curve is not None:
            gaussians = result[split].gaussians.setdefault(attribute, [(0.0, 0.0)] * len(classes))
            gaussians[ranks[label]] = (mean, curve)
    return result
