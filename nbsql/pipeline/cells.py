"""Makes rows vertical: a cell for each row and attribute, with its numbers put in their bins."""

from collections.abc import Iterable, Sequence

from nbsql.errors import UsageError
from nbsql.model.parameters import LARGEST, Edges
from nbsql.model.spec import NOTHING, PRIOR, Spec
from nbsql.query.inputs import Input, Shape
from nbsql.query.source import SPLIT, Source
from nbsql.query.sql import Sql

BIN_TYPES = {
    "attribute": "text",
    "val": "text",
    "low": "double",
    "high": "double",
    "centre": "double",
}


def cells(
    source: Source,
    spec: Spec,
    name: str,
    keep: Sequence[Sql],
    terms: dict[str, list[Input]],
    bins: Sql | None = None,
    numbers: Sequence[str] = (),
    shown: bool = False,
    blind: bool = False,
) -> Source:
    """A stage of (attribute, val, x) rows. With `numbers`, of just those attributes."""
    vertical = None
    if source.long_id:
        refuse_unfit_for_long(source, spec)
        categories = [f for f in spec.features if f.treatment == "category"]
        vertical = {
            "numbers": None if blind else spec.treated("bins", "gaussian"),
            "dates": [f.name for f in spec.features if f.is_numeric and f.family == "date"],
            "numeric_keys": [f.name for f in categories if f.family == "number"],
            "booleans": [f.name for f in categories if f.kind == "boolean"],
            "skipped": [spec.target or PRIOR, *spec.excluded],
            "only": numbers or ([] if spec.long or blind else list(spec.by_name)),
        }
    firsts = [inputs[0] for inputs in terms.values() if inputs]
    return source.add(
        "rows/cells",
        name=Sql(name),
        keep=list(keep),
        terms={k: v for k, v in terms.items() if not v or v[0].feature.treatment != "multinomial"},
        texts=[input for input in firsts if input.feature.is_words],
        word_rules=[False, True] if source.word_rule_in else [spec.splits_characters],
        vertical=vertical,
        shape=Shape.of(spec, SPLIT in keep),
        bins=bins,
        numbers=bool(bins or numbers),
        shown=shown,
    )


def refuse_unfit_for_long(source: Source, spec: Spec) -> None:
    if spec.pairs or spec.missing == "category" or any(f.is_words for f in spec.features):
        raise UsageError("--long rows cannot carry pairs, words or missing values as a category.")
    for feature in spec.features:
        can_parse = feature.is_numeric and source.dialect.parse_timestamp
        if feature.family == "date" and not can_parse:
            raise UsageError(f"These --long rows cannot carry the dates of {feature.name!r}.")


def bin_rows(
    spec: Spec, edges: Edges, names: Iterable[str]
) -> list[tuple[str | float | None, ...]]:
    rows: list[tuple[str | float | None, ...]] = []
    for name in names:
        own = edges.get(name, ())
        if spec.by_name[name].treatment == "gaussian":
            rows.append((name, NOTHING, -LARGEST, LARGEST, own[0] if own else 0.0))
        else:
            bounds = zip((-LARGEST, *own), (*own, LARGEST), strict=True)
            rows += [(name, str(n), low, high, None) for n, (low, high) in enumerate(bounds, 1)]
    return rows


def with_bins(source: Source, spec: Spec, edges: Edges) -> tuple[Source, Sql | None]:
    """A Bins stage of constants, for the features whose edges are not written into expressions."""
    names = spec.treated("bins", "gaussian") if source.long_id else spec.treated("gaussian")
    if not names:
        return source, None
    return source.with_constants("Bins", BIN_TYPES, bin_rows(spec, edges, names)), Sql("Bins")
