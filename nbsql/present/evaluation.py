"""The result of `evaluate`: its figures, as people and programs read them."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self, override

from nbsql.evaluate.metrics import CalibrationRow, Figures, LiftRow, Run
from nbsql.present import verdict
from nbsql.present.blocks import Block, Result
from nbsql.query.sql import Statement

ONLY_IF_ASKED = ("cost", "baseline_cost", "top_accuracy", "top")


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
        result = {each.name: getattr(self, each.name) for each in fields(self) if each.repr}
        for name in ONLY_IF_ASKED:
            if result[name] is None:
                del result[name]
        result["classes"] = {label: asdict(figures) for label, figures in self.classes.items()}
        for name in "calibration", "lift", "runs":
            result[name] = [asdict(row) for row in result[name]]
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
        for tenth in self.calibration:
            yield from table_row(f"calibration_{100 * tenth.low:.0f}", self.calibrated, tenth)
        for step in self.lift:
            yield from table_row(f"lift_{100 * step.top:.0f}", self.positive, step)
        for number, run in enumerate(self.runs, 1):
            yield from table_row(f"run_{number}", None, run)

    @override
    def blocks(self) -> list[Block]:
        return verdict.blocks(self)


def table_row(
    prefix: str, label: str | None, row: CalibrationRow | LiftRow | Run
) -> Iterator[tuple[Any, ...]]:
    """Its cells as metrics, such as lift_10_cutoff."""
    for name, value in vars(row).items():
        if value is not None and name not in ("low", "high", "top"):  # the prefix has those
            yield f"{prefix}_{name}", label, None, value
