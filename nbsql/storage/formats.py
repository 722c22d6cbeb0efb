"""The stored forms of a model: rows of its tables, a JSON file, and a DBA's saved export."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import MISSING as NO_DEFAULT
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from nbsql.errors import Error
from nbsql.model.parameters import LARGEST, Counts, Edges, Parameters
from nbsql.model.spec import BY_CHARACTER, NOTHING, Spec
from nbsql.storage.integrity import expect, parse_spec, refusing_damage, verified

VERSION = 1
EXPORT_LINE = re.compile(rb"nbsql:(\d):(\d+):([-+.:\w]+?):end")


def is_file(model: str | Path) -> bool:
    """Whether --model names a file. A DBA's export may be saved under another suffix."""
    suffix = Path(model).suffix.lower()
    return suffix == ".json" or (suffix in (".csv", ".tsv", ".txt") and Path(model).is_file())


def info_rows(spec: Spec, edges: Edges) -> list[tuple[object, ...]]:
    own_rows = ("source", "target", "target_kind", "features", "pairs", "strengths")
    settings = {
        each.name: value
        for each in fields(spec)
        if each.name not in own_rows
        and (value := getattr(spec, each.name))
        and (each.default is NO_DEFAULT or value != each.default or each.name == "smoothing")
    }

    def detail(name: str, **facts: object) -> str:
        strength = {"strength": spec.strengths[name]} if name in spec.strengths else {}
        return json.dumps(facts | strength, ensure_ascii=False)

    rows: list[tuple[object, ...]] = [
        ("format", str(VERSION), NOTHING, json.dumps(settings, ensure_ascii=False)),
        ("source", spec.source, None, None),
        ("target", spec.target, spec.target_kind, None),
        ("layout", spec.layout(edges), None, None),
        ("layout", spec.rules(edges), None, None),
    ]
    for each in spec.features:
        column = {} if each.column == each.name else {"column": each.column}
        facts = detail(each.name, kind=each.kind, treatment=each.treatment, **column)
        by_character = each.is_words and spec.splits_characters
        family = each.family + BY_CHARACTER if by_character else each.family
        rows.append(("feature", each.name, family, facts))
    if spec.long:  # tells a blind script that the list above is not all
        rows.append(("feature", "(any attribute)", "text", None))
    rows += [("pair", pair.name, None, detail(pair.name, **asdict(pair))) for pair in spec.pairs]
    return [(seq, *row) for seq, row in enumerate(rows)]


def spec_from_rows(rows: Iterable[Sequence[Any]], place: str) -> Spec:
    """From the rows of store/read.sql."""
    info = [row[1:5] for row in sorted((r for r in rows if r[0] == 1), key=lambda row: row[5])]
    with refusing_damage(place):
        named = {item: (name, kind, detail) for item, name, kind, detail in info}
        check_version(named["format"][0], place)
        spec = json.loads(named["format"][2])
        spec.update(source=named["source"][0], features=[], pairs=[], strengths={})
        spec["target"], spec["target_kind"], _ = named["target"]
        for item, name, _, detail in info:
            if item in ("feature", "pair") and detail:
                facts = json.loads(detail)
                if "strength" in facts:
                    spec["strengths"][name] = facts.pop("strength")
                own = {"name": name, "column": name} if item == "feature" else {}
                spec[f"{item}s"].append(own | facts)
        return parse_spec(spec)


def from_rows(rows: Sequence[Sequence[Any]], place: str) -> Parameters:
    spec, counts = spec_from_rows(rows, place), Counts()
    edges: dict[str, list[float]] = {name: [] for name in spec.treated("bins", "gaussian")}
    with refusing_damage(place):
        for part, attribute, value, given, label, first, second, third in rows:
            if part == 2 and (third is not None or second < LARGEST * 0.99):
                edges[attribute].append(second if third is None else third)
            elif part == 3:
                cell = (attribute, value, NOTHING if given is None else given, label)
                counts.freq[cell] = first
                if second is not None:
                    counts.moments[cell] = (second, third)
        return verified(spec, {name: sorted(own) for name, own in edges.items()}, counts)


def to_json(parameters: Parameters) -> str:
    """One count to a line, in a fixed order, so that two models can be compared with diff."""

    def dump(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    counts = [
        dump(
            [
                *cell,
                int(freq) if freq == int(freq) else freq,
                *parameters.counts.moments.get(cell, ()),
            ]
        )
        for cell, freq in sorted(parameters.counts.freq.items())
    ]
    spec = asdict(parameters.spec)
    if not spec["splits_characters"]:
        del spec["splits_characters"]
    head = {"format_version": VERSION, "spec": spec, "edges": parameters.edges}
    lines = [f" {dump(name)}: {dump(value)},\n" for name, value in head.items()]
    return "{\n" + "".join(lines) + ' "counts": [\n  ' + ",\n  ".join(counts) + "\n ]\n}\n"


def read_file(path: Path) -> Parameters:
    try:
        content = path.read_bytes()
    except OSError as failure:
        raise Error(f"Cannot read the model file {path}: {failure.strerror}.") from None
    return from_bytes(content, str(path))


def from_bytes(content: bytes, place: str) -> Parameters:
    with refusing_damage(place):
        lines = EXPORT_LINE.findall(content.replace(b"\0", b""))  # UTF-16 too: it is all ASCII
        if lines and b'"format_version"' not in content:
            return from_export(lines, place)
        stored = json.loads(content)
        check_version(stored["format_version"], place)
        counts = Counts()
        for attribute, value, given, label, freq, *moments in stored["counts"]:
            counts.freq[attribute, value, given, label] = freq
            if moments:
                total, squares = moments
                counts.moments[attribute, value, given, label] = (total, squares)
        return verified(parse_spec(stored["spec"]), stored["edges"], counts)


def from_export(lines: list[tuple[bytes, bytes, bytes]], place: str) -> Parameters:
    expect(len(lines) == int(lines[0][1]), f"it has {len(lines)} of {int(lines[0][1])} rows")
    rows = []
    for part, _, rest in lines:
        cells = rest.decode().split(":")
        texts = [None if cell == "-" else bytes.fromhex(cell).decode() for cell in cells[:4]]
        numbers = [None if cell == "-" else float(cell) for cell in cells[4:]]
        rows.append((int(part), *texts, *numbers))
    return from_rows(rows, place)


def check_version(version: object, place: str) -> None:
    if str(version) != str(VERSION):
        raise Error(
            f"The model {place} has format version {version!r}, and this nbsql reads version"
            f" {VERSION}. Upgrade nbsql, or fit the model again with --replace."
        )
