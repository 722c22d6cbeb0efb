"""A model as a file: JSON, or a DBA's saved export of its tables."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from nbsql.errors import Error
from nbsql.model.parameters import CellWeights, Counts, Gaussian, Learned, Parameters
from nbsql.model.spec import Spec
from nbsql.storage.integrity import (
    expect,
    finite,
    moment,
    parse_spec,
    refusing_damage,
    verified,
    with_verified_weights,
)
from nbsql.storage.migration import upgraded_model
from nbsql.storage.table_format import from_rows
from nbsql.storage.versions import VERSION, has_learned_weights, known_version

dump = json.JSONEncoder(ensure_ascii=False).encode

EXPORT_LINE = re.compile(rb"nbsql:(\d):(\d+):([-+.:\w]+?):end")


def is_file(model: str | Path) -> bool:
    """Whether --model names a file. A DBA's export may be saved under another suffix."""
    suffix = Path(model).suffix.lower()
    return suffix == ".json" or (suffix in (".csv", ".tsv", ".txt") and Path(model).is_file())


def to_json(model: Parameters) -> str:
    """One cell to a line, in a fixed order, so that two models can be compared with diff."""
    members = {
        "format_version": dump(VERSION),
        "fitted_at": dump(int(model.fitted_at.timestamp()) if model.fitted_at else None),
        "spec": dump(spec_as_json(model.spec)),
        "edges": dump(model.edges),
        "counts": one_to_a_line(count_entries(model.counts)),
    }
    if model.learned:
        members["classes"] = dump(model.classes)
        if model.learned.gaussians:
            members["gaussians"] = dump(dict(sorted(model.learned.gaussians.items())))
        members["weights"] = one_to_a_line(weight_entries(model.learned.cells))
    lines = [f" {dump(name)}: {value}" for name, value in members.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def spec_as_json(spec: Spec) -> dict[str, object]:
    return {
        "source": spec.source,
        "target": spec.target,
        "target_kind": spec.target_kind,
        "features": [asdict(feature) for feature in spec.features],
        "pairs": [asdict(pair) for pair in spec.pairs],
        **spec.settings(),
    }


def one_to_a_line(entries: Iterable[object]) -> str:
    return "[\n  " + ",\n  ".join(map(dump, entries)) + "\n ]"


def count_entries(counts: Counts) -> Iterable[object]:
    for cell, freq in sorted(counts.freq.items()):
        number = int(freq) if freq == int(freq) else freq
        yield [*cell, number, *counts.moments.get(cell, ())]


def weight_entries(cells: CellWeights) -> Iterable[object]:
    for attribute in sorted(cells):
        for (value, given), weights in sorted(cells[attribute].items()):
            yield [attribute, value, given, *weights]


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
        return from_json(json.loads(content), place)


def from_json(stored: Mapping[str, Any], place: str) -> Parameters:
    version = known_version(stored["format_version"], place)
    counts = counts_in(stored)
    if version == 1:
        return upgraded_model(stored["spec"], stored["edges"], counts)
    model = verified(parse_spec(stored["spec"]), stored["edges"], counts)
    if has_learned_weights(model.spec):
        expect(stored["classes"] == model.classes, "its weights are of other classes")
        model = with_verified_weights(model, learned_in(stored))
    else:
        expect("weights" not in stored, f"a {model.spec.method} model has no learned weights")
    if stored["fitted_at"] is not None:
        model.fitted_at = moment(stored["fitted_at"])
    return model


def counts_in(stored: Mapping[str, Any]) -> Counts:
    counts = Counts()
    for attribute, value, given, label, freq, *moments in stored["counts"]:
        counts.freq[attribute, value, given, label] = freq
        if moments:
            total, squares = moments
            counts.moments[attribute, value, given, label] = (total, squares)
    return counts


def learned_in(stored: Mapping[str, Any]) -> Learned:
    learned = Learned(cells={})
    for attribute, value, given, *weights in stored["weights"]:
        # A program that rewrites JSON may turn 0.0 into 0.
        numbers = [float(weight) if type(weight) is int else weight for weight in weights]
        learned.cells.setdefault(attribute, {})[value, given] = numbers
    expect(sum(map(len, learned.cells.values())) == len(stored["weights"]), "a weight is repeated")
    for name, curves in stored.get("gaussians", {}).items():
        learned.gaussians[name] = [Gaussian(finite(mean), finite(curve)) for mean, curve in curves]
    return learned


def from_export(lines: list[tuple[bytes, bytes, bytes]], place: str) -> Parameters:
    expect(len(lines) == int(lines[0][1]), f"it has {len(lines)} of {int(lines[0][1])} rows")
    rows = []
    for part, _, rest in lines:
        cells = rest.decode().split(":")
        texts = [None if cell == "-" else bytes.fromhex(cell).decode() for cell in cells[:4]]
        numbers = [None if cell == "-" else float(cell) for cell in cells[4:]]
        rows.append((int(part), *texts, *numbers))
    return from_rows(rows, place)
