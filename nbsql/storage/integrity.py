"""Checks a model that was read from storage. Afterwards its contents are only quoted as data."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from itertools import pairwise
from typing import Any, get_args

from nbsql.data.columns import Kind
from nbsql.errors import Error
from nbsql.model.parameters import Counts, Parameters
from nbsql.model.spec import (
    MISSING,
    NOTHING,
    PRIOR,
    Feature,
    Spec,
    Term,
    Treatment,
    keys_in,
)
from nbsql.options import ModelOptions

VERSION = 1  # of the stored formats


def check_version(version: object, place: str) -> None:
    if str(version) != str(VERSION):
        raise Error(
            f"The model {place} has format version {version!r}, and this nbsql reads version"
            f" {VERSION}. Upgrade nbsql, or fit the model again with --replace."
        )


def refuse_other_model(stored: Spec, new: Spec, place: object) -> None:
    if (stored.source, stored.target) != (new.source, new.target):
        raise Error(
            f"{place} is a model of {stored.target!r} in {stored.source}. Choose another --model,"
            " or add --replace to overwrite it."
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
    features = tuple(
        Feature(text(each["name"]), text(each["column"]), each["kind"], each["treatment"])
        for each in stored["features"]
    )
    pairs = tuple(
        Term(text(each["feature"]), tuple(map(text, each["given"]))) for each in stored["pairs"]
    )
    stored.update(features=features, pairs=pairs)
    expect(not stored.pop("bias", None), "it has a bias")  # a key that version 1 left empty
    stored["excluded"] = tuple(map(text, stored.get("excluded", ())))
    for name in "priors", "strengths":
        stored[name] = {text(key): finite(value) for key, value in stored.get(name, {}).items()}
    for name in {"floor", "alpha", "word_alpha"} & stored.keys():
        stored[name] = finite(stored[name])
    spec = Spec(**stored)
    check_spec(spec)
    return spec


def check_spec(spec: Spec) -> None:
    features, pairs = spec.features, spec.pairs
    kinds = set(get_args(Kind)) - {"other"}
    choices = {each.name: each.metadata.get("choices", ()) for each in fields(ModelOptions)}
    expect(spec.method in choices["method"], "bad method")
    expect(spec.smoothing in choices["smoothing"], "bad smoothing")
    expect(spec.word_smoothing in choices["smoothing"], "bad word_smoothing")
    expect(spec.missing in choices["missing"], "bad missing")
    for name in spec.source, spec.target, spec.weight or "":
        text(name)
    expect(type(spec.splits_characters) is bool, "bad rule for words")
    expect(spec.target_kind in kinds, "bad target kind")
    expect(
        all(f.kind in kinds and f.treatment in get_args(Treatment) for f in features), "bad feature"
    )
    expect(len({term.name for term in spec.terms}) == len(spec.terms), "a feature is repeated")
    expect(all(spec.by_name[n].is_discrete for pair in pairs for n in pair.features), "bad pair")
    amounts = [spec.floor, spec.alpha, spec.word_alpha, *spec.priors.values()]
    expect(min(amounts) > 0 and spec.floor < 1, "a probability is out of range")


def verified(spec: Spec, stored_edges: dict[str, list[float]], counts: Counts) -> Parameters:
    """The checks that real counts always pass, which catch most edits and torn files."""
    edges = {name: tuple(map(finite, stored_edges[name])) for name in spec.numeric}
    for name, own in edges.items():
        expect(all(low < high for low, high in pairwise(own)), f"{name!r} has edges out of order")
    expect({type(key) for cell in counts.freq for key in cell} <= {str}, "a key is not text")
    expect(set(map(type, counts.freq.values())) <= {int, float}, "a count is not a number")
    expect(all(0 < freq < 1e100 for freq in counts.freq.values()), "a count is out of range")
    counts.freq = {cell: float(freq) for cell, freq in counts.freq.items()}
    counts.moments = {cell: (finite(a), finite(b)) for cell, (a, b) in counts.moments.items()}
    parameters = Parameters(spec, edges, counts)
    expect(len(parameters.classes) > 1, "it has fewer than two classes")
    expect(not spec.priors or spec.priors.keys() == parameters.class_rows.keys(), "bad priors")
    check_keys(parameters)
    gaussians = set(spec.treated("gaussian"))
    with_moments = {cell for cell in counts.freq if cell[0] in gaussians}
    expect(counts.moments.keys() == with_moments, "bad moments")
    expect(parameters.is_consistent(), "its counts do not add up")
    return parameters


def check_keys(parameters: Parameters) -> None:
    spec, edges, counts = parameters.spec, parameters.edges, parameters.counts
    terms = {term.name: term for term in spec.terms}
    known = {name: {value for value, _ in counts.of(name)} for name in spec.by_name}
    for name in spec.treated("bins"):
        expect(known[name] <= {MISSING, *map(str, range(1, len(edges[name]) + 2))}, "unknown bin")
    for attribute, by_value in counts.by_attribute.items():
        listed = attribute in terms or attribute == PRIOR or spec.long
        expect(listed, f"{attribute!r} is no feature")
        if attribute not in terms or not terms[attribute].given:
            expect(all(given == NOTHING for _, given in by_value), "a single has a parent")
            continue
        for value, given in by_value:
            features = terms[attribute].features
            parts = zip(features, keys_in(value, given, len(features)), strict=True)
            expect(all(key in known[name] for name, key in parts), "a pair has an unknown value")
