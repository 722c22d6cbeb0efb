"""What a model has learned: counts, and weights that either follow from them or were learned."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, override

from nbsql.data.columns import Kind
from nbsql.data.values import key_of, value_of
from nbsql.errors import Error, listed, not_found
from nbsql.model.spec import NOTHING, PRIOR, Spec

CountKey = tuple[str, str, str, str]  # attribute, value, given, class
CellWeights = dict[str, dict[tuple[str, str], list[float]]]  # by attribute, then value and given
Edges = dict[str, tuple[float, ...]]  # by feature; a Gaussian feature has its centre here

RULED_OUT = -1e200  # stands for ln 0, which some engines refuse
LARGEST = 1e308  # the open end of an outer bin
TIE = 1e-9
DUST = 1e-12  # the share of a count that taking out fractional weights may leave
BYTES_PER_WEIGHT = 60  # roughly, when written into a statement

MOST_CLASSES = 500
MOST_VALUES = 1_000_000  # in one feature
MOST_WEIGHTS = 20_000_000  # values times classes, in one model


@dataclass(eq=False)
class Counts:
    freq: dict[CountKey, float] = field(default_factory=dict)
    # For Gaussian features: the sum, and the sum of squares, of the distances from the centre.
    moments: dict[CountKey, tuple[float, float]] = field(default_factory=dict)
    unlabelled: float = 0  # rows that the counting came across, and left out

    @override
    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Counts):
            return NotImplemented
        return (self.freq, self.moments) == (other.freq, other.moments)

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[Any]]) -> Counts:
        """Rows of attribute, value, given, class, freq, total and squares."""
        counts = cls()
        for attribute, value, given, label, freq, total, squares in rows:
            counts.record((attribute, value, given, label), freq, total, squares)
        return counts

    def record(
        self,
        cell: tuple[str, str, str | None, str],
        freq: float,
        total: float | None,
        squares: float | None,
    ) -> None:
        attribute, value, given, label = cell
        key = (attribute, value, NOTHING if given is None else given, label)
        self.freq[key] = float(freq)
        if total is not None and squares is not None:
            self.moments[key] = (float(total), float(squares))

    def size(self) -> int:
        return len(self.freq)

    def class_rows(self) -> dict[str, float]:
        return {label: freq for (name, _, _, label), freq in self.freq.items() if name == PRIOR}

    def values(self, most: int) -> dict[str, list[str]]:
        """The values of each attribute that has no more than so many."""
        found: dict[str, set[str]] = defaultdict(set)
        for attribute, value, given, _ in self.freq:
            if given == NOTHING:
                found[attribute].add(value)
        return {name: list(own) for name, own in found.items() if len(own) <= most}

    def add(self, other: Counts, sign: int = 1) -> Counts:
        """For the counts of folds. Those of update and forget go through pipeline/update.py."""
        for cell, freq in other.freq.items():
            total = self.freq.get(cell, 0) + sign * freq
            self.freq[cell] = total
            if cell in other.moments:
                old_sum, old_squares = self.moments.get(cell, (0, 0))
                new_sum, new_squares = other.moments[cell]
                self.moments[cell] = (old_sum + sign * new_sum, old_squares + sign * new_squares)
            if abs(total) <= DUST * freq:
                del self.freq[cell]
                self.moments.pop(cell, None)
        return self

    def rows(self, with_given: bool, with_moments: bool) -> list[tuple[str | float | None, ...]]:
        rows: list[tuple[str | float | None, ...]] = []
        for cell, freq in self.freq.items():
            attribute, value, _, label = cell
            keys = cell if with_given else (attribute, value, label)
            moments = self.moments.get(cell, (None, None)) if with_moments else ()
            rows.append((*keys, freq, *moments))
        return rows

    def of(self, attribute: str) -> dict[tuple[str, str], dict[str, float]]:
        """One attribute's counts, by (value, given) and class."""
        return self.by_attribute.get(attribute, {})

    @cached_property
    def by_attribute(self) -> dict[str, dict[tuple[str, str], dict[str, float]]]:
        result: dict[str, dict[tuple[str, str], dict[str, float]]] = defaultdict(dict)
        for (attribute, value, given, label), freq in self.freq.items():
            result[attribute].setdefault((value, given), {})[label] = freq
        return dict(result)


class Gaussian(NamedTuple):
    """A Gaussian term is its weight less curve * (x - centre - mean) ** 2."""

    mean: float
    curve: float


@dataclass(frozen=True)
class Learned:
    """Weights that do not follow from the counts, with an entry for each of the model's classes."""

    cells: CellWeights
    gaussians: dict[str, list[Gaussian]] = field(default_factory=dict)


@dataclass
class Parameters:
    spec: Spec
    edges: Edges
    counts: Counts  # beside learned weights, only those of the classes and of each feature alone
    learned: Learned | None = None
    fitted_at: datetime | None = field(default=None, compare=False)  # in UTC, to the second

    @cached_property
    def class_rows(self) -> dict[str, float]:
        """Rows per class, least class first."""
        rows = self.counts.class_rows()
        return {label: rows[label] for label in ranked(rows, self.spec.target_kind)}

    @property
    def classes(self) -> list[str]:
        return list(self.class_rows)

    def in_order(self) -> Parameters:
        """With its cells sorted, so that a script does not depend on how rows came back."""
        counts = replace(self.counts, freq=dict(sorted(self.counts.freq.items())))
        if not self.learned:
            return replace(self, counts=counts)
        cells = self.learned.cells
        ordered = {name: dict(sorted(cells[name].items())) for name in sorted(cells)}
        return replace(self, counts=counts, learned=replace(self.learned, cells=ordered))

    def is_consistent(self) -> bool:
        """No count is negative, and no column has more cells in a class than the class has rows."""
        totals: dict[tuple[str, str], float] = defaultdict(float)
        for (attribute, _, _, label), freq in self.counts.freq.items():
            if freq < 0 or label not in self.class_rows:
                return False
            totals[attribute, label] += freq
        for cell, (total, squares) in self.counts.moments.items():
            if squares * self.counts.freq[cell] < total * total * (1 - 1e-6):  # variance under 0
                return False
        repeatable = set(self.spec.texts)
        return self.spec.long or all(
            attribute in repeatable or total <= self.class_rows[label] * (1 + 1e-9)
            for (attribute, label), total in totals.items()
        )

    def positive(self, asked: object = None) -> str:
        """The class that a cutoff is about: the one asked for, or else the rarest."""
        if asked is None:
            fewest = min(self.class_rows.values())
            rarest = [label for label, rows in self.class_rows.items() if rows == fewest]
            return rarest[-1]  # a tie goes to the greatest
        key = key_of(asked, self.spec.target_kind, "--positive")
        if key not in self.class_rows:
            raise not_found("class", str(asked), self.class_rows)
        return key


class WeightRow(NamedTuple):
    attribute: str
    val: str
    given: str
    label: str
    weight: float
    mean: float | None
    curve: float | None


@dataclass
class Weights:
    """Log weights, each a list with one entry for each of `classes`."""

    parameters: Parameters
    classes: list[str]
    cells: CellWeights = field(default_factory=dict)
    gaussians: dict[str, list[Gaussian]] = field(default_factory=dict)

    @property
    def prior(self) -> list[float]:
        return self.cells[PRIOR][NOTHING, NOTHING]

    def rows(self) -> Iterator[WeightRow]:
        for attribute, by_value in self.cells.items():
            gaussians = self.gaussians.get(attribute)
            for (value, given), weights in by_value.items():
                for index, label in enumerate(self.classes):
                    mean, curve = gaussians[index] if gaussians else (None, None)
                    yield WeightRow(attribute, value, given, label, weights[index], mean, curve)


def learned_weights(model: Parameters, classes: list[str]) -> Weights:
    """One of the `classes` that the model lacks is ruled out."""
    assert model.learned
    cells, gaussians = model.learned.cells, model.learned.gaussians
    if classes == model.classes:
        return Weights(model, classes, cells, gaussians)

    def spread[Item](own: Sequence[Item], lacking: Item) -> list[Item]:
        by_class = dict(zip(model.classes, own, strict=True))
        return [by_class.get(label, lacking) for label in classes]

    result = Weights(model, classes)
    for attribute, by_value in cells.items():
        lacking = RULED_OUT if attribute == PRIOR else 0.0
        result.cells[attribute] = {key: spread(own, lacking) for key, own in by_value.items()}
    for attribute, curves in gaussians.items():
        result.gaussians[attribute] = spread(curves, Gaussian(mean=0.0, curve=0.0))
    return result


def is_open_end(high: float) -> bool:
    """Whether this is LARGEST, which some engines give back with other last digits."""
    return high > LARGEST * 0.99


def ranked(classes: Iterable[str], kind: Kind) -> list[str]:
    return sorted(classes, key=lambda label: value_of(label, kind))


def check_classes(spec: Spec, classes: Sequence[str]) -> None:
    if not classes:
        raise Error(f"There is nothing to learn: no row of {spec.source} has a {spec.target!r}.")
    if len(classes) == 1:
        raise Error(
            f"The target {spec.target!r} has only one class, {classes[0]!r}."
            " A classifier needs rows of at least two."
        )
    if len(classes) > MOST_CLASSES:
        raise Error(
            f"The target {spec.target!r} has more than the limit of {MOST_CLASSES} classes."
        )
    if spec.target_kind == "integer" and any(abs(float(each)) >= 2**63 for each in classes):
        raise Error(
            f"The target {spec.target!r} has a class too large for a 64-bit integer."
            " Make it text in a --query."
        )
    if spec.priors and set(spec.priors) != set(classes):
        raise Error(f"--priors must name exactly the classes {listed(classes)}.")
