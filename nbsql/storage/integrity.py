"""Checks a model that was read from storage. Afterwards its contents are only quoted as data."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from datetime import UTC, datetime
from itertools import chain, pairwise
from typing import Any, get_args

from nbsql.data.columns import Kind
from nbsql.errors import Error
from nbsql.model.parameters import Counts, Learned, Parameters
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


def moment(seconds: Any) -> datetime:
    """From the seconds since 1970, or from their text."""
    expect(0 <= int(seconds) < 1e11, "the time of its fit is out of range")
    return datetime.fromtimestamp(int(seconds), UTC)


def parse_spec(found: Mapping[str, Any]) -> Spec:
    stored = dict(found)
    features = tuple(
        Feature(text(each["name"]), text(each["column"]), each["kind"], each["treatment"])
        for each in stored["features"]
    )
    pairs = tuple(
        Term(text(each["feature"]), tuple(map(text, each["given"]))) for each in stored["pairs"]
    )
    stored.update(features=features, pairs=pairs)
    for name in "excluded", "unscored":
        stored[name] = tuple(map(text, stored.get(name, ())))
    stored["priors"] = {text(key): finite(value) for key, value in stored.get("priors", {}).items()}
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
    expect(set(spec.unscored) <= {term.name for term in spec.terms}, "bad unscored feature")
    amounts = [spec.floor, spec.alpha, spec.word_alpha, *spec.priors.values()]
    expect(min(amounts) > 0 and spec.floor < 1, "a probability is out of range")


def verified(spec: Spec, stored_edges: Mapping[str, list[float]], counts: Counts) -> Parameters:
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
    for name in spec.treated("bins"):
        bins = {MISSING, *map(str, range(1, len(edges[name]) + 2))}
        expect(all(value in bins for value, _ in counts.of(name)), "unknown bin")
    terms = {term.name: term for term in spec.terms}
    for attribute, by_value in counts.by_attribute.items():
        listed = attribute in terms or attribute == PRIOR or spec.long
        expect(listed, f"{attribute!r} is no feature")
        if attribute in terms and terms[attribute].given:
            check_pair_keys(terms[attribute], by_value, counts)
        else:
            expect(all(given == NOTHING for _, given in by_value), "a single has a parent")


def check_pair_keys(pair: Term, cells: Iterable[tuple[str, str]], counts: Counts) -> None:
    singles = [counts.of(name) for name in pair.features]
    for value, given in cells:
        for single, key in zip(singles, keys_in(value, given, len(singles)), strict=True):
            expect((key, NOTHING) in single, "a pair has an unknown value")


def with_verified_weights(model: Parameters, learned: Learned) -> Parameters:
    """Each learned weight is a number, for a class and a value that were counted."""
    spec, classes = model.spec, len(model.classes)
    expect((NOTHING, NOTHING) in learned.cells.get(PRIOR, ()), "the prior has no weights")
    pairs = {pair.name: pair for pair in spec.pairs}
    for attribute, by_value in learned.cells.items():
        expect(attribute not in spec.unscored, f"{attribute!r} is unscored, but has weights")
        if attribute in pairs:
            check_pair_keys(pairs[attribute], by_value, model.counts)
        else:
            is_counted = by_value.keys() <= model.counts.of(attribute).keys()
            expect(is_counted, f"{attribute!r} has a weight for an unknown value")
        expect(set(map(len, by_value.values())) == {classes}, "a class has no weight")
        weights = list(chain.from_iterable(by_value.values()))
        are_numbers = set(map(type, weights)) == {float} and all(map(math.isfinite, weights))
        expect(are_numbers, "a weight is missing, or is not a number")
    with_curves = learned.cells.keys() & set(spec.treated("gaussian"))
    expect(learned.gaussians.keys() == with_curves, "bad curves")
    for curves in learned.gaussians.values():
        expect(len(curves) == classes and all(each.curve >= 0 for each in curves), "bad curves")
    return replace(model, learned=learned)
