"""The one rule for what --replace may replace, as a query that live runs and scripts share."""

from collections.abc import Sequence
from enum import Enum

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.predict.from_clauses import names_read
from nbsql.predict.outputs import Output
from nbsql.query.dialect import fail, in_message
from nbsql.query.source import Source
from nbsql.query.sql import Piece, Sql
from nbsql.query.templates import render
from nbsql.query.writing import writable


class Obstacle(Enum):
    """Each follows the name of what stands in the way. A script's error cannot hold quotes."""

    EXISTS = "exists. Choose another name, or add --replace to overwrite it."
    READ = "is read to make the result, so the result cannot replace it."
    NOT_PREDICTIONS = "holds no such predictions, so it is not replaced. Choose another name."
    NOT_A_TABLE = "is not a table, so --into cannot replace it. Choose another name."
    NOT_A_VIEW = "is not a view, so --view cannot replace it. Choose another name."
    REFERENCED = "is referred to by a foreign key, so it is not emptied. Choose another name."
    ELSEWHERE = "is in another schema of the search path. Name it with its schema."
    OTHER_COLUMNS = "has other columns than this script writes. Drop it, and run this again."

    def error(self, place: object) -> Error:
        return Error(f"{place} {self.value}")


def numbered_obstacle(number: int) -> Obstacle | None:
    return list(Obstacle)[number - 1] if number else None


def tables_read(source: Source) -> list[Table]:
    """The source's table, and those that --query and --where name."""
    tables = names_read(source.options.query or "") + names_read(source.options.where or "")
    return [source.table, *tables] if source.table else tables


def refuse_named_source(
    source: Source, table: Table, replacing: bool, model_tables: Sequence[Table]
) -> None:
    """What the names alone give away, before any catalog is read."""
    read = tables_read(source) if replacing else filter(None, [source.table])
    if any(table.may_be(other) for other in (*read, *model_tables)):
        raise Obstacle.READ.error(table)


def obstacle_query(
    output: Output, table: Table, *, is_view: bool, replacing: bool, stops: bool
) -> Sql:
    """One number: 0, or that of the first obstacle. A query that `stops` fails there instead."""
    source, dialect = output.source, writable(output.source.dialect)
    subject = f"The {'view' if is_view else 'table'} {in_message(table)}"
    found: dict[str, Piece] = {}
    for number, obstacle in enumerate(Obstacle, 1):
        refusal = fail(dialect, f"{subject} {obstacle.value}", Sql("n"))
        found[obstacle.name] = refusal if stops else number

    def from_catalog(template: str) -> Sql:
        return render(
            dialect,
            f"engines/{dialect.catalog}/{template}",
            table=table,
            schema=dialect.catalog_schema(table),
            entry=dialect.catalog_entry(table),
            may_call_functions=source.facts.indirect
            or source.options.query
            or source.options.where,
        )

    if not replacing:
        return render(
            dialect, "predict/replace/is_free", existing=from_catalog("existing"), found=found
        )
    # A live run can look at the columns and make the table anew. A script cannot choose.
    needs_same_columns = stops and not is_view and dialect.can_delete
    return render(
        dialect,
        "predict/replace/may_replace",
        recursive=dialect.recursive,
        existing=from_catalog("existing"),
        readers=from_catalog("readers"),
        found=found,
        is_view=is_view,
        read=tables_read(source) or [table.renamed("")],
        telltales=output.telltales,
        must_be_here=stops and dialect.has_search_path and not table.schema,
        columns=output.names if needs_same_columns else [],
    )
