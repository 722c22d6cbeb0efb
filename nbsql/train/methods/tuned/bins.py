"""Cuts each number into fine bins, and adds the parts of each date."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbsql.model.choosing import calendar_features
from nbsql.model.parameters import Edges
from nbsql.model.spec import Feature, Spec
from nbsql.pipeline.bins import given_edges, with_numbers
from nbsql.pipeline.shape import Shape
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql
from nbsql.train.methods.tuned.draw import Draw
from nbsql.train.training import Training

Array = NDArray[np.float64]

MOST_BINS = 64
LEAST_BINS = 16
BINS_BY_ROOT = 3  # times the root of the rows, as few rows cannot place many edges
# A column that many rows fill with few values, such as prices, gets a bin for each.
FEW_NUMBERS = 128
ROWS_FOR_FEW_NUMBERS = 5000
BUCKETS = 256
DAY = 86400
# A part of a date that has not come round again could only stand in for the trend.
LEAST_PERIOD = {"month": 360 * DAY, "weekday": 13 * DAY, "hour": 2 * DAY}


class Buckets(NamedTuple):
    """A number's histogram, in rising order."""

    lowest: Array
    highest: Array
    rows: Array


class Period(NamedTuple):
    earliest: float
    latest: float


class Bins(NamedTuple):
    spec: Spec
    edges: Edges
    buckets: dict[str, Buckets]  # of the numbers that are not always missing


def find_bins(training: Training, rows: Relation, draw: Draw) -> Bins:
    spec = training.spec
    names = spec.treated("bins")
    buckets = histograms(training, draw.of(training, rows), names) if names else {}
    edges: Edges = {name: fine_edges(buckets[name]) if name in buckets else () for name in names}

    given = given_edges(spec, training.options)
    dates = [name for name in names if spec.by_name[name].family == "date" and name not in given]
    periods = periods_of(training, rows, dates) if dates else {}
    for name, period in periods.items():
        # No training row falls in the outer bins, so a date beyond the period adds nothing.
        edges[name] = (period.earliest - 1, *edges[name], period.latest + 1)
    return Bins(with_calendar(spec, periods, rows), edges | given, buckets)


def histograms(training: Training, rows: Relation, names: Sequence[str]) -> dict[str, Buckets]:
    rows = with_numbers(rows, training.spec, names).add(
        "Spread",
        "pipeline/bins/spread",
        shape=Shape.of(training.spec),
        count=rows.row_count,
        is_wanted=Sql("x IS NOT NULL"),
    )
    query = rows.statement("Bins", rows.render("methods/tuned/buckets", buckets=BUCKETS))
    found = defaultdict(list)
    for name, *bucket in training.session.rows(query):
        found[name].append(bucket)
    return {name: Buckets(*np.array(sorted(own), dtype=float).T) for name, own in found.items()}


def periods_of(training: Training, rows: Relation, names: Sequence[str]) -> dict[str, Period]:
    rows = with_numbers(rows, training.spec, names)
    found = training.session.rows(rows.statement("Bins", rows.render("methods/tuned/periods")))
    return {name: Period(float(first), float(last)) for name, first, last in found}


def with_calendar(spec: Spec, periods: dict[str, Period], rows: Relation) -> Spec:
    features: list[Feature] = []
    taken = {column.name for column in rows.source.columns} | spec.by_name.keys()
    for feature in spec.features:
        features.append(feature)
        if period := periods.get(feature.name):
            parts = calendar_features(feature, taken)
            length = period.latest - period.earliest
            features += [part for part in parts if length >= LEAST_PERIOD[part.treatment]]
    return replace(spec, features=tuple(features))


def fine_edges(buckets: Buckets) -> tuple[float, ...]:
    """Just past halfway, as in pipeline/bins/edges_between.sql."""
    bins = round(BINS_BY_ROOT * math.sqrt(buckets.rows.sum()))
    most = MOST_BINS
    if len(buckets.rows) <= FEW_NUMBERS and buckets.rows.sum() >= ROWS_FOR_FEW_NUMBERS:
        most = FEW_NUMBERS
    cuts = even_cuts(buckets.rows, max(LEAST_BINS, min(bins, most)))
    below, above = buckets.highest[cuts], buckets.lowest[cuts + 1]
    edges = below * 0.49999 + above * 0.50001
    # Two neighbouring doubles have nothing between them.
    return tuple(np.where((below <= edges) & (edges < above), edges, below).tolist())


def even_cuts(rows: Array, bins: int) -> NDArray[np.intp]:
    """The places to cut after, to merge neighbours into so many bins of about equal rows."""
    if len(rows) <= bins:
        return np.arange(len(rows) - 1)
    capped = rows
    for _ in range(8):  # a very common value takes one bin, and leaves the rest to the others
        capped = np.minimum(rows, capped.sum() / bins)
    middles = (capped.cumsum() - capped / 2) / capped.sum()
    return np.flatnonzero(np.diff(np.floor(np.round(middles * bins, 9))))
