"""The result of `evaluate`: its figures, as people and programs read them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self, override

from nbsql.evaluate.metrics import Figures
from nbsql.present import verdict
from nbsql.present.blocks import Block, Result
from nbsql.query.sql import Statement

ONLY_FOR_THE_REPORT = ("histograms", "model", "statements")


@dataclass
class Evaluation(Figures, Result):
    """Classes go by their text here. An undetermined row counts as wrong in `accuracy`."""

    statements: list[Statement] = field(repr=False, default_factory=list)  # the SQL that ran

    @classmethod
    def of(cls, figures: Figures, statements: list[Statement]) -> Self:
        values = {each.name: getattr(figures, each.name) for each in fields(Figures)}
        return cls(**values, statements=statements)

    @override
    def as_dict(self) -> dict[str, Any]:
        result = {
            name: value for name, value in vars(self).items() if name not in ONLY_FOR_THE_REPORT
        }
        result["classes"] = {label: asdict(figures) for label, figures in self.classes.items()}
        result["runs"] = [asdict(run) for run in self.runs]
        return result

    @override
    def as_rows(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        return ["metric", "class", "predicted", "value"], self._metric_rows()

    def _metric_rows(self) -> Iterator[tuple[Any, ...]]:
        for name, value in self.as_dict().items():
            if isinstance(value, int | float):
                yield name, None, None, value
        low, high = self.accuracy_interval
        yield "accuracy_low", None, None, low
        yield "accuracy_high", None, None, high
        for label, figures in self.classes.items():
            for name, value in asdict(figures).items():
                yield name, label, None, value
        for label, counts in self.confusion.items():
            for predicted, count in counts.items():
                yield "confusion", label, predicted, count

    @override
    def blocks(self) -> list[Block]:
        return verdict.blocks(self)
