"""Finds the cells that do not parse as their features need. They would count as missing."""

from dataclasses import dataclass, replace

from nbsql.data.columns import Column, Kind
from nbsql.model.spec import Spec
from nbsql.pipeline.inputs import bind
from nbsql.pipeline.long_cells import DATES, refuse_unfit_for_long
from nbsql.pipeline.raw_data import target_of
from nbsql.query.cell import Cell
from nbsql.query.dialect import in_message
from nbsql.query.expressions import in_groups
from nbsql.query.guards import insist_on_none
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql

MOST_AT_ONCE = 200  # columns that one subquery searches
LONG_READERS = {
    "number": Column("val", "text"),
    "date": DATES,
    "boolean": Column("val", "boolean", "text"),
}


@dataclass(frozen=True)
class Parsed:
    """A column whose cells may not all be what its feature needs."""

    cell: Cell
    as_truth: bool

    @property
    def name(self) -> str:
        return self.cell.column.name

    @property
    def kind(self) -> Kind:
        return "boolean" if self.as_truth else self.cell.column.kind

    @property
    def is_stray(self) -> Sql:
        return self.cell.is_stray(self.as_truth)

    @property
    def text(self) -> Sql:
        return self.cell.dialect.to_text(self.cell.value)


@dataclass(frozen=True)
class Search:
    what: str  # "column" or "attribute"
    kinds: dict[str, Kind]  # that each should have
    strays: Sql  # a subquery of (attribute, val)
    any_stray: Sql  # a shorter one, with a row for each


def stray_searches(rows: Relation, spec: Spec, labelled: bool) -> list[Search]:
    searches = []
    for group in in_groups(parsed_columns(rows.source, spec, labelled), MOST_AT_ONCE):
        conditions = [each.is_stray for each in group]
        search = Search(
            "column",
            kinds={each.name: each.kind for each in group},
            strays=rows.render("checks/strays", rows=rows.rows, columns=group),
            any_stray=rows.render("checks/any_stray", rows=rows.rows, conditions=conditions),
        )
        searches.append(search)
    if rows.source.long:
        searches += attribute_searches(rows, spec)
    return searches


def parsed_columns(source: Source, spec: Spec, labelled: bool) -> list[Parsed]:
    inputs = bind(source, spec, terms=spec.scoring_terms).values()
    found = [parsing(one.cell, one.feature.kind) for one in inputs]
    if labelled:
        target = target_of(source, spec)
        found.append(parsing(target.cell, target.kind))
    return list(dict.fromkeys(each for each in found if each))


def parsing(cell: Cell, kind: Kind) -> Parsed | None:
    column = cell.column
    if column.form == "empty" or (column.checked and column.loose and not column.truth_keys):
        return None
    as_truth = kind == "boolean" or column.truth_keys is not None
    if as_truth and (column.holds_text or column.kind != "boolean"):
        return Parsed(cell, as_truth=True)
    return Parsed(cell, as_truth=False) if column.holds_text and kind != "text" else None


def attribute_searches(rows: Relation, spec: Spec) -> list[Search]:
    searches = []
    families = {each.column: "date" if each.is_calendar else each.family for each in spec.features}
    for family, column in LONG_READERS.items():
        names = [name for name in families if families[name] == family]
        if names:
            refuse_unfit_for_long(rows.dialect, spec)
            is_stray = Cell(rows.dialect, column, Sql("val")).is_stray()
            strays = rows.render("checks/long_strays", names=names, is_stray=is_stray)
            searches.append(Search("attribute", dict.fromkeys(names, column.kind), strays, strays))
    return searches


def stray_guards(source: Source, spec: Spec, labelled: bool = False) -> list[Sql]:
    """For a script or a view, whose rows may have changed since they were checked."""
    unchecked = tuple(replace(column, checked=False) for column in source.columns)
    guards = []
    for search in stray_searches(Relation.of(replace(source, columns=unchecked)), spec, labelled):
        names = [in_message(name) for name in search.kinds]
        which = " or ".join(names) if len(names) <= 3 else f"{names[0]} or another {search.what}"
        message = f"A value of {which} is not the number, date or boolean that the model needs."
        guards.append(insist_on_none(source.dialect, search.any_stray, message))
    return guards
