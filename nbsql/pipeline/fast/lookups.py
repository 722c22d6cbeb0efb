"""Lays a model's weights out for the fast form of Fit: one lookup for each term."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from operator import mul
from typing import Any

from nbsql.model.parameters import Weights
from nbsql.model.spec import MISSING, PARENT_SEPARATOR
from nbsql.query.dialect import Dialect
from nbsql.query.inputs import Input
from nbsql.query.sql import Sql


@dataclass
class Code:
    """How a feature is read: as its position among `values`, or else as its key."""

    input: Input
    values: list[str] | None = None
    centre: float = 0.0


@dataclass
class Lookup:
    name: str
    alias: Sql
    codes: list[Code]
    by_split: bool = False
    first_class: int = 0  # the classes before this one have a weight of 0
    # Either a list of weights for each class, indexed by the codes,
    strides: list[int] = field(default_factory=list)
    lists: list[list[float]] = field(default_factory=list)
    gaussians: list[tuple[float, float]] = field(default_factory=list)
    # or a join, to these rows or to the model's table.
    joined: bool = False
    types: dict[str, str] = field(default_factory=dict)
    rows: list[tuple[Any, ...]] = field(default_factory=list)


def table_lookups(terms: dict[str, list[Input]]) -> list[Lookup]:
    codes = {one.name: Code(one) for inputs in terms.values() for one in inputs}
    return [
        Lookup(name, Sql(f"w{number}"), [codes[one.name] for one in inputs], joined=True)
        for number, (name, inputs) in enumerate(terms.items())
    ]


def inline_lookups(
    dialect: Dialect,
    terms: dict[str, list[Input]],
    splits: Sequence[Weights],
    relative: bool,
    longest_list: int = 0,
) -> list[Lookup]:
    """`relative` takes the first class's weights from all, which saves it its lookups."""
    longest_list = longest_list or dialect.longest_list
    inputs = {one.name: one for each in terms.values() for one in each}
    codes = {name: code_of(input, splits) for name, input in inputs.items()}
    searched = [code for code in codes.values() if code.values and not code.input.edges]
    for code in sorted(searched, key=lambda code: -size(code))[: dialect.most_joins // 2]:
        if size(code) > dialect.longest_search:
            code.values = None

    lookups = []
    for number, (name, each) in enumerate(terms.items()):
        if any(name in weights.cells for weights in splits):
            own = [codes[one.name] for one in each]
            lookups.append(Lookup(name, Sql(f"w{number}"), own, by_split=len(splits) > 1))
    for rank, lookup in enumerate(sorted(lookups, key=lambda lookup: -cells(lookup))):
        lookup.gaussians = splits[0].gaussians.get(lookup.name, [])
        keyed = any(code.values is None for code in lookup.codes) and not lookup.gaussians
        long = cells(lookup) * len(splits) > longest_list and rank < dialect.most_joins
        lookup.joined = keyed or (long and not lookup.gaussians)
        lookup.first_class = int(relative and bool(lookup.codes) and not lookup.gaussians)
        fill(lookup, splits)
    return lookups


def code_of(input: Input, splits: Sequence[Weights]) -> Code:
    if input.feature.treatment == "gaussian":
        return Code(input, centre=(splits[0].parameters.edges.get(input.name) or (0.0,))[0])
    seen = {value for weights in splits for value, _ in weights.parameters.counts.of(input.name)}
    if not input.edges and MISSING not in seen:
        # Looking for NULL would find nothing, and DuckDB could no longer read by dictionary.
        input = replace(input, counts_missing=False)
    return Code(input, values_of(input, seen))


def values_of(input: Input, seen: Iterable[str]) -> list[str]:
    if not input.edges:
        return sorted(seen)
    bins = range(1, max(map(len, input.edges)) + 2)
    return [*map(str, bins), *([MISSING] if input.counts_missing else [])]


def size(code: Code) -> int:
    return 10**9 if code.values is None else len(code.values)


def cells(lookup: Lookup) -> int:
    return math.prod(map(size, lookup.codes))


def fill(lookup: Lookup, splits: Sequence[Weights]) -> None:
    classes = len(splits[0].classes)
    places = [{v: n for n, v in enumerate(code.values or (), 1)} for code in lookup.codes]
    if lookup.gaussians:
        (weights,) = splits[0].cells[lookup.name].values()
        lookup.lists = [[weight] for weight in weights]
        return
    for split, each in enumerate(splits, 1):
        for (value, given), weights in each.cells.get(lookup.name, {}).items():
            keys = (value, *given.split(PARENT_SEPARATOR, len(places) - 2))
            address = [
                place[key] if place else key for place, key in zip(places, keys, strict=False)
            ]
            base = weights[0] if lookup.first_class else 0.0
            address += [split] * lookup.by_split
            lookup.rows.append((*address, *(weight - base for weight in weights)))

    key_types = ["integer" if place else "text" for place in places] + ["integer"] * lookup.by_split
    lookup.types = {f"k{number}": type for number, type in enumerate(key_types, 1)}
    lookup.types |= {f"w{number}": "double" for number in range(1, classes + 1)}
    if not lookup.joined:
        sizes = [*map(size, lookup.codes), len(splits)]
        *lookup.strides, total = accumulate(sizes, mul, initial=1)
        lookup.lists = [[0.0] * total for _ in range(classes)]
        for row in lookup.rows:
            index = sum(
                (code - 1) * step
                for code, step in zip(row[:-classes], lookup.strides, strict=False)
            )
            for weights, weight in zip(lookup.lists, row[-classes:], strict=True):
                weights[index] = weight
