"""The survey of vertical rows, whose attributes stand where columns would."""

from dataclasses import replace

from nbsql.data.census import FEW_VALUES, Census
from nbsql.data.columns import Column
from nbsql.errors import not_found
from nbsql.model.spec import Feature, Spec
from nbsql.options import ModelOptions, names_of
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.train import checks
from nbsql.train.survey import Variety, identifier_reason, without_identifiers


def judge_attributes(
    session: Session, source: Source, spec: Spec, options: ModelOptions, rows: int
) -> Spec:
    """Each attribute of vertical rows is judged as a column of its values would be."""
    named = {*options.named, *names_of(source.split.group)}
    present = checks.attributes(session, source) if named else []
    for name in named - set(present):
        raise not_found("attribute", name, present, source.name)
    few = min(FEW_VALUES, options.bins)
    first = session.rows(source.query("Survey", source.render("rows/usual_values")))
    usual = [value for value, _ in sorted(first, key=lambda row: -row[1])[:few]] or ["-"]
    facts = {"val": Column("val", "text"), "few": few, "usual": usual}
    select = source.render("rows/attribute_census", **facts)
    features, reasons = dict(spec.by_name), {}
    for name, *counts, span in sorted(session.rows(source.query("Survey", select))):
        if name in (spec.target, *spec.excluded) or not (spec.long or name in features):
            continue
        filled, different, marks, different_marks, *shapes = map(int, counts)
        census = Census(filled - marks, different - different_marks, *shapes)
        kind = census.kind_of_text() if census.different > few else "text"
        variety = Variety(filled, different)
        if kind != "text":
            variety = Variety(census.cells, census.different, span=float(span or 0))
        reason = identifier_reason(name, kind, variety, rows)
        is_category = name not in features or features[name].treatment == "category"
        if reason and name not in options.named:
            reasons[name] = reason
        elif is_category and kind != "text" and name not in names_of(options.categorical):
            features[name] = Feature(name, name, kind, "bins")
        elif is_category:
            checks.refuse_size(name, different, classes=2)
        elif kind in ("date", "timestamp"):
            features[name] = replace(features[name], kind=kind)
    return without_identifiers(replace(spec, features=tuple(features.values())), reasons)
