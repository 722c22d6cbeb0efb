"""The queries of predict and explain."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import Column
from nbsql.options import DecisionOptions, ScoreColumns, require
from nbsql.pipeline.score import Scorer, decide, vertical_fit
from nbsql.query.dialect import JINJA_OPENING, Dialect
from nbsql.query.source import ROW, Source
from nbsql.query.sql import Sql
from nbsql.query.templates import macro, quoted

EXPLAIN_NAMES = ("predicted", "against", "feature", "value", "weight")


@dataclass(frozen=True)
class Output:
    """A query that is ready to be returned, or to fill a table or a view."""

    stage: str
    source: Source
    select: Sql
    columns: list[Column]
    telltales: tuple[str, ...]  # the columns that mark a table as holding such a result
    row_for_row: list[Column] | None = None  # if it has a row for each input row, what it carries

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def predictions(
    source: Source,
    scorer: Scorer,
    decision: DecisionOptions,
    extras: ScoreColumns,
    labels: Sequence[str],
    ordered: bool,
) -> Output:
    """`labels` are the classes that get columns of their own."""
    columns = source.ids or [column for column in source.columns if not column.index]
    wanted = [quoted(source.dialect, label) for label in labels if extras != ScoreColumns()]
    own = ["predicted", "probability"]
    probabilities = column_names(source.dialect, "p_", labels) if extras.probabilities else []
    scores = column_names(source.dialect, "score_", labels) if extras.scores else []
    own += probabilities + scores
    carry, shown, carried = carried_columns(source, columns, own)
    read, order = list(shown), None
    if ordered and source.position:
        order = Sql("nbsql_position")
        carry[order] = macro(source.dialect, "macros", "cell", source.position)
        read.append(source.position)
    source, vertical = decide(
        source, scorer, decision, carry, read, wanted, extras.scores, reused=bool(probabilities)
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
        order=order or (ROW if ordered and vertical else None),
    )
    result = [*renamed(shown, carried.values()), Column("predicted", scorer.spec.target_kind)]
    result += [Column(name, "number") for name in own[1:]]
    return Output("Fit", source, select, result, ("predicted", "probability"), columns)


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
    result = renamed(shown or [Column("row", "integer")], carried.values())
    result += [Column(name, scorer.spec.target_kind) for name in ("predicted", "against")]
    result += [Column("feature", "text"), Column("value", "text"), Column("weight", "number")]
    return Output("Explain", source, select, result, ("predicted", "against"))


def renamed(columns: Sequence[Column], names: Iterable[str]) -> list[Column]:
    return [replace(column, name=name) for column, name in zip(columns, names, strict=False)]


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
    names = [JINJA_OPENING.sub("_", name) for name in names]
    folded = [name.casefold() for name in names]
    for index, name in enumerate(names):
        if len(name.encode()) > dialect.longest_name or folded.count(folded[index]) > 1:
            name = name.encode()[: dialect.longest_name - 8].decode(errors="ignore")
            name += f"_{index + 1}"
            while name.casefold() in folded:
                name += "_"
            names[index] = name
    return names
