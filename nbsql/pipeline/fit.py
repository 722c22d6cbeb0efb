"""The stages that learn: Bins, Priors and AttrClass, Weights."""

from collections.abc import Sequence
from dataclasses import replace

from nbsql.data.columns import match_name
from nbsql.model.parameters import LARGEST, Edges
from nbsql.model.spec import PRIOR, Spec, Term
from nbsql.options import ModelOptions
from nbsql.pipeline.cells import cells, with_bins
from nbsql.pipeline.fast.bundles import Guesses, pack
from nbsql.query.inputs import Input, Shape, bind, labelled, target_of, term_inputs, weight_of
from nbsql.query.source import CLASS, SPLIT, WEIGHT, Source
from nbsql.query.sql import Sql

COUNT_TYPES = {
    **dict.fromkeys(("attribute", "val", "given", "class"), "text"),
    **dict.fromkeys(("freq", "total", "squares"), "double"),
}
WEIGHT_TYPES = {
    **dict.fromkeys(("attribute", "val", "given", "class"), "text"),
    **dict.fromkeys(("probability", "weight", "mean", "curve"), "double"),
}
CLASS_TYPES = {"class": "text", "class_rank": "integer", "freq": "double", "probability": "double"}
MOST_SCANS = 50  # a script with more terms than this counts them all in one scan


def counted_marks(source: Source) -> list[Sql]:
    return [mark for mark in source.marks if mark in (CLASS, SPLIT, WEIGHT)]


def given_edges(spec: Spec, options: ModelOptions) -> Edges:
    binned = spec.treated("bins")
    named = {match_name(name, binned): edges for name, edges in options.given_edges().items()}
    return {name: edges for name, edges in named.items() if name}


def bins_stage(
    source: Source,
    spec: Spec,
    names: Sequence[str],
    rule: str,
    bins: int,
    given: Edges | None = None,
    splits: int = 0,
    folds: int | None = None,
) -> Source:
    """Bins for these features. With `folds`, the rows are marked by fold and not by split."""
    given = given or {}
    learnt = [name for name in names if name not in given]
    if learnt:
        inputs = bind(source, spec, terms=map(Term, learnt))
        columns = [*(input.column for input in inputs.values()), *filter(None, [source.long_id])]
        source = labelled(source, spec, columns=list(dict.fromkeys(columns)))
        keep = counted_marks(source)
        terms = term_inputs(map(Term, learnt), inputs)
        source = cells(source, replace(spec, pairs=()), "Numbers", keep, terms, numbers=learnt)
    gaussians = spec.treated("gaussian")
    prefixes = [(split,) for split in range(1, splits + 1)] if SPLIT in source.marks else [()]
    return source.add(
        "fit/bins",
        shape=Shape.of(spec, SPLIT in source.marks),
        cut=[name for name in learnt if name not in gaussians],
        centred=[name for name in learnt if name in gaussians],
        given=[
            (*prefix, name, edge, None)
            for prefix in prefixes
            for name in given
            for edge in (*given[name], LARGEST)
        ],
        rule=rule,
        bins=bins,
        folds=folds,
        weighted=bool(spec.weight),
    )


def plain_counts(
    source: Source, spec: Spec, bins: Sql | None, edges: Edges | None = None
) -> Source:
    """AttrClass for a script: the article's query for each attribute, where that is workable."""
    inputs = bind(source, spec, [] if edges is None else [edges])
    terms = {PRIOR: [], **term_inputs(spec.terms, inputs)}
    direct = {name: each for name, each in terms.items() if all(one.has_key for one in each)}
    if len(direct) > MOST_SCANS or CLASS in source.marks or not source.dialect.bundle_cells:
        direct = {}
    rest = {name: each for name, each in terms.items() if name not in direct}
    keyed = list(dict.fromkeys(one for each in direct.values() for one in each))
    columns = [one.column for each in rest.values() for one in each]
    columns += filter(None, [source.long_id])
    source = labelled(source, spec, keyed, list(dict.fromkeys(columns)))
    return count_stage(source, spec, direct, rest, bins, bundled=False)


def bundled_counts(
    source: Source, spec: Spec, edges: Sequence[Edges], guesses: Guesses, parts: int = 1
) -> list[Source]:
    """AttrClass in few scans, dealt out to at most so many statements."""
    inputs = bind(source, spec, edges)
    terms = {**term_inputs(spec.terms, inputs), PRIOR: []}
    direct = {name: each for name, each in terms.items() if all(one.has_key for one in each)}
    direct = direct if source.dialect.bundle_cells else {}
    rest = {name: each for name, each in terms.items() if name not in direct}
    bundles = pack(direct, guesses, source.dialect)
    (target, kind), weight = target_of(source, spec), weight_of(source, spec)
    shape = Shape.of(spec, SPLIT in source.marks)
    facts = {"target": target, "kind": kind, "weight": weight, "shape": shape}
    if source.indirect or source.options.where or source.costly:
        parts = 1  # rows that depend on the clock may differ between two statements
    if source.costly:
        source = labelled(source, spec)
    result = []
    for part in range(max(1, min(parts, len(bundles)))):
        own, vertical = source, {} if part else rest
        if bundles:
            own = source.add("fit/count_bundles", bundles=bundles[part::parts], **facts)
        if vertical or source.long_id:
            own = labelled(own, spec)
        own, bins = with_bins(own, spec, edges[0])
        result.append(count_stage(own, spec, {}, vertical, bins, bundled=bool(bundles)))
    return result


def count_stage(
    source: Source,
    spec: Spec,
    direct: dict[str, list[Input]],
    vertical: dict[str, list[Input]],
    bins: Sql | None,
    bundled: bool,
) -> Source:
    has_cells = bool(vertical or source.long_id)
    if has_cells:
        keep = counted_marks(source)
        source = cells(source, spec, "Cells", keep, vertical, bins)
    shape = Shape.of(spec, SPLIT in source.marks)
    facts = {"terms": direct, "cells": has_cells, "bundled": bundled, "weighted": bool(spec.weight)}
    return source.add("fit/count", shape=shape, **facts)


def classes_stage(source: Source, spec: Spec, counts: Sql, split: bool = False) -> Source:
    return source.add("fit/classes", spec=spec, shape=Shape.of(spec, split), counts=counts)


def weights_stage(
    source: Source, spec: Spec, counts: Sql, classes: Sql, split: bool = False
) -> Source:
    facts = {"counts": counts, "classes": classes, "shape": Shape.of(spec, split)}
    pair_features = [(pair.name, pair.feature) for pair in spec.pairs]
    return source.add("fit/weights", spec=spec, pair_features=pair_features, **facts)
