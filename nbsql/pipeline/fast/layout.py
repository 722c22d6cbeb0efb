"""Lays a model's weights out as lookups: in lists where they are few, and else for a join."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from nbsql.model.parameters import Weights
from nbsql.model.spec import NOTHING, keys_in
from nbsql.pipeline.fast.codes import Code
from nbsql.pipeline.fast.lookups import ConstantsLookup, GaussianLookup, ListLookup, Lookup
from nbsql.pipeline.inputs import TermInputs, inputs_in
from nbsql.query.dialect import Dialect
from nbsql.query.facts import ColumnType
from nbsql.query.sql import Sql


class Entry(NamedTuple):
    address: list[int | str]  # a position or a key for each code, then the split if there are many
    weights: Sequence[float]  # by class


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    splits: Sequence[Weights]
    relative: bool  # take the first class's weights from all, which saves it its lookups
    longest_list: int

    def lookups(self, terms: TermInputs) -> list[Lookup]:
        codes = self.codes(terms)
        weighted = {
            name: [codes[one.name] for one in inputs]
            for name, inputs in terms.items()
            if any(name in weights.cells for weights in self.splits)
        }
        by_size = sorted(weighted, key=lambda name: -cells(weighted[name]))
        may_be_joined = set(by_size[: self.dialect.limits.joins])
        lookups: list[Lookup] = []
        for number, (name, own) in enumerate(weighted.items()):
            is_keyed = any(code.values is None for code in own)
            is_long = cells(own) * len(self.splits) > self.longest_list and name in may_be_joined
            if name in self.splits[0].gaussians:
                lookups.append(self.gaussian(name, own))
            elif is_keyed or is_long:
                lookups.append(self.joined(name, own, alias=Sql(f"w{number}")))
            else:
                lookups.append(self.listed(name, own))
        return lookups

    def codes(self, terms: TermInputs) -> dict[str, Code]:
        """The categories with the most values are not searched for, but joined by their keys."""
        codes = {one.name: Code.of(one, self.splits) for one in inputs_in(terms)}
        searched = [code for code in codes.values() if code.values and not code.input.edges]
        searched.sort(key=lambda code: -code.size)
        for code in searched[: self.dialect.limits.joins // 2]:
            if code.size > self.dialect.tuning.longest_search:
                codes[code.input.name] = replace(code, values=None)
        return codes

    @property
    def by_split(self) -> bool:
        return len(self.splits) > 1

    def gaussian(self, name: str, codes: Sequence[Code]) -> Lookup:
        weights = self.splits[0]
        return GaussianLookup(
            dialect=self.dialect,
            name=name,
            codes=codes,
            weights=weights.cells[name][NOTHING, NOTHING],
            gaussians=weights.gaussians[name],
        )

    def joined(self, name: str, codes: Sequence[Code], alias: Sql) -> Lookup:
        keys: list[ColumnType] = ["text" if code.values is None else "integer" for code in codes]
        if self.by_split:
            keys.append("integer")
        columns = {f"k{number}": type for number, type in enumerate(keys, 1)}
        for rank in range(1, len(self.splits[0].classes) + 1):
            columns[f"w{rank}"] = "double"
        return ConstantsLookup(
            dialect=self.dialect,
            name=name,
            codes=codes,
            by_split=self.by_split,
            relative=self.relative and bool(codes),
            alias=alias,
            columns=columns,
            rows=[(*entry.address, *entry.weights) for entry in self.entries(name, codes)],
        )

    def listed(self, name: str, codes: Sequence[Code]) -> Lookup:
        strides = [1]
        for code in codes:
            strides.append(strides[-1] * code.size)
        length = strides[-1] * len(self.splits)
        lists = [[0.0] * length for _ in self.splits[0].classes]
        for address, weights in self.entries(name, codes):
            index = sum((int(key) - 1) * step for key, step in zip(address, strides, strict=False))
            for of_class, weight in zip(lists, weights, strict=True):
                of_class[index] = weight
        return ListLookup(
            dialect=self.dialect,
            name=name,
            codes=codes,
            by_split=self.by_split,
            relative=self.relative and bool(codes),
            lists=lists,
            strides=strides,
        )

    def entries(self, name: str, codes: Sequence[Code]) -> list[Entry]:
        positions = [{value: n for n, value in enumerate(code.values or (), 1)} for code in codes]
        entries = []
        for split, model in enumerate(self.splits, 1):
            for (value, given), weights in model.cells.get(name, {}).items():
                keys = zip(positions, keys_in(value, given, len(codes)), strict=True)
                address: list[int | str] = [own[key] if own else key for own, key in keys]
                if self.by_split:
                    address.append(split)
                if self.relative and codes:
                    weights = [weight - weights[0] for weight in weights]
                entries.append(Entry(address, weights))
        return entries


def cells(codes: Sequence[Code]) -> int:
    return math.prod(code.size for code in codes)
