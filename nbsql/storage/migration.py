"""Opens a model of format version 1 as one of version 2, with the same answers.

Version 1 held only counts. The weights of a tuned model were the naive ones, each times the
strength of its term. Nothing that is stored is rewritten.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nbsql.model.parameters import Counts, Gaussian, Learned, Parameters
from nbsql.model.spec import Spec, Term
from nbsql.storage.integrity import expect, finite, parse_spec, text, verified
from nbsql.storage.versions import has_learned_weights
from nbsql.train.methods.naive import Naive


def upgraded_spec(stored: Mapping[str, Any]) -> Spec:
    expect(not stored.get("bias"), "it has a bias")  # a key that was always left empty
    spec = parse_spec({key: stored[key] for key in stored.keys() - {"bias", "strengths"}})
    strengths = strengths_in(stored)
    expect(has_learned_weights(spec) or not strengths, "only a tuned model has strengths")
    unscored = tuple(term.name for term in spec.terms if strengths.get(term.name) == 0)
    return replace(spec, unscored=unscored)


def upgraded_model(
    stored_spec: Mapping[str, Any], edges: Mapping[str, list[float]], counts: Counts
) -> Parameters:
    model = verified(upgraded_spec(stored_spec), edges, counts)
    if not has_learned_weights(model.spec):
        return model
    learned = strengthened(model, strengths_in(stored_spec))
    return replace(model, counts=without_pairs(model), learned=learned)


def strengths_in(stored: Mapping[str, Any]) -> dict[str, float]:
    """By term. A file lists them together, and an info table has each beside its term."""
    found = dict(stored.get("strengths", {}))
    for feature in stored["features"]:
        if "strength" in feature:
            found[feature["name"]] = feature["strength"]
    for pair in stored["pairs"]:
        if "strength" in pair:
            found[Term(pair["feature"], tuple(pair["given"])).name] = pair["strength"]
    strengths = {text(name): finite(strength) for name, strength in found.items()}
    expect(all(strength >= 0 for strength in strengths.values()), "a strength is negative")
    return strengths


def strengthened(model: Parameters, strengths: Mapping[str, float]) -> Learned:
    (naive,) = Naive().weights([model])
    learned = Learned(cells={})
    for name, by_value in naive.cells.items():
        strength = strengths.get(name, 1.0)  # the prior and words had none
        if not strength:
            continue
        learned.cells[name] = {
            key: [weight * strength for weight in weights] for key, weights in by_value.items()
        }
        if name in naive.gaussians:
            learned.gaussians[name] = [
                Gaussian(mean, curve * strength) for mean, curve in naive.gaussians[name]
            ]
    return learned


def without_pairs(model: Parameters) -> Counts:
    pairs = {pair.name for pair in model.spec.pairs}
    freq = {cell: n for cell, n in model.counts.freq.items() if cell[0] not in pairs}
    return Counts(freq, model.counts.moments)
