"""A model as the rows of its tables."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from nbsql.model.parameters import Counts, Edges, Parameters, is_open_end
from nbsql.model.spec import BY_CHARACTER, NOTHING, Spec
from nbsql.storage.fingerprints import layout_fingerprint, rules_fingerprint
from nbsql.storage.integrity import VERSION, check_version, parse_spec, refusing_damage, verified

# The first column of storage/read.sql.
INFO, BINS, COUNTS = 1, 2, 3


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


def part_of(rows: Iterable[Sequence[Any]], part: int) -> list[Stored]:
    return [Stored(row[0], texts=row[1:5], numbers=row[5:]) for row in rows if row[0] == part]


def info_rows(spec: Spec, edges: Edges) -> list[tuple[Any, ...]]:
    def detail(name: str, facts: dict[str, object]) -> str:
        if name in spec.strengths:
            facts["strength"] = spec.strengths[name]
        return json.dumps(facts, ensure_ascii=False)

    rows = [
        Info("format", str(VERSION), NOTHING, json.dumps(settings(spec), ensure_ascii=False)),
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
        rows.append(Info("feature", feature.name, family, detail(feature.name, facts)))
    if spec.long:  # tells a blind script that the list above is not all
        rows.append(Info("feature", "(any attribute)", "text"))
    for pair in spec.pairs:
        rows.append(Info("pair", pair.name, detail=detail(pair.name, asdict(pair))))
    return [(seq, *row) for seq, row in enumerate(rows)]


def settings(spec: Spec) -> dict[str, object]:
    """Those that differ from their defaults, and always the smoothing."""
    result = {}
    for name, value in spec.settings().items():
        if name == "smoothing" or value != spec.default_of(name):
            result[name] = value
    return result


def spec_from_rows(rows: Iterable[Sequence[Any]], place: str) -> Spec:
    in_order = sorted(part_of(rows, INFO), key=lambda row: row.numbers[0])
    info = [Info._make(row.texts) for row in in_order]
    with refusing_damage(place):
        named = {row.item: row for row in info}
        check_version(named["format"].name, place)
        spec = json.loads(named["format"].detail)
        spec.update(source=named["source"].name, features=[], pairs=[], strengths={})
        spec.update(target=named["target"].name, target_kind=named["target"].kind)
        for row in info:
            if row.item not in ("feature", "pair") or not row.detail:
                continue
            facts = json.loads(row.detail)
            if "strength" in facts:
                spec["strengths"][row.name] = facts.pop("strength")
            if row.item == "pair":
                spec["pairs"].append(facts)
            else:
                spec["features"].append({"name": row.name, "column": row.name, **facts})
        return parse_spec(spec)


def from_rows(rows: Sequence[Sequence[Any]], place: str) -> Parameters:
    spec = spec_from_rows(rows, place)
    edges: dict[str, list[float]] = {name: [] for name in spec.numeric}
    with refusing_damage(place):
        counts = Counts.from_rows(row[1:] for row in rows if row[0] == COUNTS)
        for row in part_of(rows, BINS):
            attribute = row.texts[0]
            _low, high, centre = row.numbers
            if centre is not None:
                edges[attribute].append(centre)
            elif not is_open_end(high):
                edges[attribute].append(high)
        return verified(spec, {name: sorted(own) for name, own in edges.items()}, counts)
