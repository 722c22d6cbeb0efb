"""Settles what --calendar makes of text, whose type does not say if it has dates, or times."""

from dataclasses import replace

from nbsql.data.columns import Kind
from nbsql.errors import Error
from nbsql.model.choosing import calendar_features, not_for_calendar
from nbsql.model.spec import Feature, Spec
from nbsql.query.cell import parsed_seconds
from nbsql.query.sql import Sql
from nbsql.sources.checks import attributes
from nbsql.train.training import Training


def settle_calendars(training: Training) -> Spec:
    """Until now, each text that --calendar names was taken for timestamps."""
    spec, source = training.spec, training.source
    texts = [
        feature.column
        for feature in spec.features
        if feature.treatment == "month"
        and (source.long or source.column(feature.column).kind == "text")
    ]
    if not texts:
        return spec
    taken = attributes(training.session, source) if source.long else list(source.by_name)
    features: list[Feature] = []
    for feature in spec.features:
        if feature.column not in texts:
            features.append(feature)
        elif feature.treatment == "month":  # it stands for all the parts of its column
            settled = replace(feature, kind=kind_of_dates(training, feature.column))
            features += calendar_features(settled, taken)
    return replace(spec, features=tuple(features))


def kind_of_dates(training: Training, name: str) -> Kind:
    rows = training.rows()
    dialect, source = rows.dialect, rows.source
    if not dialect.can(dialect.parse_timestamp):
        raise Error(
            f"nbsql cannot read the text in {name!r} as dates on {dialect.name}."
            " Convert it in a --query."
        )
    text = Sql("t.val") if source.long else rows.cell(source.column(name)).value
    select = rows.render(
        "survey/dates_in_text",
        rows=Sql("Vertical") if source.long else rows.rows,
        attribute=name if source.long else None,
        text=text,
        seconds=parsed_seconds(dialect, text),
    )
    [(dates, times)] = training.session.rows(rows.statement("Survey", select))
    if not dates:
        raise not_for_calendar(name)
    return "timestamp" if times else "date"
