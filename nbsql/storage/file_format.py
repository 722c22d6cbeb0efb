"""A model as a file: JSON, or a DBA's saved export of its tables."""

import json
import re
from dataclasses import asdict
from pathlib import Path

from nbsql.errors import Error
from nbsql.model.parameters import Counts, Parameters
from nbsql.storage.integrity import (
    VERSION,
    check_version,
    expect,
    parse_spec,
    refusing_damage,
    verified,
)
from nbsql.storage.table_format import from_rows

EXPORT_LINE = re.compile(rb"nbsql:(\d):(\d+):([-+.:\w]+?):end")


def is_file(model: str | Path) -> bool:
    """Whether --model names a file. A DBA's export may be saved under another suffix."""
    suffix = Path(model).suffix.lower()
    return suffix == ".json" or (suffix in (".csv", ".tsv", ".txt") and Path(model).is_file())


def to_json(parameters: Parameters) -> str:
    """One count to a line, in a fixed order, so that two models can be compared with diff."""

    def dump(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    counts = []
    for cell, freq in sorted(parameters.counts.freq.items()):
        number = int(freq) if freq == int(freq) else freq
        counts.append(dump([*cell, number, *parameters.counts.moments.get(cell, ())]))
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
