"""The figures of an evaluation, from the summaries that the database returns."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from nbsql.errors import Error, listed
from nbsql.model.parameters import Parameters
from nbsql.model.spec import PRIOR
from nbsql.options import DecisionOptions

UNDETERMINED = "(undetermined)"
Z_95 = 1.959964
FEWEST_ERRORS = 5  # where the baseline makes no more, a column may avoid them all by chance


@dataclass(frozen=True)
class Run:
    """One holdout or fold."""

    rows: float
    correct: float
    baseline_correct: float


@dataclass(frozen=True)
class Bucket:
    """Held-out rows that got nearly the same probability for one class."""

    probability: float  # their mean
    positives: float  # those that are of the class
    negatives: float

    @property
    def rows(self) -> float:
        return self.positives + self.negatives


@dataclass(frozen=True)
class ClassFigures:
    rows: float
    precision: float
    recall: float
    f1: float
    roc_auc: float | None


@dataclass
class Figures:
    """Classes go by their text here. An undetermined row counts as wrong in `accuracy`."""

    rows: float
    accuracy: float
    accuracy_interval: tuple[float, float]  # 95%
    accuracy_spread: float | None  # the standard deviation across runs
    baseline_accuracy: float
    balanced_accuracy: float
    log_loss: float
    roc_auc: float | None
    decided: float
    decided_accuracy: float | None
    confusion: dict[str, dict[str, float]]
    classes: dict[str, ClassFigures]
    runs: list[Run]
    warnings: list[str]
    positive: str  # the class that --cutoff is about, or else the rarest
    threshold: float | None
    cutoff: float | None
    histograms: dict[str, list[Bucket]] = field(repr=False)  # by class, most probable first
    model: Parameters = field(repr=False)  # of the first run


@dataclass
class RunSums:
    rows: float = 0.0
    correct: float = 0.0
    baseline_correct: float = 0.0


@dataclass
class BucketSums:
    positives: float = 0.0
    negatives: float = 0.0
    probabilities: float = 0.0


class Tally:
    """Adds up the summaries of one round after another."""

    def __init__(self, classes: list[str], decision: DecisionOptions, distinct_rows: float) -> None:
        self.classes = classes
        self.decision = decision
        self.distinct_rows = distinct_rows
        self.confusion: dict[str, Counter[str]] = {label: Counter() for label in classes}
        self.buckets: dict[str, dict[int, BucketSums]] = {
            label: defaultdict(BucketSums) for label in classes
        }
        self.runs: list[Run] = []
        self.loss = 0.0
        self.absent: set[str] = set()  # the classes that some training side lacked
        self.model: Parameters | None = None  # of the first run
        self.rows_per_group = 1.0
        self.warnings: list[str] = []

    def add(self, models: Sequence[Parameters], summary: Iterable[Sequence[Any]]) -> None:
        """Takes one model for each split. The summary numbers splits and classes from 1.

        Its part 0 is the confusion matrix, where `amount` is the log loss. Part N is the histogram
        of class N, where `actual` says if the rows are of it, `outcome` is their bucket and
        `amount` is the sum of their probabilities.
        """
        self.model = self.model or models[0]
        for model in models:
            self.absent |= set(self.classes) - set(model.class_rows)
        baseline_guesses = [commonest_class(model) for model in models]
        runs = [RunSums() for _ in models]
        for part, split, actual, outcome, freq, amount in summary:
            rows = whole(float(freq))
            if part:
                bucket = self.buckets[self.label(part)][int(outcome)]
                bucket.probabilities += float(amount)
                if actual:
                    bucket.positives += rows
                else:
                    bucket.negatives += rows
                continue
            label = self.label(actual)
            predicted = UNDETERMINED if outcome is None else self.label(outcome)
            self.confusion[label][predicted] += rows
            self.loss += float(amount)
            run = runs[int(split) - 1]
            run.rows += rows
            if outcome == actual:
                run.correct += rows
            if label == baseline_guesses[int(split) - 1]:
                run.baseline_correct += rows
        for run in runs:
            if run.rows:
                self.runs.append(
                    Run(whole(run.rows), whole(run.correct), whole(run.baseline_correct))
                )

    def label(self, class_number: Any) -> str:
        return self.classes[int(class_number) - 1]

    def evaluation(self, positive: str | None) -> Figures:
        if not self.runs or self.model is None:
            raise Error("No rows were held out. Hold out a larger share.")
        rows = sum(run.rows for run in self.runs)
        correct = sum(run.correct for run in self.runs)
        baseline = sum(run.baseline_correct for run in self.runs) / rows
        decided = rows - sum(counts[UNDETERMINED] for counts in self.confusion.values())
        histograms = {label: self.histogram(label) for label in self.classes}
        by_class = {label: self.class_figures(label, histograms[label]) for label in self.classes}
        tested = [each for each in by_class.values() if each.rows]
        areas = [each.roc_auc for each in tested if each.roc_auc is not None]
        accuracies = [run.correct / run.rows for run in self.runs]
        beats_baseline = correct / (decided or 1) > baseline
        # Scoring the same rows again adds no new evidence, and nor do the other rows of a group.
        evidence = min(rows, self.distinct_rows) / self.rows_per_group
        return Figures(
            rows=rows,
            accuracy=correct / rows,
            accuracy_interval=wilson(correct / rows, evidence),
            accuracy_spread=statistics.stdev(accuracies) if len(accuracies) > 1 else None,
            baseline_accuracy=baseline,
            balanced_accuracy=statistics.fmean(each.recall for each in tested),
            log_loss=self.loss / rows,
            roc_auc=statistics.fmean(areas) if areas else None,
            decided=decided / rows,
            decided_accuracy=correct / decided if decided else None,
            confusion=self.confusion_matrix(has_undetermined=decided < rows),
            classes=by_class,
            runs=self.runs,
            warnings=self.all_warnings(self.model, beats_baseline=beats_baseline),
            positive=positive or self.model.positive(),
            threshold=self.decision.threshold,
            cutoff=self.decision.cutoff,
            histograms=histograms,
            model=self.model,
        )

    def confusion_matrix(self, *, has_undetermined: bool) -> dict[str, dict[str, float]]:
        outcomes = [*self.classes, UNDETERMINED] if has_undetermined else self.classes
        return {
            actual: {outcome: counts[outcome] for outcome in outcomes}
            for actual, counts in self.confusion.items()
        }

    def all_warnings(self, model: Parameters, *, beats_baseline: bool) -> list[str]:
        warnings = list(self.warnings)
        if not beats_baseline:
            warnings.append(
                "The model does not beat the baseline of always guessing the commonest class."
            )
        for name in giveaways(model):
            warnings.append(
                f"{name!r} alone nearly gives the target away. Is it known at prediction time?"
            )
        if self.absent:
            warnings.append(
                f"A training side had no rows of {listed(sorted(self.absent))},"
                " so could not predict it."
            )
        untested = [label for label, counts in self.confusion.items() if not counts.total()]
        if untested:
            warnings.append(
                f"No row of {listed(untested)} was tested, so the figures say nothing of it."
                " With --folds every row is."
            )
        return warnings

    def histogram(self, label: str) -> list[Bucket]:
        histogram = []
        for number in sorted(self.buckets[label], reverse=True):
            sums = self.buckets[label][number]
            mean = sums.probabilities / (sums.positives + sums.negatives)
            histogram.append(Bucket(mean, sums.positives, sums.negatives))
        return histogram

    def class_figures(self, label: str, histogram: list[Bucket]) -> ClassFigures:
        hits = self.confusion[label][label]
        rows = self.confusion[label].total()
        claimed = sum(counts[label] for counts in self.confusion.values())
        return ClassFigures(
            rows=rows,
            precision=hits / (claimed or 1),
            recall=hits / (rows or 1),
            f1=2 * hits / ((rows + claimed) or 1),
            roc_auc=roc_auc(histogram),
        )


def commonest_class(model: Parameters) -> str:
    """The last one wins a tie."""
    return max(reversed(model.class_rows), key=lambda label: model.class_rows[label])


def roc_auc(histogram: list[Bucket]) -> float | None:
    """The share of pairs in which the positive row ranks above the negative. A tie counts half."""
    positives_above = 0.0
    ordered_pairs = 0.0
    for bucket in histogram:
        ordered_pairs += bucket.negatives * (positives_above + bucket.positives / 2)
        positives_above += bucket.positives
    pairs = positives_above * sum(bucket.negatives for bucket in histogram)
    return ordered_pairs / pairs if pairs else None


def whole(number: float) -> Any:
    """Counts are integers unless rows have fractional weights."""
    return int(number) if float(number).is_integer() else number


def wilson(share: float, rows: float) -> tuple[float, float]:
    pull = Z_95**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def giveaways(model: Parameters) -> list[str]:
    """The columns that alone would leave under a twentieth of the baseline's errors."""
    class_sizes = model.class_rows.values()
    baseline_errors = sum(class_sizes) - max(class_sizes)
    if baseline_errors <= FEWEST_ERRORS:
        return []
    names = []
    for name in model.counts.by_attribute:
        feature = model.spec.by_name.get(name)
        is_discrete = feature.is_discrete if feature else model.spec.long
        if name != PRIOR and is_discrete and errors_alone(model, name) < baseline_errors / 20:
            names.append(feature.column if feature else name)
    return list(dict.fromkeys(names))


def errors_alone(model: Parameters, name: str) -> float:
    """On the training rows, of guessing the commonest class for each value of one feature."""
    by_value = list(model.counts.of(name).values())
    missing = {
        label: rows - sum(counts.get(label, 0) for counts in by_value)
        for label, rows in model.class_rows.items()
    }
    by_value.append(missing)
    # A value that occurs once fits its class without telling anything.
    right = sum(max(counts.values()) for counts in by_value if sum(counts.values()) > 1)
    return sum(model.class_rows.values()) - right
