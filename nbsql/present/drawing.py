"""Chooses how to draw a learned effect, and which of its values and classes to show."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from statistics import fmean
from typing import NamedTuple

from nbsql.model.spec import MISSING, NOTHING
from nbsql.present.axes import Axis
from nbsql.present.bars import BarRow, Bars
from nbsql.present.bins import bin_labels, edge_labels
from nbsql.present.blocks import Block, Table, amount, counted, cut_note, largest, signed
from nbsql.present.effects import Effect, Keys
from nbsql.present.heat_map import HeatMap
from nbsql.present.steps import Series, Steps
from nbsql.present.values import MOST_CLASS_COLUMNS, MOST_VALUES, is_ordered
from nbsql.query.expressions import in_groups

FEWEST_STEPS = 7  # a number with fewer bins gets bars
MOST_BANDS = 8  # along a side of a heat map
MOST_COMBINATIONS = 8  # of a triple
WORDS_FOR_A_CLASS = 5
MOST_CLASSES_WITH_WORDS = 30


class Band(NamedTuple):
    """A row or a column of a heat map."""

    label: str
    keys: list[str]


def drawing_of(effect: Effect, classes: list[str], positive: str | None) -> Block:
    """With a `positive` class, only that one is drawn."""
    if positive is not None:
        drawing = Drawing(effect, classes, [classes.index(positive)])
    else:
        most = 1 if len(effect.axes) == 2 else MOST_CLASS_COLUMNS
        drawing = Drawing(effect, classes, largest(dict(enumerate(effect.variances)), most))
    if len(effect.axes) == 2:
        return drawing.heat_map()
    if effect.feature.is_words and len(classes) > MOST_CLASS_COLUMNS:
        return drawing.words_by_class()
    is_number = len(effect.axes) == 1 and effect.feature.is_numeric
    if is_number and len(effect.axes[0].bin_keys()) >= FEWEST_STEPS:
        return drawing.steps()
    return drawing.bars()


@dataclass
class Drawing:
    effect: Effect
    classes: list[str]
    shown: list[int]  # the places of the classes to draw

    def class_note(self) -> str:
        if len(self.classes) == 2:
            return ""
        return cut_note(len(self.shown), len(self.classes), "most affected classes")

    def weights(self, keys: Keys) -> list[float]:
        return [self.effect.weight(keys, index) for index in self.shown]

    def importance(self, keys: Keys) -> float:
        """A value is telling if its weight is large, and it is not too rare to matter."""
        squares = sum(weight * weight for weight in self.weights(keys))
        return math.sqrt(self.effect.share(keys)) * squares

    def bars(self) -> Bars:
        effect = self.effect
        cells = effect.in_order()
        is_alone = len(effect.axes) == 1
        most = MOST_VALUES if is_alone else MOST_COMBINATIONS
        if is_alone and effect.feature.is_calendar:
            most = len(cells)
        shown = largest({keys: self.importance(keys) for keys in cells}, most)
        if not (is_alone and is_ordered(effect.feature)):
            shown.sort(key=self.by_class_and_weight)
        rows = []
        for keys in shown:
            count = [amount(effect.axes[0].rows.get(keys[0], 0))] if is_alone else []
            rows.append(BarRow([effect.label(keys) or "(empty)", *count], self.weights(keys)))
        what = "word" if effect.feature.is_words else "value"
        header = [what, "rows"] if is_alone else [what]
        if len(self.classes) == 2:
            header.append("weight")
        else:
            header += [self.classes[index] for index in self.shown]
        note = cut_note(len(shown), len(cells), f"most telling {what}s") + self.class_note()
        return Bars(effect.name, header, rows, note)

    def by_class_and_weight(self, keys: Keys) -> tuple[int, float]:
        """Puts together the values that favour the same class, strongest first."""
        weights = self.weights(keys)
        return weights.index(max(weights)), -max(weights)

    def words_by_class(self) -> Table:
        """A word tells of few among many classes, so most of a grid would say nothing."""
        (axis,) = self.effect.axes
        counts = axis.counts or {}
        rows = []
        for index in largest(dict(enumerate(self.effect.class_rows)), MOST_CLASSES_WITH_WORDS):
            label = self.classes[index]
            telling = {
                word: weights[index] * math.sqrt(counts.get(word, {}).get(label, 0))
                for (word,), weights in self.effect.weights.items()
                if word != NOTHING and weights[index] > 0
            }
            words = sorted(telling, key=lambda word: -telling[word])[:WORDS_FOR_A_CLASS]
            rows.append([label, ", ".join(words)])
        note = cut_note(len(rows), len(self.classes), "commonest classes")
        return Table(self.effect.name, ["class", "most telling words"], rows, note, left=(0, 1))

    def steps(self) -> Steps:
        effect = self.effect
        (axis,) = effect.axes
        keys = axis.bin_keys()
        series = [
            Series(self.classes[index], [effect.weight((key,), index) for key in keys])
            for index in self.shown
        ]
        edges = edge_labels(axis.edges, axis.kind)
        return Steps(
            title=effect.name,
            series=series,
            bins=[axis.label(key) for key in keys],
            edges=[edges[int(key) - 1] for key in keys[:-1]],
            rows=[axis.rows.get(key, 0) for key in keys],
            note=self.missing_note() + self.class_note(),
        )

    def missing_note(self) -> str:
        rows = self.effect.axes[0].rows.get(MISSING)
        if not rows:
            return ""
        weights = [signed(weight) for weight in self.weights((MISSING,))]
        if len(self.shown) > 1:
            named = zip(self.shown, weights, strict=True)
            weights = [f"{self.classes[index]} {weight}" for index, weight in named]
        return f"Missing ({counted(rows, 'row')}): {', '.join(weights)}. "

    def heat_map(self) -> HeatMap:
        effect = self.effect
        sides = [self.bands(place) for place in (0, 1)]
        weights = [[self.mean_weight(one, other) for other in sides[1]] for one in sides[0]]
        labels = [[band.label for band in bands] for bands in sides]
        names = [axis.name for axis in effect.axes]
        if header_width(labels[1]) > header_width(labels[0]):  # the shorter side goes across
            weights = [list(column) for column in zip(*weights, strict=True)]
            labels.reverse()
            names.reverse()
        title = effect.name
        if len(self.classes) > 2:
            title += f", for {self.classes[self.shown[0]]!r}"
        note = "".join(map(side_note, effect.axes, sides, strict=True))
        return HeatMap(title, names[0], names[1], labels[0], labels[1], weights, note)

    def bands(self, place: int) -> list[Band]:
        axis = self.effect.axes[place]
        if axis.feature.is_numeric:
            return pooled_bins(axis)
        telling: dict[str, float] = defaultdict(float)
        for keys in self.effect.weights:
            telling[keys[place]] += self.importance(keys)
        in_order = {key: telling[key] for key in sorted({*axis.rows, *telling}, key=axis.rank)}
        most = len(in_order) if axis.feature.is_calendar else MOST_BANDS
        return [Band(axis.label(key) or "(empty)", [key]) for key in largest(in_order, most)]

    def mean_weight(self, one: Band, other: Band) -> float:
        cells = list(product(one.keys, other.keys))
        shares = [self.effect.share(keys) for keys in cells]
        weights = [self.effect.weight(keys, self.shown[0]) for keys in cells]
        return fmean(weights, shares if any(shares) else None)


def pooled_bins(axis: Axis) -> list[Band]:
    keys = axis.bin_keys()
    groups = in_groups(keys, math.ceil(len(keys) / MOST_BANDS) or 1)
    edges = [axis.edges[int(group[-1]) - 1] for group in groups[:-1]]
    bands = list(map(Band, bin_labels(edges, axis.kind), map(list, groups), strict=True))
    if MISSING in axis.rows:
        bands.append(Band(axis.label(MISSING), [MISSING]))
    return bands


def header_width(labels: list[str]) -> int:
    return sum(max(len(label), len("+0.00")) for label in labels)


def side_note(axis: Axis, bands: list[Band]) -> str:
    if any(len(band.keys) > 1 for band in bands):
        return f"Neighbouring bins of {axis.name} are averaged. "
    return cut_note(len(bands), len(axis.rows), f"most telling {axis.name} values")
