"""The report's curves as inline SVG. No name or value from the data reaches matplotlib."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from nbsql.evaluate.histograms import Histogram
from nbsql.present import curves
from nbsql.present.curves import Points

STYLE = {
    "svg.fonttype": "none",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#eceff2",
}
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
SHARE_LIMITS = (-0.02, 1.02)


@dataclass(frozen=True)
class Series:
    """One class."""

    histogram: Histogram
    colour: str


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    curve: Callable[[Histogram], Points]
    x_label: str
    y_label: str
    guide: tuple[float, float] | None = None  # a dashed line's heights, at the left and the right
    line_style: str = "-"
    y_limits: tuple[float, float | None] = SHARE_LIMITS

    def svg(self, all_series: Sequence[Series]) -> Markup:
        import matplotlib.style
        from matplotlib.figure import Figure

        text = io.StringIO()
        with matplotlib.style.context(["default", STYLE]):
            figure = Figure(figsize=(3, 2.8))
            # Fixed margins, because a layout engine draws everything twice.
            margins = (0.19, 0.16, 0.77, 0.81)
            axes = figure.add_axes(margins, xlabel=self.x_label, ylabel=self.y_label)
            if self.guide:
                axes.plot((0, 1), self.guide, "--", color="#888888", linewidth=0.8)
            for series in all_series:
                across, heights = zip(*self.curve(series.histogram), strict=True)
                axes.plot(across, heights, self.line_style, color=series.colour, linewidth=1.4)
            axes.set(xlim=SHARE_LIMITS, ylim=self.y_limits)
            figure.savefig(text, format="svg", metadata=NO_METADATA)
        return Markup("<svg" + text.getvalue().partition("<svg")[2])


CHARTS = (
    Chart(
        title="ROC",
        caption="The nearer the top left corner, the better. Dashed: chance.",
        curve=curves.roc,
        x_label="false positive rate",
        y_label="true positive rate",
        guide=(0, 1),
    ),
    Chart(
        title="Precision and recall",
        caption="What finding more of a class costs in false alarms.",
        curve=curves.precision_recall,
        x_label="recall",
        y_label="precision",
    ),
    Chart(
        title="Lift",
        caption="How many times commoner the class is among the likeliest rows.",
        curve=curves.lift,
        x_label="share of rows, likeliest first",
        y_label="lift",
        guide=(1, 1),
        y_limits=(0, None),
    ),
    Chart(
        title="Calibration",
        caption="On the dashed line, a probability means what it says.",
        curve=curves.calibration,
        x_label="predicted probability",
        y_label="observed share",
        guide=(0, 1),
        line_style=".-",
    ),
)
