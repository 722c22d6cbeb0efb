"""The stored forms of a model: rows of its tables, a JSON file, and a DBA's saved export.

Whatever is read is checked here, and afterwards is only ever quoted as data.
"""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import MISSING as NO_DEFAULT
from dataclasses import asdict, fields
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args

from nbsql.columns import Kind
from nbsql.errors import Error
from nbsql.knowledge import LARGEST, Counts, Edges, Knowledge
from nbsql.options import ModelOptions
from nbsql.spec import MISSING, NOTHING, PARENT_SEPARATOR, PRIOR, Feature, Spec, Term, Treatment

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
        rows.append(("feature", each.name, each.family, facts))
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


def from_rows(rows: Sequence[Sequence[Any]], place: str) -> Knowledge:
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


def to_json(knowledge: Knowledge) -> str:
    """One count to a line, in a fixed order, so that two models can be compared with diff."""

    def dump(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    counts = [
        dump(
            [
                *cell,
                int(freq) if freq == int(freq) else freq,
                *knowledge.counts.moments.get(cell, ()),
            ]
        )
        for cell, freq in sorted(knowledge.counts.freq.items())
    ]
    head = {"format_version": VERSION, "spec": asdict(knowledge.spec), "edges": knowledge.edges}
    lines = [f" {dump(name)}: {dump(value)},\n" for name, value in head.items()]
    return "{\n" + "".join(lines) + ' "counts": [\n  ' + ",\n  ".join(counts) + "\n ]\n}\n"


def read_file(path: Path) -> Knowledge:
    try:
        content = path.read_bytes()
    except OSError as failure:
        raise Error(f"Cannot read the model file {path}: {failure.strerror}.") from None
    with refusing_damage(str(path)):
        lines = EXPORT_LINE.findall(content.replace(b"\0", b""))  # UTF-16 too: it is all ASCII
        if lines and b'"format_version"' not in content:
            return from_export(lines, str(path))
        stored = json.loads(content)
        check_version(stored["format_version"], str(path))
        counts = Counts()
        for attribute, value, given, label, freq, *moments in stored["counts"]:
            counts.freq[attribute, value, given, label] = freq
            if moments:
                total, squares = moments
                counts.moments[attribute, value, given, label] = (total, squares)
        return verified(parse_spec(stored["spec"]), stored["edges"], counts)


def from_export(lines: list[tuple[bytes, bytes, bytes]], place: str) -> Knowledge:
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


@contextmanager
def refusing_damage(place: str) -> Iterator[None]:
    try:
        yield
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as flaw:
        cause = f"{flaw} is missing" if isinstance(flaw, KeyError) else str(flaw)[:200]
        raise Error(
            f"{place} is damaged, or is not an nbsql model: {cause}. Fit it again."
        ) from None


def expect(condition: object, flaw: str) -> None:
    if not condition:
        raise ValueError(flaw)


def finite(value: Any) -> float:
    expect(type(value) in (int, float) and math.isfinite(value), f"{value!r} is not a number")
    return float(value)


def text(value: Any) -> str:
    expect(type(value) is str, f"{value!r} is not text")
    return str(value.encode().decode())  # a lone surrogate cannot be sent to a database


def parse_spec(stored: dict[str, Any]) -> Spec:
    stored["features"] = features = tuple(
        Feature(text(each["name"]), text(each["column"]), each["kind"], each["treatment"])
        for each in stored["features"]
    )
    stored["pairs"] = pairs = tuple(
        Term(text(each["feature"]), tuple(map(text, each["given"]))) for each in stored["pairs"]
    )
    stored["excluded"] = tuple(map(text, stored.get("excluded", ())))
    for name in "priors", "strengths", "bias":
        stored[name] = {text(key): finite(value) for key, value in stored.get(name, {}).items()}
    for name in {"floor", "alpha", "word_alpha"} & stored.keys():
        stored[name] = finite(stored[name])
    spec = Spec(**stored)

    kinds = set(get_args(Kind)) - {"other"}
    choices = {each.name: each.metadata.get("choices") for each in fields(ModelOptions)}
    for name in "method", "smoothing", "word_smoothing", "missing":
        expect(getattr(spec, name) in (choices[name.removeprefix("word_")] or ()), f"bad {name}")
    for name in spec.source, spec.target, spec.weight or "":
        text(name)
    expect(spec.target_kind in kinds, "bad target kind")
    expect(
        all(f.kind in kinds and f.treatment in get_args(Treatment) for f in features), "bad feature"
    )
    expect(len({term.name for term in spec.terms}) == len(spec.terms), "a feature is repeated")
    expect(all(spec.by_name[n].is_discrete for pair in pairs for n in pair.features), "bad pair")
    amounts = [spec.floor, spec.alpha, spec.word_alpha, *spec.priors.values()]
    expect(min(amounts) > 0 and spec.floor < 1, "a probability is out of range")
    return spec


def verified(spec: Spec, stored_edges: dict[str, list[float]], counts: Counts) -> Knowledge:
    """The checks that real counts always pass, which catch most edits and torn files."""
    edges = {
        name: tuple(map(finite, stored_edges[name])) for name in spec.treated("bins", "gaussian")
    }
    for name, own in edges.items():
        expect(all(low < high for low, high in pairwise(own)), f"{name!r} has edges out of order")
    for cell, freq in counts.freq.items():
        expect(all(type(key) is str for key in cell), f"{cell!r} is not text")
        counts.freq[cell] = finite(freq)
        expect(freq > 0, "a count is not above 0")
    counts.moments = {cell: (finite(a), finite(b)) for cell, (a, b) in counts.moments.items()}
    knowledge = Knowledge(spec, edges, counts)
    expect(len(knowledge.classes) > 1, "it has fewer than two classes")
    expect(not spec.priors or spec.priors.keys() == knowledge.class_rows.keys(), "bad priors")
    terms = {term.name: term for term in spec.terms}
    known = {name: {value for value, _ in counts.of(name)} for name in spec.by_name}
    for name in spec.treated("bins"):
        expect(known[name] <= {MISSING, *map(str, range(1, len(edges[name]) + 2))}, "unknown bin")
    for attribute, by_value in counts.by_attribute.items():
        expect(
            attribute in terms or attribute == PRIOR or spec.long, f"{attribute!r} is no feature"
        )
        term = terms.get(attribute, Term(attribute))
        for value, given in by_value:
            keys = (value, *given.split(PARENT_SEPARATOR, len(term.given) - 1))
            parts = zip(term.features, keys, strict=True)
            expect(
                all(k in known[n] for n, k in parts) if term.given else given == NOTHING, "bad pair"
            )
    bells = set(spec.treated("gaussian"))
    expect(
        counts.moments.keys() == {cell for cell in counts.freq if cell[0] in bells}, "bad moments"
    )
    expect(knowledge.is_consistent(), "its counts do not add up")
    return knowledge
