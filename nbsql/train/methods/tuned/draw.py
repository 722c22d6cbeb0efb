"""Draws the rows to learn from: all of a rare class, and a repeatable share of a common one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from nbsql.pipeline.raw_data import raw_data
from nbsql.query.cell import PRIME
from nbsql.query.expressions import case
from nbsql.query.relation import CLASS, WEIGHT, Relation
from nbsql.query.sampling import GOLDEN_RATIO, spread
from nbsql.query.sql import Sql, sql
from nbsql.train.training import Training


class ClassSize(NamedTuple):
    """A row of methods/tuned/class_sizes.sql."""

    rows: float
    weight: float
    squared_weight: float
    largest_fraction: float


@dataclass(frozen=True)
class Draw:
    shares: Mapping[str, float]  # of the classes that are not kept whole
    scale: float  # of each row's --weight

    def share(self, label: str) -> float:
        return self.shares.get(label, 1.0)

    def of(self, training: Training, rows: Relation) -> Relation:
        """RawData, or the stage Drawn after it."""
        if self.shares:
            rows = training.keyed(rows, stable=True)  # every pass must see the same rows
        rows = raw_data(rows, training.spec)
        if not self.shares and self.scale == 1:
            return rows
        select = self.by_weight(rows) if WEIGHT in rows.marks else self.by_row(rows)
        return replace(rows.then("Drawn", select), costly=True)

    def by_row(self, rows: Relation) -> Sql:
        dialect = rows.dialect
        limits = {dialect.literal(label): int(n * PRIME) for label, n in self.shares.items()}
        return rows.render(
            "rows/sampled",
            rows=rows.rows,
            draw=spread(dialect, GOLDEN_RATIO),
            limit=case(limits.items(), otherwise=PRIME, of=CLASS),
            sorts=dialect.tuning.sorts_samples,
        )

    def by_weight(self, rows: Relation) -> Sql:
        dialect = rows.dialect
        weight = sql("{} * {}", WEIGHT, dialect.literal(self.scale))
        chance = sql("{} / {}", spread(dialect, GOLDEN_RATIO), dialect.literal(float(PRIME)))
        thinned = []
        for label, share in self.shares.items():
            copies = sql("FLOOR({} * {} + {})", weight, dialect.literal(share), chance)
            thinned.append((dialect.literal(label), copies))
        return rows.render(
            "methods/tuned/drawn_by_weight",
            rows=rows.rows,
            columns=[each for each in rows.passed_on(rows.columns) if each != WEIGHT],
            weight=case(thinned, otherwise=weight, of=CLASS) if thinned else weight,
        )


@dataclass(frozen=True)
class Census:
    classes: Mapping[str, ClassSize]

    @classmethod
    def of(cls, training: Training, rows: Relation) -> Self:
        rows = raw_data(rows, training.spec)
        weight = WEIGHT if WEIGHT in rows.marks else None
        select = rows.render("methods/tuned/class_sizes", rows=rows.rows, weight=weight)
        found = training.session.rows(rows.statement("Classes", select))
        return cls({label: ClassSize._make(map(float, sizes)) for label, *sizes in sorted(found)})

    def draw(self, size: float) -> Draw:
        """About so many rows, as evenly from each class as its size allows."""
        scale = self.scale()
        if sum(each.rows for each in self.classes.values()) <= size:
            return Draw({}, scale)
        weights = {label: each.weight * scale for label, each in self.classes.items()}
        shares = {}
        for place, label in enumerate(sorted(weights, key=weights.__getitem__)):
            quota = size / (len(weights) - place)
            if weights[label] > quota and self.classes[label].rows > quota:
                shares[label] = round_off(quota / weights[label])
            size -= min(quota, weights[label], self.classes[label].rows)
        return Draw(shares, scale)

    def scale(self) -> float:
        """Whole weights are copies of a row. Others are relative, and add no evidence."""
        sizes = self.classes.values()
        if not any(each.largest_fraction for each in sizes):
            return 1.0
        # The weights then add up to Kish's effective number of rows.
        total = math.fsum(each.weight for each in sizes)
        return round_off(total / math.fsum(each.squared_weight for each in sizes))


def round_off(number: float) -> float:
    """The last digits of a sum of fractions depend on the order of the rows."""
    return float(f"{number:.6g}")
