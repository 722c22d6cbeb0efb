"""The queries of predict and explain, and where their rows go."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nbsql.columns import Column, Table
from nbsql.dialects import Dialect
from nbsql.errors import Error
from nbsql.options import DecisionOptions, Destination, ScoreColumns, require
from nbsql.plan.score import Scorer, decide, vertical_fit
from nbsql.plan.source import ROW, Source
from nbsql.script import Plan, drop
from nbsql.templates import Sql, finish, macro, quoted, statements

EXPLAIN_NAMES = ("predicted", "against", "feature", "value", "weight")


@dataclass(frozen=True)
class Output:
    """A query that is ready to be returned, or to fill a table or a view."""

    stage: str
    source: Source
    select: Sql
    names: list[str]
    carried: list[Column]  # the input columns that come back with the result


def predictions(
    source: Source,
    scorer: Scorer,
    decision: DecisionOptions,
    extras: ScoreColumns,
    labels: Sequence[str],
    ordered: bool,
) -> Output:
    """`labels` are the classes that get columns of their own."""
    columns = source.ids or list(source.columns)
    wanted = [quoted(source.dialect, label) for label in labels if extras != ScoreColumns()]
    own = ["predicted", "probability"]
    probabilities = column_names(source.dialect, "p_", labels) if extras.probabilities else []
    scores = column_names(source.dialect, "score_", labels) if extras.scores else []
    own += probabilities + scores
    carry, shown, carried = carried_columns(source, columns, own)
    source, vertical = decide(
        source, scorer, decision, carry, shown, wanted, extras.scores, reused=bool(probabilities)
    )
    select = source.render(
        "score/predict",
        carried=carried,
        known=scorer.classes,
        classes=scorer.relations.get("priors"),
        kind=scorer.spec.target_kind,
        can_rule_out=scorer.can_rule_out,
        probabilities=probabilities,
        scores=scores,
        ordered=ordered and vertical,
    )
    return Output("Fit", source, select, [*carried.values(), *own], shown)


def explanations(
    source: Source, scorer: Scorer, top: int | None, ordered: bool, single: bool = False
) -> Output:
    require(top is None or top >= 1, "--top is a whole number from 1 up.")
    carry, shown, carried = carried_columns(source, source.ids, EXPLAIN_NAMES)
    if not carried and not single:
        carry, carried = {ROW: Sql("r.") + ROW}, {ROW: "row"}
    source, relations = vertical_fit(source, scorer, shown, explaining=True)
    facts = {"classes": relations["priors"], "weights": relations["weights"], "shape": scorer.shape}
    source = source.add("score/reasons", **facts)
    facts = {"carry": carry, "carried": carried, "kind": scorer.spec.target_kind}
    select = source.render("score/explain", top=top, ordered=ordered, **facts)
    return Output("Explain", source, select, [*carried.values(), *EXPLAIN_NAMES], shown)


def carried_columns(
    source: Source, columns: Sequence[Column], own: Sequence[str]
) -> tuple[dict[Sql, Sql], list[Column], dict[Sql, str]]:
    """The input columns to hand back: their expressions, the columns read, and their names."""
    shown = [Column(each.as_typed, "text") if each.as_typed else each for each in columns]
    aliases = [Sql(f"c{number}") for number in range(1, len(columns) + 1)]
    ours = {name.lower() for name in own}
    taken = {column.name.lower() for column in columns} | ours
    names = []
    for column in columns:
        name = column.name
        while name.lower() in (ours if name == column.name else taken):
            name += "_input"
        names.append(name)
    cells = [macro(source.dialect, "macros", "cell", column) for column in shown]
    return dict(zip(aliases, cells, strict=True)), shown, dict(zip(aliases, names, strict=True))


def column_names(dialect: Dialect, prefix: str, labels: Sequence[str]) -> list[str]:
    """A name that is too long, or differs from another only by case, ends in the class's rank."""
    names = [re.sub(f"[{dialect.unnameable}]", "_", prefix + label) for label in labels]
    folded = [name.casefold() for name in names]
    for index, name in enumerate(names):
        if len(name.encode()) > dialect.longest_name or folded.count(folded[index]) > 1:
            name = name.encode()[: dialect.longest_name - 8].decode(errors="ignore")
            name += f"_{index + 1}"
            while name.casefold() in folded:
                name += "_"
            names[index] = name
    return names


def deliver(output: Output, destination: Destination, reserved: Sequence[Table] = ()) -> Plan:
    """`reserved` are tables that the result must not replace."""
    source, dialect = output.source, output.source.dialect
    place = destination.into or destination.view
    if not place:
        return Plan(dialect, [source.query(output.stage, output.select)], writes=False)
    table = Table.parse(place)
    read = f"{source.options.query or ''} {source.options.where or ''}"
    in_query = re.search(rf"(from|join|[.,])\s*[\"`\[]?{re.escape(table.name)}(?!\w)", read, re.I)
    if any(table.may_be(other) for other in (source.table, *reserved) if other) or (
        in_query and destination.replace
    ):
        raise Error(f"{table} is read to make the result, so the result cannot replace it.")
    if destination.view:
        select = source.sql(output.select)
        facts = {"view": table, "select": select, "replace": destination.replace}
        body = statements(dialect, "store/view", **facts)
        return Plan(dialect, body, writes=len(body) > 1)

    if dialect.transactional_ddl:
        plan = create(output, table)
        return replace(plan, setup=drop(dialect, [table] if destination.replace else []))
    # Build it under another name, so that a failure leaves the old table whole.
    new, old = (table.renamed(f"{table.name[:50]}_nbsql_{age}") for age in ("new", "old"))
    if dialect.swap and destination.replace:
        swap = statements(dialect, "store/swap", table=table, new=new, old=old)
        swap += drop(dialect, [old])
    else:
        swap = drop(dialect, [table] if destination.replace else [])
        swap += statements(dialect, "store/rename", names={new: table})
    if destination.replace and source.indirect:
        swap[:0] = statements(dialect, "store/holds_predictions", table=table, new=new)
    leftovers = drop(dialect, [new, old])
    plan = create(output, new)
    return replace(plan, setup=leftovers, finish=swap, cleanup=leftovers, writes=False)


def create(output: Output, table: Table) -> Plan:
    source, select, slices = output.source, output.select, {}
    for number, first in enumerate(source.slices, 1):
        scratch = Table((f"nbsql_slice{number}", "nbsql_slice"))
        sql = replace(source, stages=(first, *source.stages)).sql(select, create=scratch)
        slices[scratch] = finish(output.stage, sql)
    if slices:
        source, select = replace(source, stages=()), source.render("score/slices", tables=slices)
    body = finish(output.stage, source.sql(select, create=table))
    return Plan(source.dialect, [body], slices=slices)
