"""The figures of an evaluation. docs/evaluating.md defines each."""

import math
from dataclasses import dataclass, field
from typing import Any

from nbsql.evaluate.histograms import Histogram
from nbsql.model.parameters import Parameters

UNDETERMINED = "(undetermined)"
LEAST_PROBABILITY = 1e-15  # that log loss takes
Z_95 = 1.959964


@dataclass(frozen=True)
class Run:
    """One holdout or fold."""

    rows: float
    correct: float
    baseline_correct: float
    log_loss: float
    roc_auc: float | None


@dataclass(frozen=True)
class ClassFigures:
    rows: float
    precision: float
    recall: float
    f1: float
    roc_auc: float | None


@dataclass(frozen=True)
class CalibrationRow:
    """The rows whose probability is `low` or more, and under `high` unless that is 1."""

    low: float
    high: float
    rows: float
    predicted: float  # their mean probability
    observed: float  # how often it came true


@dataclass(frozen=True)
class LiftRow:
    top: float  # the share that was aimed at
    share: float  # that the cutoff flags: rows that tie cannot be parted
    cutoff: float | None  # None if it takes rows whose probability is 0
    precision: float
    recall: float
    lift: float


@dataclass
class Figures:
    """Classes go by their text here. An undetermined row counts as wrong in `accuracy`."""

    rows: float
    accuracy: float
    accuracy_interval: tuple[float, float]  # 95%
    accuracy_spread: float | None  # the standard deviation across runs
    baseline_accuracy: float
    balanced_accuracy: float
    top_accuracy: float | None
    cost: float | None  # for each row
    baseline_cost: float | None
    log_loss: float
    baseline_log_loss: float
    calibration_error: float
    roc_auc: float | None
    decided: float
    decided_accuracy: float | None
    confusion: dict[str, dict[str, float]]
    classes: dict[str, ClassFigures]
    calibration: list[CalibrationRow]
    lift: list[LiftRow]
    runs: list[Run]
    warnings: list[str]
    positive: str  # the class that --cutoff is about, or else the rarest
    threshold: float | None
    cutoff: float | None
    top: int | None

    # These serve the verdict and the report, and are not printed as figures.
    histograms: dict[str, Histogram] = field(repr=False)  # by class
    model: Parameters = field(repr=False)  # of the first run
    calibrated: str | None = field(
        repr=False
    )  # the class of `calibration`, or each row's likeliest
    cheapest_guesses: list[str] = field(repr=False)  # of `baseline_cost`, which may differ by run
    evidence: float = field(repr=False)  # how many independent rows the predictions are worth
    judged_on: str | None = field(repr=False)  # the rows' name, if the model was fitted before

    def base_rate(self, label: str) -> float:
        """Among the tested rows."""
        return self.classes[label].rows / self.rows

    def predicted_as(self, label: str) -> float:
        return sum(counts[label] for counts in self.confusion.values())


def whole(number: float) -> Any:
    """Counts are integers unless rows have fractional weights."""
    return int(number) if float(number).is_integer() else number


def wilson(share: float, rows: float, z: float = Z_95) -> tuple[float, float]:
    pull = z**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, centre - margin), min(1.0, centre + margin)
