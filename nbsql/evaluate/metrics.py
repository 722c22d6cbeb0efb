"""The figures of an evaluation, from the summaries that the database returns."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from nbsql.errors import Error, listed
from nbsql.model.parameters import Parameters
from nbsql.model.spec import PRIOR
from nbsql.options import DecisionOptions
from nbsql.present.blocks import Block, Result
from nbsql.query.sql import Statement

UNDETERMINED = "(undetermined)"
Z_95 = 1.959964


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


@dataclass(frozen=True)
class ClassFigures:
    rows: float
    precision: float
    recall: float
    f1: float
    roc_auc: float | None


@dataclass
class Evaluation(Result):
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
    statements: list[Statement] = field(repr=False, default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        unlisted = ("histograms", "model", "statements")
        facts = {name: value for name, value in vars(self).items() if name not in unlisted}
        facts["classes"] = {label: asdict(figures) for label, figures in self.classes.items()}
        return facts | {"runs": [asdict(run) for run in self.runs]}

    def as_rows(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        facts = self.as_dict()
        facts["accuracy_low"], facts["accuracy_high"] = self.accuracy_interval
        rows: list[tuple[Any, ...]] = [
            (name, None, None, value)
            for name, value in facts.items()
            if isinstance(value, int | float)
        ]
        for label, figures in facts["classes"].items():
            rows += [(name, label, None, value) for name, value in figures.items()]
        for label, counts in self.confusion.items():
            rows += [("confusion", label, predicted, n) for predicted, n in counts.items()]
        return ["metric", "class", "predicted", "value"], iter(rows)

    def blocks(self) -> list[Block]:
        from nbsql.present import verdict

        return verdict.blocks(self)


class Tally:
    """Adds up the summaries of one round after another."""

    def __init__(self, classes: list[str], decision: DecisionOptions, distinct_rows: float) -> None:
        self.classes, self.decision, self.distinct_rows = classes, decision, distinct_rows
        self.confusion: dict[str, Counter[str]] = {label: Counter() for label in classes}
        # By class and bucket: rows of other classes, rows of this one, summed probabilities.
        self.buckets: dict[str, dict[int, list[float]]] = {
            label: defaultdict(lambda: [0.0, 0.0, 0.0]) for label in classes
        }
        self.runs: list[Run] = []
        self.loss = 0.0
        self.absent: set[str] = set()
        self.model: Parameters | None = None
        self.rows_per_group = 1.0
        self.warnings: list[str] = []

    def add(self, models: Sequence[Parameters], summary: Iterable[Sequence[Any]]) -> None:
        self.model = self.model or models[0]
        commonest = [max(reversed(m.class_rows), key=m.class_rows.__getitem__) for m in models]
        self.absent |= {c for model in models for c in self.classes if c not in model.class_rows}
        runs = [[0.0, 0.0, 0.0] for _ in models]
        for part, split, actual, outcome, freq, amount in summary:
            freq = whole(float(freq))
            if part:
                bucket = self.buckets[self.classes[int(part) - 1]][int(outcome)]
                bucket[bool(actual)] += freq
                bucket[2] += float(amount)
                continue
            label, run = self.classes[int(actual) - 1], runs[int(split) - 1]
            predicted = UNDETERMINED if outcome is None else self.classes[int(outcome) - 1]
            self.confusion[label][predicted] += freq
            self.loss += float(amount)
            run[0] += freq
            run[1] += freq * (outcome == actual)
            run[2] += freq * (label == commonest[int(split) - 1])
        self.runs += [Run(*map(whole, run)) for run in runs if run[0]]

    def evaluation(self, positive: str | None) -> Evaluation:
        if not self.runs or self.model is None:
            raise Error("No rows were held out. Hold out a larger share.")
        rows = sum(run.rows for run in self.runs)
        correct = sum(run.correct for run in self.runs)
        baseline = sum(run.baseline_correct for run in self.runs) / rows
        decided = rows - sum(counts[UNDETERMINED] for counts in self.confusion.values())
        histograms = {label: self.histogram(label) for label in self.classes}
        figures = {label: self.figures(label, histograms[label]) for label in self.classes}
        present = [each for each in figures.values() if each.rows]
        areas = [each.roc_auc for each in present if each.roc_auc is not None]
        accuracies = [run.correct / run.rows for run in self.runs]
        outcomes = [*self.classes, *([UNDETERMINED] if decided < rows else [])]

        warnings = [
            f"{name!r} alone nearly gives the target away. Is it known at prediction time?"
            for name in giveaways(self.model)
        ]
        if correct / (decided or 1) <= baseline:
            warnings.insert(
                0, "The model does not beat the baseline of always guessing the commonest class."
            )
        if self.absent:
            warnings.append(
                f"A training side had no rows of {listed(sorted(self.absent))},"
                " so could not predict it."
            )
        if untested := [label for label, each in figures.items() if not each.rows]:
            warnings.append(
                f"No row of {listed(untested)} was tested, so the figures say nothing of it."
                " With --folds every row is."
            )
        # Scoring the same rows again adds no new evidence, and nor do the other rows of a group.
        evidence = min(rows, self.distinct_rows) / self.rows_per_group
        return Evaluation(
            rows=rows,
            accuracy=correct / rows,
            accuracy_interval=wilson(correct / rows, evidence),
            accuracy_spread=statistics.stdev(accuracies) if len(accuracies) > 1 else None,
            baseline_accuracy=baseline,
            balanced_accuracy=statistics.fmean(each.recall for each in present),
            log_loss=self.loss / rows,
            roc_auc=statistics.fmean(areas) if areas else None,
            decided=decided / rows,
            decided_accuracy=correct / decided if decided else None,
            confusion={a: {p: self.confusion[a][p] for p in outcomes} for a in self.classes},
            classes=figures,
            runs=self.runs,
            warnings=[*self.warnings, *warnings],
            positive=positive or self.model.positive(),
            threshold=self.decision.threshold,
            cutoff=self.decision.cutoff,
            histograms=histograms,
            model=self.model,
        )

    def histogram(self, label: str) -> list[Bucket]:
        return [
            Bucket(total / (positives + negatives), positives, negatives)
            for _, (negatives, positives, total) in sorted(
                self.buckets[label].items(), reverse=True
            )
        ]

    def figures(self, label: str, histogram: list[Bucket]) -> ClassFigures:
        hits, rows = self.confusion[label][label], self.confusion[label].total()
        claimed = sum(counts[label] for counts in self.confusion.values())
        above = area = 0.0
        for bucket in histogram:
            area += bucket.negatives * (above + bucket.positives / 2)
            above += bucket.positives
        pairs = above * sum(bucket.negatives for bucket in histogram)
        return ClassFigures(
            rows=rows,
            precision=hits / (claimed or 1),
            recall=hits / (rows or 1),
            f1=2 * hits / ((rows + claimed) or 1),
            roc_auc=area / pairs if pairs else None,
        )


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
    rows, names = model.class_rows, []
    allowed = (sum(rows.values()) - max(rows.values())) / 20
    for name in model.counts.by_attribute if allowed > 0.25 else ():
        feature = model.spec.by_name.get(name)
        if name == PRIOR or not (feature.is_discrete if feature else model.spec.long):
            continue
        groups = list(model.counts.of(name).values())
        groups.append({c: n - sum(group.get(c, 0) for group in groups) for c, n in rows.items()})
        # A value that occurs once fits its class without telling anything.
        right = sum(max(group.values()) for group in groups if sum(group.values()) > 1)
        if sum(rows.values()) - right < allowed:
            names.append(feature.column if feature else name)
    return list(dict.fromkeys(names))
