"""Packs terms into bundles, each of which one scan can count."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain

from nbsql.model.spec import CALENDAR
from nbsql.pipeline.inputs import Input, TermInputs
from nbsql.query.facts import Tuning

MOST_INPUTS = 30
MOST_TRIED = 20  # bundles that are searched for inputs to share
SMALL = 5000  # rows
USUAL_VALUES = 20


@dataclass(frozen=True)
class Guesses:
    """What the first rows suggest. A wrong guess costs time, and changes no count."""

    sizes: Mapping[str, int]  # distinct values, by feature
    rows: float
    groups: int  # classes times splits

    def size(self, one: Input) -> int:
        if one.edges:
            return len(one.edges[0]) + 2
        if one.feature.is_calendar:
            return len(CALENDAR[one.feature.treatment]) + 1
        return max(1, self.sizes.get(one.name, USUAL_VALUES))

    def cells(self, inputs: list[Input]) -> int:
        return math.prod(map(self.size, inputs))


@dataclass
class Bundle:
    cells: int
    inputs: dict[str, Input] = field(default_factory=dict)
    terms: TermInputs = field(default_factory=dict)

    def lacks(self, inputs: list[Input]) -> list[Input]:
        return [one for one in inputs if one.name not in self.inputs]


def pack(terms: TermInputs, guesses: Guesses, tuning: Tuning) -> list[Bundle]:
    """Largest first, each into the first bundle that has room."""
    most_cells: float = tuning.bundle_cells or 0
    if guesses.rows > SMALL:  # a bundle must shrink the rows a good deal to pay for unbundling
        worth_it = max(guesses.rows / tuning.rows_per_cell, 100 * guesses.groups)
        most_cells = min(most_cells, worth_it)

    def has_room(bundle: Bundle, inputs: list[Input]) -> bool:
        if len(bundle.terms) >= 2 * MOST_INPUTS:
            return False
        new = bundle.lacks(inputs)
        cells = min(bundle.cells * guesses.cells(new), guesses.rows)
        return not inputs or (cells <= most_cells and len(bundle.inputs) + len(new) <= MOST_INPUTS)

    bundles: list[Bundle] = []
    for name in sorted(terms, key=lambda name: -guesses.cells(terms[name])):
        inputs = terms[name]
        room = most_cells / guesses.cells(inputs)
        tried = chain((each for each in bundles if each.cells <= room), bundles[-MOST_TRIED:])
        bundle = next((each for each in tried if has_room(each, inputs)), None)
        if bundle is None:
            bundle = Bundle(guesses.groups)
            bundles.append(bundle)
        bundle.cells *= guesses.cells(bundle.lacks(inputs))
        bundle.inputs |= {one.name: one for one in inputs}
        bundle.terms[name] = inputs
    return bundles
