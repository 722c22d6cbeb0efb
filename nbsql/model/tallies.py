"""One feature's counts over all classes, in a model or in some new rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from nbsql.model.parameters import DUST, Parameters
from nbsql.model.spec import MISSING, NOTHING, Feature

MOST_ASSUMED_TEXTS = 0.25  # of the rows


@dataclass(frozen=True)
class Tally:
    rows: float
    filled: float = 0  # the rows that have a value
    values: Mapping[str, float] = field(default_factory=dict)  # by category, bin or word
    unlisted: float = 0  # cells whose values stayed in the database
    # For a Gaussian feature: the sum, and the sum of squares, of the distances from its centre.
    total: float = 0
    squares: float = 0

    @cached_property
    def cells(self) -> float:
        """More than `filled` where a row has several, such as words."""
        return sum(self.values.values()) + self.unlisted

    @property
    def missing(self) -> float:
        """As a share of the rows."""
        share = (self.rows - self.filled) / self.rows
        return share if share > DUST else 0.0  # fractional weights do not add up exactly

    @property
    def mean(self) -> float:
        return self.total / self.cells

    @property
    def variance(self) -> float:
        mean_square = self.squares / self.cells
        variance = mean_square - self.mean * self.mean
        return variance if variance > 1e-12 * mean_square else 0.0

    def scaled(self, factor: float) -> Self:
        if factor == 1:
            return self
        return replace(
            self,
            rows=self.rows * factor,
            filled=self.filled * factor,
            values={key: freq * factor for key, freq in self.values.items()},
            unlisted=self.unlisted * factor,
            total=self.total * factor,
            squares=self.squares * factor,
        )


@dataclass(frozen=True)
class Comparison:
    """A feature as it was `then`, in training, and as it is `now`."""

    feature: Feature
    edges: tuple[float, ...]  # of its bins, or a Gaussian feature's centre
    then: Tally
    now: Tally

    @classmethod
    def of(cls, model: Parameters, feature: Feature, now: Tally) -> Self:
        return cls(feature, model.edges.get(feature.name, ()), fitted_tally(model, feature), now)

    @cached_property
    def unseen(self) -> float:
        """The share of the new rows' values that training never saw."""
        now, known = self.now, self.then.values
        new = sum(freq for key, freq in now.values.items() if key not in known)
        return (new + now.unlisted) / now.cells if now.cells else 0.0


def tally_of(feature: Feature, rows: float, values: dict[str, float], unlisted: float = 0) -> Tally:
    """From counts by key, as AttrClass has them."""
    values.pop(MISSING, None)
    if feature.treatment == "bernoulli":
        texts = values.pop(NOTHING, 0)
        return Tally(rows, texts, values, unlisted)
    if feature.treatment == "multinomial":
        # Only the words were counted. The commonest gives a low guess at how many texts there were.
        texts = min(max(values.values(), default=0), rows * MOST_ASSUMED_TEXTS)
        return Tally(rows, texts, values, unlisted)
    return Tally(rows, min(rows, sum(values.values()) + unlisted), values, unlisted)


def fitted_tally(model: Parameters, feature: Feature) -> Tally:
    rows = sum(model.class_rows.values())
    if feature.name == model.spec.target:
        return Tally(rows, rows, model.class_rows)
    cells = model.counts.of(feature.name)
    tally = tally_of(feature, rows, {key: sum(own.values()) for (key, _), own in cells.items()})
    if feature.treatment != "gaussian":
        return tally
    keys = [(feature.name, NOTHING, NOTHING, label) for label in model.classes]
    moments = [model.counts.moments.get(key, (0, 0)) for key in keys]
    total, squares = map(sum, zip(*moments, strict=True))
    return replace(tally, total=total, squares=squares)
