"""The points of an evaluation's curves, from one class's histogram, most probable first."""

from nbsql.evaluate.calibration import calibration_table
from nbsql.evaluate.histograms import Histogram, as_cutoff_falls

Points = list[tuple[float, float]]


def roc(histogram: Histogram) -> Points:
    steps = as_cutoff_falls(histogram)
    total = steps[-1]
    points = [
        (step.negatives / total.negatives, step.positives / total.positives) for step in steps
    ]
    return [(0, 0), *points]


def precision_recall(histogram: Histogram) -> Points:
    steps = as_cutoff_falls(histogram)
    total = steps[-1]
    return from_left_edge([(step.positives / total.positives, step.precision) for step in steps])


def lift(histogram: Histogram) -> Points:
    steps = as_cutoff_falls(histogram)
    total = steps[-1]
    points = [
        (step.rows / total.rows, step.precision * total.rows / total.positives) for step in steps
    ]
    return from_left_edge(points)


def from_left_edge(points: Points) -> Points:
    _, first_height = points[0]
    return [(0, first_height), *points]


def calibration(histogram: Histogram) -> Points:
    return [(row.predicted, row.observed) for row in calibration_table(histogram)]
