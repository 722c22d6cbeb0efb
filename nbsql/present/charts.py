"""The report's curves as inline SVG. No name or value from the data reaches matplotlib."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

import matplotlib.style
from markupsafe import Markup
from matplotlib.figure import Figure

from nbsql.evaluate.metrics import Bucket

Points = list[tuple[float, float]]
Lines = Sequence[tuple[list[Bucket], str]]  # histograms, each with its colour
STYLE = {
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#eceff2",
}


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    svg: Markup


def running(histogram: list[Bucket]) -> Points:
    """The positives and negatives taken so far, as the cutoff falls."""
    positives = accumulate(bucket.positives for bucket in histogram)
    return list(zip(positives, accumulate(bucket.negatives for bucket in histogram), strict=True))


def roc(histogram: list[Bucket]) -> Points:
    taken = running(histogram)
    return [(0, 0), *((misses / taken[-1][1], hits / taken[-1][0]) for hits, misses in taken)]


def precision_recall(histogram: list[Bucket]) -> Points:
    taken = running(histogram)
    points = [(hits / taken[-1][0], hits / (hits + misses)) for hits, misses in taken]
    return [(0, points[0][1]), *points]


def lift(histogram: list[Bucket]) -> Points:
    taken = running(histogram)
    positives, rows = taken[-1][0], sum(taken[-1])
    points = [(sum(each) / rows, each[0] / sum(each) * rows / positives) for each in taken]
    return [(0, points[0][1]), *points]


def calibration(histogram: list[Bucket]) -> Points:
    points = []
    for _, group in groupby(histogram, lambda bucket: min(9, int(bucket.probability * 10))):
        sizes = [(bucket, bucket.positives + bucket.negatives) for bucket in group]
        rows = sum(size for _, size in sizes)
        promised = sum(bucket.probability * size for bucket, size in sizes)
        points.append((promised / rows, sum(bucket.positives for bucket, _ in sizes) / rows))
    return points


def charts(lines: Lines) -> Iterator[Chart]:
    def draw(curve: Callable[[list[Bucket]], Points], x: str, y: str, guide: list[int]) -> Markup:
        with matplotlib.style.context(["default", STYLE]):
            # Fixed margins, because a layout engine draws everything twice.
            figure, text = Figure(figsize=(3, 2.8)), io.StringIO()
            axes = figure.add_axes((0.19, 0.16, 0.77, 0.81), xlabel=x, ylabel=y)
            axes.plot([0, 1][: len(guide)], guide, "--", color="#888888", linewidth=0.8)
            for histogram, colour in lines:
                style = ".-" if curve is calibration else "-"
                axes.plot(*zip(*curve(histogram), strict=True), style, color=colour, linewidth=1.4)
            axes.set(xlim=(-0.02, 1.02), ylim=(0, None) if curve is lift else (-0.02, 1.02))
            unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
            figure.savefig(text, format="svg", metadata=unsigned)
        return Markup("<svg" + text.getvalue().partition("<svg")[2])

    yield Chart(
        "ROC",
        "The nearer the top left corner, the better. Dashed: chance.",
        draw(roc, "false positive rate", "true positive rate", [0, 1]),
    )
    yield Chart(
        "Precision and recall",
        "What finding more of a class costs in false alarms.",
        draw(precision_recall, "recall", "precision", []),
    )
    yield Chart(
        "Lift",
        "How many times commoner the class is among the likeliest rows.",
        draw(lift, "share of rows, likeliest first", "lift", [1, 1]),
    )
    yield Chart(
        "Calibration",
        "On the dashed line, a probability means what it says.",
        draw(calibration, "predicted probability", "observed share", [0, 1]),
    )
