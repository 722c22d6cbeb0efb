"""The survey of vertical rows, whose attributes stand where columns would."""

from dataclasses import replace
from typing import NamedTuple

from nbsql.data.census import FEW_VALUES, Census
from nbsql.data.columns import Column
from nbsql.errors import not_found
from nbsql.model.spec import Feature, Spec
from nbsql.options import names_of
from nbsql.query.cell import Cell, is_mark, parsed_seconds
from nbsql.query.sql import Sql
from nbsql.sources.checks import attributes
from nbsql.train.identifiers import identifier_reason, without_identifiers
from nbsql.train.limits import refuse_size
from nbsql.train.training import Training
from nbsql.train.varieties import Variety

FIRST_CELLS = 1000


class Attribute(NamedTuple):
    """A row of survey/attribute_census.sql."""

    name: str
    filled: int
    different: int
    marks: int
    different_marks: int
    numbers: int
    fractions: int
    codes: int
    dates: int
    times: int
    span: float | None

    def census(self) -> Census:
        return Census(
            cells=int(self.filled - self.marks),
            different=int(self.different - self.different_marks),
            numbers=int(self.numbers),
            fractions=int(self.fractions),
            codes=int(self.codes),
            dates=int(self.dates),
            times=int(self.times),
        )


def judge_attributes(training: Training) -> Spec:
    """Each attribute is judged as a column of its values would be."""
    spec, options = training.spec, training.options
    refuse_absent(training)
    few = min(FEW_VALUES, options.bins)
    features, reasons = dict(spec.by_name), {}
    for attribute in varied_attributes(training, few):
        name, census = attribute.name, attribute.census()
        if name in names_of(options.calendar):
            continue
        if name == spec.target or name in spec.excluded or not (spec.long or name in features):
            continue
        kind = census.kind_of_text() if census.different > few else "text"
        variety = Variety(int(attribute.filled), int(attribute.different))
        if kind != "text":
            variety = Variety(census.cells, census.different, span=float(attribute.span or 0))
        reason = identifier_reason(name, kind, variety, training.all_rows)
        is_category = name not in features or features[name].treatment == "category"
        if reason and name not in options.named:
            reasons[name] = reason
        elif is_category and kind != "text" and name not in names_of(options.categorical):
            features[name] = Feature(name, name, kind, "bins")
        elif is_category:
            refuse_size(name, int(attribute.different), classes=2)
        elif kind in ("date", "timestamp"):
            features[name] = replace(features[name], kind=kind)
    return without_identifiers(replace(spec, features=tuple(features.values())), reasons)


def refuse_absent(training: Training) -> None:
    source = training.source
    named = training.options.named + names_of(source.split.group)
    present = attributes(training.session, source) if named else []
    for name in named:
        if name not in present:
            raise not_found("attribute", name, present, source.name)


def varied_attributes(training: Training, few: int) -> list[Attribute]:
    """Those with more than so few values."""
    session, rows = training.session, training.rows()
    dialect, val = rows.dialect, Sql("val")
    first_cells = dialect.first_rows(Sql("Vertical"), FIRST_CELLS)
    query = rows.statement("Survey", rows.render("survey/usual_values", first_rows=first_cells))
    seen: dict[str, int] = dict(session.rows(query))
    usual = sorted(seen, key=lambda value: -seen[value])[:few]

    number = moment = dialect.null("double")
    if dialect.can(dialect.parse_number):
        number = Cell(dialect, Column("val", "text"), val).number()
    if dialect.can(dialect.parse_timestamp):
        moment = parsed_seconds(dialect, val)
    select = rows.render(
        "survey/attribute_census",
        few=few,
        usual=usual or ["-"],
        number=number,
        moment=moment,
        is_mark=is_mark(dialect, val),
    )
    return sorted(map(Attribute._make, session.rows(rows.statement("Survey", select))))
