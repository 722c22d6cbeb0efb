"""Digests of a spec. The info table holds them, and SQL that was written for a model checks them.

Stored models, views and scripts all hold these digests, so the text that is hashed is part of the
format. It is spelt out here, and no change to the Spec class can alter it.
"""

import hashlib
import json

from nbsql.model.parameters import Edges
from nbsql.model.spec import Spec

VERSION_1_SETTINGS = (
    "long",
    "excluded",
    "method",
    "smoothing",
    "floor",
    "alpha",
    "word_smoothing",
    "word_alpha",
    "uniform",
    "priors",
    "missing",
    "weight",
)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def layout_fingerprint(spec: Spec, edges: Edges) -> str:
    """Of all that a query over the model's tables has built in."""
    facts: list[object] = [
        spec.target_kind.replace("integer", "number"),
        spec.missing,
        [(each.name, each.column, each.family, each.treatment) for each in spec.features],
        [term.name for term in spec.scoring_terms],
        sorted(edges.items()) if spec.pairs else None,
    ]
    if spec.splits_characters:
        facts.append("characters")
    return digest(repr(facts))


def rules_fingerprint(spec: Spec, edges: Edges) -> str:
    """Of all that a script which rewrites the weights has built in."""
    return digest(version_1_text(spec, edges) + later_settings(spec))


def version_1_text(spec: Spec, edges: Edges) -> str:
    """Frozen, down to its last two fields, which no model that can be updated ever filled."""
    settings = ", ".join(f"{name}={getattr(spec, name)!r}" for name in VERSION_1_SETTINGS)
    pairs = [f"Term(feature={pair.feature!r}, given={pair.given!r})" for pair in spec.pairs]
    pairs_text = pairs[0] + "," if len(pairs) == 1 else ", ".join(pairs)
    return (
        f"[{layout_fingerprint(spec, edges)!r}, Spec(source='', target={spec.target!r},"
        f" target_kind='text', features=(), {settings}, pairs=({pairs_text}),"
        " strengths={}, bias={})]"
    )


def later_settings(spec: Spec) -> str:
    """Any newer field of Spec, as canonical JSON. At its default it adds nothing."""
    hashed = (*VERSION_1_SETTINGS, "splits_characters")
    changed = {
        name: value
        for name, value in spec.settings().items()
        if name not in hashed and value != spec.default_of(name)
    }
    return json.dumps(changed, sort_keys=True, separators=(",", ":")) if changed else ""
