"""How to read cells that have no types of their own, as in a data file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from nbsql.data.columns import Kind
from nbsql.model.choosing import wanted_kinds
from nbsql.options import ModelOptions, RowOptions, names_of


@dataclass(frozen=True)
class Reading:
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    label: str | None = None  # only when learning
    strict: bool = True  # a column whose kind is doubtful is an error
    lenient: Sequence[str] = ()  # these are text if doubtful, even when strict
    long: Sequence[str] = ()  # the attribute and value columns. `kinds` is then by attribute.

    @classmethod
    def to_learn(cls, options: ModelOptions) -> Self:
        return cls(
            kinds=wanted_kinds(options),
            label=options.target,
            strict=not options.features,
            lenient=names_of(options.categorical) + names_of(options.exclude),
        )

    def of(self, rows: RowOptions) -> Self:
        return replace(self, long=names_of(rows.long)[1:]) if rows.long else self
