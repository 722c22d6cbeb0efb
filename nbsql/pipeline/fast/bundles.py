"""Packs terms into bundles, each of which one scan can count."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain

from nbsql.query.dialect import Dialect
from nbsql.query.inputs import Input

MOST_INPUTS = 30
MOST_TRIED = 20  # bundles that are searched for inputs to share
SMALL = 5000  # rows


@dataclass(frozen=True)
class Guesses:
    """What the first rows suggest. A wrong guess costs time, and changes no count."""

    sizes: Mapping[str, int]  # distinct values, by feature
    rows: float
    groups: int  # classes times splits

    def size(self, input: Input) -> int:
        return len(input.edges[0]) + 2 if input.edges else max(1, self.sizes.get(input.name, 20))


@dataclass
class Bundle:
    cells: int
    inputs: dict[str, Input] = field(default_factory=dict)
    terms: dict[str, list[Input]] = field(default_factory=dict)


def pack(terms: dict[str, list[Input]], guesses: Guesses, dialect: Dialect) -> list[Bundle]:
    """Largest first, each into the first bundle that has room."""
    most_cells: float = dialect.bundle_cells
    if guesses.rows > SMALL:  # a bundle must shrink the rows a good deal to pay for unbundling
        most_cells = min(
            most_cells, max(guesses.rows / dialect.rows_per_cell, 100 * guesses.groups)
        )

    def growth(inputs: list[Input], bundle: Bundle) -> int:
        return math.prod(guesses.size(one) for one in inputs if one.name not in bundle.inputs)

    def has_room(bundle: Bundle, inputs: list[Input]) -> bool:
        if len(bundle.terms) >= 2 * MOST_INPUTS:
            return False
        return not inputs or (
            min(bundle.cells * growth(inputs, bundle), guesses.rows) <= most_cells
            and len(bundle.inputs.keys() | {one.name for one in inputs}) <= MOST_INPUTS
        )

    bundles: list[Bundle] = []
    for name, inputs in sorted(terms.items(), key=lambda term: -growth(term[1], Bundle(1))):
        room = most_cells / growth(inputs, Bundle(1))
        tried = chain((each for each in bundles if each.cells <= room), bundles[-MOST_TRIED:])
        bundle = next((each for each in tried if has_room(each, inputs)), None)
        if bundle is None:
            bundles.append(bundle := Bundle(guesses.groups))
        bundle.cells *= growth(inputs, bundle)
        bundle.inputs |= {one.name: one for one in inputs}
        bundle.terms[name] = inputs
    return bundles
