"""A model as the rows of its tables."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import Any, NamedTuple

from nbsql.model.parameters import Counts, Edges, Gaussian, Learned, Parameters, is_open_end
from nbsql.model.spec import BY_CHARACTER, NOTHING, Spec
from nbsql.storage.fingerprints import layout_fingerprint, rules_fingerprint
from nbsql.storage.integrity import (
    expect,
    finite,
    moment,
    parse_spec,
    refusing_damage,
    verified,
    with_verified_weights,
)
from nbsql.storage.migration import upgraded_model, upgraded_spec
from nbsql.storage.versions import has_learned_weights, known_version, lowest_version

# The first column of storage/read.sql.
INFO, BINS, COUNTS, WEIGHTS = 1, 2, 3, 4


class Info(NamedTuple):
    item: str
    name: str
    kind: Any = None
    detail: Any = None  # JSON


class Stored(NamedTuple):
    """A row of storage/read.sql. What its four texts and three numbers are depends on the part."""

    part: int
    texts: Sequence[Any]
    numbers: Sequence[Any]


class Heading(NamedTuple):
    """What can be told of a model without its counts."""

    spec: Spec
    fitted_at: datetime | None


def part_of(rows: Iterable[Sequence[Any]], part: int) -> list[Stored]:
    return [Stored(row[0], texts=row[1:5], numbers=row[5:]) for row in rows if row[0] == part]


def info_rows(
    spec: Spec, edges: Edges, learned_weights: int = 0, fitted_at: datetime | None = None
) -> list[tuple[Any, ...]]:
    def detail(facts: dict[str, object]) -> str:
        return json.dumps(facts, ensure_ascii=False)

    rows = [
        Info("format", str(lowest_version(spec)), NOTHING, detail(settings(spec))),
        Info("source", spec.source),
        Info("target", spec.target, spec.target_kind),
        Info("layout", layout_fingerprint(spec, edges)),
        Info("layout", rules_fingerprint(spec, edges)),
    ]
    for feature in spec.features:
        facts: dict[str, object] = {"kind": feature.kind, "treatment": feature.treatment}
        if feature.column != feature.name:
            facts["column"] = feature.column
        family = feature.family
        if feature.is_words and spec.splits_characters:
            family += BY_CHARACTER
        rows.append(Info("feature", feature.name, family, detail(facts)))
    if spec.long:  # tells a blind script that the list above is not all
        rows.append(Info("feature", "(any attribute)", "text"))
    for pair in spec.pairs:
        rows.append(Info("pair", pair.name, detail=detail(asdict(pair))))
    if learned_weights:  # which nothing could work out again, so a reader checks their number
        rows.append(Info("learned", str(learned_weights)))
    if fitted_at:
        rows.append(Info("fitted_at", str(int(fitted_at.timestamp()))))
    return [(seq, *row) for seq, row in enumerate(rows)]


def settings(spec: Spec) -> dict[str, object]:
    """Those that differ from their defaults, and always the smoothing."""
    result = {}
    for name, value in spec.settings().items():
        if name == "smoothing" or value != spec.default_of(name):
            result[name] = value
    return result


def heading_from_rows(rows: Iterable[Sequence[Any]], place: str) -> Heading:
    info = info_in(rows)
    with refusing_damage(place):
        named = {row.item: row.name for row in info}
        parse = upgraded_spec if known_version(named["format"], place) == 1 else parse_spec
        fitted_at = moment(named["fitted_at"]) if "fitted_at" in named else None
        return Heading(parse(stored_spec(info)), fitted_at)


def from_rows(rows: Sequence[Sequence[Any]], place: str) -> Parameters:
    info = info_in(rows)
    named = {row.item: row.name for row in info}
    spec, fitted_at = heading_from_rows(rows, place)
    with refusing_damage(place):
        counts = Counts.from_rows(row[1:] for row in rows if row[0] == COUNTS)
        edges = edges_in(rows, spec)
        if named["format"] == "1":
            model = upgraded_model(stored_spec(info), edges, counts)
        else:
            model = verified(spec, edges, counts)
        if has_learned_weights(spec) and not model.learned:
            weights = [row[1:] for row in rows if row[0] == WEIGHTS]
            check_number_of_weights(len(weights), expected=int(named["learned"]))
            model = with_verified_weights(model, learned_from(weights, model.classes))
    model.fitted_at = fitted_at
    return model


def info_in(rows: Iterable[Sequence[Any]]) -> list[Info]:
    in_order = sorted(part_of(rows, INFO), key=lambda row: row.numbers[0])
    return [Info._make(row.texts) for row in in_order]


def stored_spec(info: Sequence[Info]) -> dict[str, Any]:
    """In the form that a file has it."""
    named = {row.item: row for row in info}
    spec: dict[str, Any] = json.loads(named["format"].detail)
    spec.update(source=named["source"].name, features=[], pairs=[])
    spec.update(target=named["target"].name, target_kind=named["target"].kind)
    for row in info:
        if row.item == "pair":
            spec["pairs"].append(json.loads(row.detail))
        elif row.item == "feature" and row.detail:
            facts = json.loads(row.detail)
            spec["features"].append({"name": row.name, "column": row.name, **facts})
    return spec


def edges_in(rows: Iterable[Sequence[Any]], spec: Spec) -> dict[str, list[float]]:
    edges: dict[str, list[float]] = {name: [] for name in spec.numeric}
    for row in part_of(rows, BINS):
        attribute = row.texts[0]
        _low, high, centre = row.numbers
        if centre is not None:
            edges[attribute].append(centre)
        elif not is_open_end(high):
            edges[attribute].append(high)
    return {name: sorted(own) for name, own in edges.items()}


def check_number_of_weights(found: int, expected: int) -> None:
    expect(found, "its weights are gone, or the script of an older emit export left them out")
    expect(found == expected, f"it has {found:,} of {expected:,} weights")


def learned_from(rows: Sequence[Sequence[Any]], classes: Sequence[str]) -> Learned:
    """From rows of attribute, value, given, class, weight, mean and curve."""
    indexes = {label: index for index, label in enumerate(classes)}
    learned = Learned(cells={})
    lacking: list[Any] = [None] * len(classes)
    for attribute, value, given, label, weight, mean, curve in rows:
        by_value = learned.cells.setdefault(attribute, {})
        key = (value, NOTHING if given is None else given)
        if key not in by_value:
            by_value[key] = lacking.copy()
        by_value[key][indexes[label]] = weight
        if curve is not None:
            curves = learned.gaussians.setdefault(attribute, lacking.copy())
            curves[indexes[label]] = Gaussian(finite(mean), finite(curve))
    return learned
