"""Adds up the summaries that the database returns, and works the figures out of them."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from nbsql.errors import Error
from nbsql.evaluate.baselines import base_rates, cheapest_class, commonest_class
from nbsql.evaluate.calibration import calibration_error, calibration_table
from nbsql.evaluate.histograms import Bucket, Histogram, roc_auc
from nbsql.evaluate.lift import lift_table
from nbsql.evaluate.metrics import (
    LEAST_PROBABILITY,
    UNDETERMINED,
    ClassFigures,
    Figures,
    Run,
    whole,
    wilson,
)
from nbsql.evaluate.question import Question
from nbsql.evaluate.summary import CONFUSION, POOLED, Summed, likeliest_part
from nbsql.model.costs import Costs, cost_of
from nbsql.model.parameters import Parameters, ranked


@dataclass
class BucketSums:
    positives: float = 0.0
    negatives: float = 0.0
    probabilities: float = 0.0
    lowest: float = 1.0
    highest: float = 0.0

    def add(self, row: Summed) -> None:
        self.positives += float(row.hits)
        self.negatives += float(row.misses)
        self.probabilities += float(row.amount)
        self.lowest = min(self.lowest, float(row.lowest))
        self.highest = max(self.highest, float(row.highest))

    def bucket(self, tenth: int) -> Bucket:
        mean = self.probabilities / (self.positives + self.negatives)
        return Bucket(mean, self.positives, self.negatives, self.lowest, self.highest, tenth)


@dataclass
class RunSums:
    """One split's model, beside the baselines of its training side."""

    rates: dict[str, float]
    commonest: str
    cheapest: str
    actual: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # rows by class
    correct: float = 0.0
    among_top: float = 0.0
    loss: float = 0.0
    areas: list[float] = field(default_factory=list)  # each class's AUC

    @classmethod
    def of(cls, model: Parameters, costs: Costs) -> RunSums:
        return cls(base_rates(model), commonest_class(model), cheapest_class(model, costs))

    def baseline_loss(self) -> float:
        return sum(
            -rows * math.log(max(self.rates.get(label, 0), LEAST_PROBABILITY))
            for label, rows in self.actual.items()
        )

    def baseline_cost(self, costs: Costs) -> float:
        return sum(
            rows * cost_of(costs, label, self.cheapest) for label, rows in self.actual.items()
        )

    def run(self) -> Run:
        rows = sum(self.actual.values())
        return Run(
            rows=whole(rows),
            correct=whole(self.correct),
            baseline_correct=whole(self.actual.get(self.commonest, 0)),
            log_loss=self.loss / rows,
            roc_auc=statistics.fmean(self.areas) if self.areas else None,
        )


class Tally:
    def __init__(self, question: Question) -> None:
        self.question = question
        self.classes = ranked(question.labels, question.target_kind)
        self.confusion: dict[str, Counter[str]] = {label: Counter() for label in self.classes}
        # By part, and then by bucket and tenth.
        self.buckets: dict[int, dict[tuple[int, int], BucketSums]] = defaultdict(
            lambda: defaultdict(BucketSums)
        )
        self.runs: list[RunSums] = []
        self.absent: set[str] = set()  # the classes that some training side lacked
        self.model: Parameters | None = None  # of the first run

    def add(self, models: Sequence[Parameters], summary: Iterable[Sequence[Any]]) -> None:
        """Takes one model for each split of the summary."""
        self.model = self.model or models[0]
        for model in models:
            self.absent |= set(self.classes) - set(model.class_rows)
        runs = [RunSums.of(model, self.question.costs) for model in models]
        for row in map(Summed._make, summary):
            part, split = int(row.part), int(row.split)
            if split == POOLED:
                self.buckets[part][int(row.outcome), int(row.tenth)].add(row)
            elif part == CONFUSION:
                self.add_outcome(runs[split - 1], row)
            elif part != likeliest_part(self.question) and row.hits and row.misses:
                pairs = float(row.hits) * float(row.misses)
                runs[split - 1].areas.append(float(row.ordered_pairs) / pairs)
        self.runs += [run for run in runs if run.actual]

    def add_outcome(self, run: RunSums, row: Summed) -> None:
        labels = self.question.labels
        actual = labels[int(row.actual) - 1]
        predicted = UNDETERMINED if row.outcome is None else labels[int(row.outcome) - 1]
        rows = whole(float(row.hits) + float(row.misses))
        self.confusion[actual][predicted] += rows
        run.actual[actual] += rows
        run.among_top += float(row.hits)
        run.loss += float(row.amount)
        if row.outcome == row.actual:
            run.correct += rows

    def figures(self, distinct_rows: float, rows_per_group: float = 1.0) -> Figures:
        """With no warnings yet. `distinct_rows` are those that could be tested."""
        if not self.runs or self.model is None:
            raise Error("No rows were held out. Hold out a larger share.")
        question, costs = self.question, self.question.costs
        runs = [each.run() for each in self.runs]
        rows = sum(run.rows for run in runs)
        correct = sum(run.correct for run in runs)
        decided = rows - sum(counts[UNDETERMINED] for counts in self.confusion.values())
        accuracies = [run.correct / run.rows for run in runs]
        # Scoring the same rows again adds no new evidence, and nor do the other rows of a group.
        evidence = min(rows, distinct_rows) / rows_per_group

        histograms = {label: self.histogram(part) for part, label in enumerate(question.labels, 1)}
        by_class = {label: self.class_figures(label, histograms[label]) for label in self.classes}
        tested = [each for each in by_class.values() if each.rows]
        areas = [each.roc_auc for each in tested if each.roc_auc is not None]
        positive = self.model.positive() if question.positive is None else question.positive
        likeliest = likeliest_part(question)
        calibration = calibration_table(
            self.histogram(likeliest) if likeliest else histograms[positive]
        )
        return Figures(
            rows=rows,
            accuracy=correct / rows,
            accuracy_interval=wilson(correct / rows, evidence),
            accuracy_spread=statistics.stdev(accuracies) if len(accuracies) > 1 else None,
            baseline_accuracy=sum(run.baseline_correct for run in runs) / rows,
            balanced_accuracy=statistics.fmean(each.recall for each in tested),
            top_accuracy=sum(run.among_top for run in self.runs) / rows if question.top else None,
            cost=self.total_cost() / rows if costs else None,
            baseline_cost=self.total_baseline_cost() / rows if costs else None,
            log_loss=sum(run.loss for run in self.runs) / rows,
            baseline_log_loss=sum(run.baseline_loss() for run in self.runs) / rows,
            calibration_error=calibration_error(calibration),
            roc_auc=statistics.fmean(areas) if areas else None,
            decided=decided / rows,
            decided_accuracy=correct / decided if decided else None,
            confusion=self.confusion_matrix(has_undetermined=decided < rows),
            classes=by_class,
            calibration=calibration,
            lift=lift_table(histograms[positive]),
            runs=runs,
            warnings=[],
            positive=positive,
            threshold=question.decision.threshold,
            cutoff=question.decision.cutoff,
            top=question.top,
            histograms=histograms,
            model=self.model,
            calibrated=None if likeliest else positive,
            cheapest_guesses=list(dict.fromkeys(run.cheapest for run in self.runs)),
            evidence=evidence,
            judged_on=None,
        )

    def total_cost(self) -> float:
        return sum(
            rows * cost_of(self.question.costs, actual, predicted)
            for actual, counts in self.confusion.items()
            for predicted, rows in counts.items()
        )

    def total_baseline_cost(self) -> float:
        return sum(run.baseline_cost(self.question.costs) for run in self.runs)

    def confusion_matrix(self, *, has_undetermined: bool) -> dict[str, dict[str, float]]:
        outcomes = [*self.classes, UNDETERMINED] if has_undetermined else self.classes
        return {
            actual: {outcome: counts[outcome] for outcome in outcomes}
            for actual, counts in self.confusion.items()
        }

    def histogram(self, part: int) -> Histogram:
        sums = self.buckets[part]
        return [sums[number, tenth].bucket(tenth) for number, tenth in sorted(sums, reverse=True)]

    def class_figures(self, label: str, histogram: Histogram) -> ClassFigures:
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
