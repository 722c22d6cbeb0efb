"""Matches a spec's features with the columns of some rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import Column, Kind
from nbsql.data.float32 import float32_edge
from nbsql.errors import Error
from nbsql.model.parameters import Edges
from nbsql.model.spec import Feature, Spec, Term, build_spec
from nbsql.options import ModelOptions, names_of, require
from nbsql.query.dialect import Dialect
from nbsql.query.source import CLASS, LONG_LABEL, WEIGHT, Source
from nbsql.query.sql import Sql

# The kinds of column that a feature of each kind can be read from.
READABLE: dict[Kind, tuple[Kind, ...]] = {
    "text": ("text", "integer", "number"),
    "integer": ("integer", "number", "boolean", "text"),
    "number": ("integer", "number", "boolean", "text"),
    "boolean": ("boolean", "integer", "number", "text"),
    "date": ("date", "timestamp", "text"),
    "timestamp": ("date", "timestamp", "text"),
}


@dataclass(frozen=True)
class Input:
    feature: Feature
    column: Column
    alias: Sql
    edges: tuple[tuple[float, ...], ...]  # for each split; if empty, a Bins relation has them
    counts_missing: bool
    has_key: bool
    has_number: bool

    @property
    def name(self) -> str:
        return self.feature.name


@dataclass(frozen=True)
class Shape:
    """Which optional columns the counts and weights have."""

    split: bool
    pairs: bool
    moments: bool

    @classmethod
    def of(cls, spec: Spec, split: bool = False) -> "Shape":
        return cls(split, bool(spec.pairs), bool(spec.treated("gaussian")))

    def only(self, types: dict[str, str]) -> dict[str, str]:
        moments = ("total", "squares", "mean", "curve")
        present = {"given": self.pairs, **dict.fromkeys(moments, self.moments)}
        split = {"split": "integer"} if self.split else {}
        return split | {name: type for name, type in types.items() if present.get(name, True)}


def spec_for(source: Source, options: ModelOptions) -> Spec:
    require(options.target, "Name the column that holds the class with --target.")
    if not source.long_value:
        target = source.column(options.target)
        return build_spec(options, source.name, target, source.columns, source.key_names)
    require(
        not (options.weight or options.text) and options.method == "naive",
        "--long rows cannot be used with --weight, --text or --method.",
    )
    options = replace(options, exclude=[*names_of(options.exclude), *names_of(source.split.group)])
    # Attributes are data here, so only those that the options name are known beforehand.
    named = [*options.named, options.target]
    columns = [Column(name, "text") for name in dict.fromkeys(named)]
    target = Column(options.target, source.long_value.kind)
    return build_spec(options, source.name, target, columns, long=True)


def readable(source: Source, name: str, kind: Kind) -> Column:
    column, dialect = source.column(name), source.dialect
    if column.form == "empty" or column.truth_keys:
        return column
    if kind == "text" and column.form == "time":
        return replace(column, kind="text", form=None)
    if dialect.stored_type and kind != "text" and not is_same_family(column.kind, kind):
        # Every cell is parsed anyway, and strays are looked for, so its own kind does not rule.
        return replace(column, kind=kind, form=None, loose=True, checked=False)
    if column.loose:
        return column
    if column.kind not in READABLE[kind]:
        raise Error(
            f"The column {column.name!r} of {source.name} is of kind {column.kind}, but the"
            f" model needs {kind} there. Convert it in a --query."
        )
    if not can_parse(dialect, column.kind, kind):
        raise Error(
            f"nbsql cannot read the {column.kind} column {column.name!r} as a number on"
            f" {dialect.name}. Convert it in a --query, or --exclude it."
        )
    if column.kind == "text" and kind in ("date", "timestamp", "boolean"):
        return replace(column, kind=kind, form="text")
    return column


def is_same_family(one: Kind, other: Kind) -> bool:
    return one == other or {one, other} in ({"integer", "number"}, {"date", "timestamp"})


def can_parse(dialect: Dialect, stored: Kind, wanted: Kind) -> bool:
    if stored == "text" and wanted in ("integer", "number"):
        return bool(dialect.parse_number)
    if stored == "text" and wanted in ("date", "timestamp"):
        return bool(dialect.parse_timestamp)
    return stored != "timestamp" or bool(dialect.timestamp_seconds)


def bind(
    source: Source, spec: Spec, edges: Sequence[Edges] = (), terms: Iterable[Term] | None = None
) -> dict[str, Input]:
    """The inputs of these terms. `edges`, one set for each split, are written into the SQL."""
    if source.long_id:
        return {}
    needed = {name for term in (spec.terms if terms is None else terms) for name in term.features}
    inputs = {}
    for number, feature in enumerate(spec.features, 1):
        if feature.name not in needed:
            continue
        if feature.is_words and not source.dialect.words:
            raise Error(
                f"This SQL for {source.dialect.name} cannot split {feature.column!r} into the same"
                " words as other engines do. Put the words in a vertical table and use --long."
            )
        binned = feature.treatment == "bins"
        own_edges = tuple(each.get(feature.name, ()) for each in edges) if binned else ()
        has_key = feature.treatment == "category" or bool(own_edges)
        column = readable(source, feature.column, feature.kind)
        if own_edges and column.form == "float32":
            # Moving the edges costs nothing, while each cell would have to pass through text.
            own_edges = tuple(tuple(map(float32_edge, each)) for each in own_edges)
            column = replace(column, form=None)
        inputs[feature.name] = Input(
            feature,
            column,
            Sql(f"f{number}_{re.sub(r'[^a-z0-9]+', '_', feature.name.lower())[:20]}"),
            own_edges,
            counts_missing=spec.missing == "category" and feature.is_discrete,
            has_key=has_key,
            has_number=feature.is_numeric and not has_key,
        )
    return inputs


def target_of(source: Source, spec: Spec) -> tuple[Column, Kind]:
    if source.long_id:
        return source.column(LONG_LABEL.name), "text"
    return readable(source, spec.target, spec.target_kind), spec.target_kind


def weight_of(source: Source, spec: Spec) -> Column | None:
    return readable(source, spec.weight, "number") if spec.weight else None


def columns_read(source: Source, spec: Spec) -> list[Column]:
    """All the columns that training reads."""
    names = [] if source.long_id else [feature.column for feature in spec.features]
    names += [target_of(source, spec)[0].name, *([spec.weight] if spec.weight else [])]
    found = [source.column(name) for name in names]
    return list(dict.fromkeys([*([source.long_id] if source.long_id else []), *found]))


def labelled(
    source: Source,
    spec: Spec,
    keyed: Sequence[Input] = (),
    columns: Sequence[Column] | None = None,
    name: str = "RawData",
) -> Source:
    """The RawData stage."""
    if CLASS in source.marks:
        return source
    kept = columns_read(source, spec) if columns is None else columns
    (target, kind), weight = target_of(source, spec), weight_of(source, spec)
    facts = {"inputs": keyed, "columns": kept, "target": target, "kind": kind, "weight": weight}
    marks = (*source.marks, CLASS, *([WEIGHT] if weight else []))
    return replace(
        source.then(name, "rows/raw_data", name=Sql(name), **facts),
        columns=tuple(kept),
        marks=marks,
    )


def term_inputs(terms: Iterable[Term], inputs: dict[str, Input]) -> dict[str, list[Input]]:
    return {
        term.name: [inputs[name] for name in term.features]
        for term in terms
        if term.feature in inputs
    }
