"""Adds counts to a model's, or takes them out. Live runs and scripts share these stages."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from nbsql.data.values import NUMBER
from nbsql.errors import Error
from nbsql.model.parameters import DUST, Counts, Parameters
from nbsql.model.spec import PRIOR, Spec
from nbsql.pipeline.in_process import run_in_process
from nbsql.pipeline.shape import COUNT_COLUMNS, Shape
from nbsql.query.dialect import fail
from nbsql.query.expressions import only_if
from nbsql.query.sql import Sql, Statement, sql
from nbsql.query.stages import Query, select_from


class Fault(IntEnum):
    TOO_MUCH = 1
    IMPRECISE = 2
    RESPELT = 3


class Judged(NamedTuple):
    attribute: str
    val: str
    given: str | None
    label: str
    freq: float
    total: float | None
    squares: float | None
    fault: int


# A script cannot name the attribute or the class, and a live run can.
MESSAGES = {
    Fault.TOO_MUCH: "These rows hold more than the model has learned. Nothing was forgotten.",
    Fault.IMPRECISE: (
        "These values of {attribute} are too far from the rest for the Gaussian sums."
        " Nothing was forgotten; fit again."
    ),
    Fault.RESPELT: "The model spells {label} as {known}. Spell them alike.",
}


def judged[AnyQuery: Query](
    query: AnyQuery, spec: Spec, stored: Sql, sign: int, guards: Sequence[Sql] = ()
) -> AnyQuery:
    """The `stored` counts plus or less those of AttrClass, each with its Fault or 0."""
    dialect, shape = query.dialect, Shape.of(spec)
    query = query.add(
        "Summed",
        "pipeline/update/summed",
        shape=shape,
        stored=stored,
        sign=sign,
        guards=guards,
        dust=DUST,
    )
    is_one_to_a_row = Sql("1 = 0" if spec.long else "1 = 1")
    if words := spec.texts:
        is_one_to_a_row = sql("attribute NOT IN ({})", dialect.literals(words))
    class_number = None
    if spec.target_kind == "text" or spec.long:  # other kinds have one spelling for each class
        is_prior = sql("attribute = {}", dialect.literal(PRIOR))
        class_number = only_if(is_prior, dialect.partitionable(dialect.parse_number(Sql("class"))))
    return query.add(
        "Judged",
        "pipeline/update/judged",
        shape=shape,
        sign=sign,
        faults={fault.name: fault.value for fault in Fault},
        is_one_to_a_row=is_one_to_a_row,
        class_number=class_number,
    )


def merged[AnyQuery: Query](
    query: AnyQuery, spec: Spec, stored: Sql, sign: int, guards: Sequence[Sql]
) -> AnyQuery:
    """For a script: the new counts, or an error at the first fault."""
    faults = [Fault.RESPELT] if sign > 0 else [Fault.TOO_MUCH]
    if sign < 0 and spec.treated("gaussian"):
        faults.append(Fault.IMPRECISE)
    refusals = {}
    for fault in faults:
        message = MESSAGES[fault].format(
            attribute="a feature",
            label="a label of these rows",
            known="another text, like 1 for 1.0",
        )
        refusals[fault.value] = fail(query.dialect, message, Sql("fault"))
    query = judged(query, spec, stored, sign, guards)
    return query.add("Merged", "pipeline/update/merged", shape=Shape.of(spec), refusals=refusals)


def changed(model: Parameters, counts: Counts, sign: int) -> Parameters:
    """For a live run."""
    shape = Shape.of(model.spec)
    columns = shape.only(COUNT_COLUMNS)

    def build(query: Query) -> Statement:
        query = query.with_constants(
            "Stored", columns, model.counts.rows(shape.pairs, shape.moments)
        )
        query = query.with_constants("AttrClass", columns, counts.rows(shape.pairs, shape.moments))
        wanted = [*shape.padded(COUNT_COLUMNS, with_split=False), Sql("fault")]
        query = judged(query, model.spec, Sql("Stored"), sign)
        return query.statement("Update", select_from(Sql("Judged"), wanted))

    rows = run_in_process(build, model.counts.size() + counts.size())
    faulty = [Judged._make(row) for row in rows if row[-1]]
    if faulty:
        raise refusal(min(faulty, key=lambda count: count.fault), model)
    return replace(model, counts=Counts.from_rows(row[:-1] for row in rows))


def refusal(count: Judged, model: Parameters) -> Error:
    known = "another text"
    if NUMBER.fullmatch(count.label.strip()):
        numbers = {float(each): each for each in model.classes if NUMBER.fullmatch(each.strip())}
        known = repr(numbers.get(float(count.label)))
    names = {"attribute": repr(count.attribute), "label": repr(count.label), "known": known}
    return Error(MESSAGES[Fault(count.fault)].format(**names))
