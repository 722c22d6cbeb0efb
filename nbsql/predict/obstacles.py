"""The one rule for what --replace and --append may change: a query, for live runs and scripts."""

import re
from collections.abc import Sequence
from enum import Enum
from typing import Literal

from nbsql.data.columns import Table
from nbsql.errors import Error, UsageError
from nbsql.predict.from_clauses import names_read
from nbsql.predict.outputs import Output
from nbsql.query.dialect import fail, in_message
from nbsql.query.source import Source
from nbsql.query.sql import Piece, Sql, sql
from nbsql.query.templates import render
from nbsql.query.writing import writable

Intent = Literal["create", "replace", "append"]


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
    NO_TRANSACTIONS = "has no transactions, so a failure could lose rows. Convert it to InnoDB."

    def reason(self, intent: Intent) -> str:
        return WHEN_APPENDING.get(self, self.value) if intent == "append" else self.value

    def error(self, place: object, intent: Intent = "replace") -> Error:
        return Error(f"{place} {self.reason(intent)}")


WHEN_APPENDING = {
    Obstacle.READ: "is read to make the result, so nothing is added. Only --where may read it.",
    Obstacle.NOT_PREDICTIONS: "holds no predictions, so nothing is added. Choose another name.",
    Obstacle.NOT_A_TABLE: "is not a table, so --append cannot add to it. Choose another name.",
    Obstacle.REFERENCED: "is referred to by a foreign key, so it stays as it is. Choose another.",
    Obstacle.OTHER_COLUMNS: "has other columns: one too few, or one more with no default.",
}


def numbered_obstacle(number: int) -> Obstacle | None:
    return list(Obstacle)[number - 1] if number else None


def tables_read(source: Source, intent: Intent) -> list[Table]:
    """Those that may not be written: the source's table, and what --query and --where name."""
    tables = [source.table] if source.table else []
    if intent != "create":
        tables += names_read(source.options.query or "")
    if intent == "replace":  # to append, --where may ask which rows have been scored already
        tables += names_read(source.options.where or "")
    return tables


def where_reads(source: Source, table: Table) -> bool:
    return any(table.may_be(other) for other in names_read(source.options.where or ""))


def refuse_named_source(
    source: Source, table: Table, intent: Intent, model_tables: Sequence[Table]
) -> None:
    """What the names alone give away, before any catalog is read."""
    if any(table.may_be(other) for other in (*tables_read(source, intent), *model_tables)):
        raise Obstacle.READ.error(table, intent)


def refuse_misread_names(source: Source, view: Table, model_tables: Sequence[Table]) -> None:
    """A view must read the tables that this command reads, and not others of the same names."""
    dialect = writable(source.dialect)
    if not dialect.views_look_beside_them:
        return
    their_sql = f"{source.options.query or ''} {source.options.where or ''}".lower()
    stages_and_functions = re.findall(r'(\w+)"?\s*(?:as\s*)?\(', their_sql)
    named = [each for each in names_read(their_sql) if each.name not in stages_and_functions]
    for table in (*tables_read(source, "create"), *named, *model_tables):
        if len(table.schema) < len(view.schema):
            form = "SCHEMA.NAME" if len(view.schema) == 1 else "DATABASE.SCHEMA.NAME"
            raise UsageError(
                f"On {dialect.name}, the view {view} would look for {table} in"
                f" {'.'.join(view.schema)}. Write --model, and each table that is read, as {form}."
            )


def from_catalog(source: Source, table: Table, template: str, **pieces: object) -> Sql:
    """Fills a template that reads the engine's own stages about this table."""
    dialect = writable(source.dialect)
    stages = {
        name: render(
            dialect,
            f"engines/{dialect.catalog}/{name}",
            table=table,
            schema=dialect.catalog_schema(table),
            entry=dialect.catalog_entry(table),
            may_call_functions=source.facts.indirect
            or source.options.query
            or source.options.where,
        )
        for name in ("existing", "readers")
    }
    return render(dialect, template, recursive=dialect.recursive, **stages, **pieces)


def obstacle_query(
    output: Output, table: Table, *, is_view: bool, intent: Intent, stops: bool
) -> Sql:
    """One number: 0, or that of the first obstacle. A query that `stops` fails there instead."""
    source, dialect = output.source, writable(output.source.dialect)
    subject = f"The {'view' if is_view else 'table'} {in_message(table)}"
    found: dict[str, Piece] = {}
    for number, obstacle in enumerate(Obstacle, 1):
        refusal = fail(dialect, f"{subject} {obstacle.reason(intent)}", Sql("n"))
        found[obstacle.name] = refusal if stops else number

    if intent == "create":
        return from_catalog(source, table, "predict/replace/is_free", found=found)
    appending = intent == "append"
    # To replace, a live run can look at the columns and make the table anew. A script cannot.
    needs_same_columns = appending or (stops and not is_view and dialect.can_delete)
    names = [sql("LOWER({})", dialect.literal(name)) for name in output.names]
    return from_catalog(
        source,
        table,
        "predict/replace/may_replace",
        found=found,
        is_view=is_view,
        read=tables_read(source, intent) or [table.renamed("")],
        telltales=output.telltales,
        must_be_here=stops and dialect.has_search_path and not table.schema,
        must_roll_back=appending and dialect.transactions.vary_by_table,
        columns=names if needs_same_columns else [],
        allows_defaults=appending,
    )
