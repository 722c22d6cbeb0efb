"""Has new rows spell their values as a model knows them."""

from collections.abc import Collection
from dataclasses import replace

from nbsql.data import values
from nbsql.data.columns import Column, Kind, match_name
from nbsql.data.float32 import as_meant
from nbsql.model.parameters import Parameters
from nbsql.query.source import LONG_LABEL, Source


def spelt_for(source: Source, parameters: Parameters, labelled: bool = False) -> Source:
    """With `labelled`, the rows' classes are read too."""
    spec = parameters.spec
    if labelled:
        label = source.column(LONG_LABEL.name if source.long else spec.target)
        label = respelt(label, spec.target_kind, parameters.classes)
        if label.kind == "text" and values.marks_mean_missing(parameters.classes):
            label = replace(label, marks_missing=spec.target_kind == "text" or bool(source.long))
        source = source.with_column(label)
    if source.long:
        return source
    attributes = list(parameters.counts.by_attribute)
    for column in source.columns:
        if column.kind not in ("boolean", "integer", "number"):
            continue
        name = match_name(column.name, attributes)
        feature = spec.by_name.get(name or "")
        if name and (feature is None or feature.treatment == "category"):
            known = [value for value, _ in parameters.counts.of(name)]
            source = source.with_column(respelt(column, feature.kind if feature else "text", known))
    return source


def respelt(column: Column, kind: Kind, known: Collection[str]) -> Column:
    numbers = [float(key) for key in known if values.NUMBER.fullmatch(key)]
    if column.form == "float32" and any(as_meant(each) != each for each in numbers):
        return replace(column, form=None)  # the model knows these floats widened
    may_be_truth = column.kind == "boolean" or (
        column.kind in ("integer", "number") and not numbers
    )
    if kind == "text" and may_be_truth and column.form != "empty":
        return replace(column, truth_keys=values.truth_keys(known))
    return column
