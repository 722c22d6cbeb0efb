"""The stages that deal rows out to folds, or to the two sides of a holdout."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from nbsql.data.columns import Column
from nbsql.model.spec import Spec
from nbsql.query.inputs import columns_read, labelled
from nbsql.query.source import GROUP, KEY, LARGE, PRIME, SPLIT, Source
from nbsql.query.sql import Sql


@dataclass(frozen=True)
class Grouping:
    """What keeps rows together. Where the first columns are NULL, the next ones do."""

    levels: Sequence[Sequence[Column]] = ()
    never_null: bool = False
    is_id: bool = False  # and not a --group

    @property
    def columns(self) -> list[Column]:
        return [column for level in self.levels for column in level]

    @property
    def integer(self) -> Column | None:
        """An integer id is its group's number as it stands, which saves a sort."""
        is_integer = [column.kind for column in self.columns] == ["integer"]
        return self.columns[0] if is_integer and self.is_id and self.never_null else None


def rows_to_split(
    source: Source, spec: Spec, key: Column | None, grouping: Grouping, stable: bool
) -> Source:
    """The labelled rows, each with a key, and with its group's number if there are groups."""
    rows = source.keyed([*columns_read(source, spec), *grouping.columns], key, stable)
    if grouping.levels:
        rows = rows.then("Grouped", "rows/grouped", grouping=grouping)
        rows = replace(rows, marks=(*rows.marks, GROUP), costly=rows.costly or not grouping.integer)
    return labelled(rows, spec)


@dataclass(frozen=True)
class Splits:
    """Keyed, labelled rows, each assigned to a fold, or to a side of each holdout."""

    source: Source
    count: int
    folds: int | None

    @classmethod
    def draw(cls, source: Source, exact: bool | None, runs: range) -> Self:
        """`exact` splits have exact sizes, at the price of a sort. None lets the SQL decide."""
        options, unit = source.split, GROUP if GROUP in source.marks else KEY
        if options.test_where:
            assigned = source.then("Assigned", "rows/tested", grouped=unit == GROUP)
            return cls(replace(assigned, costly=False), count=1, folds=None)

        def seed(*facts: int) -> int:
            return int(hashlib.sha256(repr(facts).encode()).hexdigest()[:8], 16) % PRIME

        seeds = [
            (number, *(seed(options.seed, run, step) for step in range(3)))
            for number, run in enumerate(runs, 1)
        ]
        assigned = source.then(
            "Assigned",
            "rows/split",
            unit=unit,
            seeds=seeds,
            folds=options.folds,
            size=float(options.size),
            exact=True if not options.folds and options.size >= 1 else exact,
            prime=PRIME,
            large=LARGE,
        )
        return cls(replace(assigned, costly=False), options.folds or len(runs), options.folds)

    def side(self, held: bool, only: int | None = None, after: Source | None = None) -> Source:
        """The training or held rows of every split, marked by split, or of `only` one."""
        name = "Held" if held else "Training"
        marks = (*self.source.marks, *([] if only or self.count == 1 else [SPLIT]))
        source = replace(self.source, stages=after.stages) if after else self.source
        facts = {"held": held, "only": only, "folds": self.folds, "marks": marks}
        return replace(source.then(name, "rows/side", name=Sql(name), **facts), marks=marks)
