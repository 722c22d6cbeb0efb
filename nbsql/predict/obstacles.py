"""The one rule for what --replace may replace, as a query that live runs and scripts share."""

import re
from dataclasses import dataclass

from nbsql.data.columns import Table
from nbsql.predict.from_clauses import names_read
from nbsql.predict.outputs import Output
from nbsql.query.source import Source
from nbsql.query.sql import Sql

# Each follows the name of what stands in the way. A script's error cannot hold quotes.
REASONS = {
    "exists": "exists. Choose another name, or add --replace to overwrite it.",
    "read": "is read to make the result, so the result cannot replace it.",
    "not predictions": "holds no such predictions, so it is not replaced. Choose another name.",
    "not a table": "is not a table, so --into cannot replace it. Choose another name.",
    "not a view": "is not a view, so --view cannot replace it. Choose another name.",
    "referenced": "is referred to by a foreign key, so it is not emptied. Choose another name.",
    "elsewhere": "is in another schema of the search path. Name it with its schema.",
    "other columns": "has other columns than this script writes. Drop it, and run this again.",
}


@dataclass(frozen=True)
class Obstacle:
    number: int
    message: str


def tables_read(source: Source) -> list[Table]:
    """The source's table, and those that --query and --where name."""
    tables = names_read(source.options.query or "") + names_read(source.options.where or "")
    return [source.table, *tables] if source.table else tables


def obstacle_query(output: Output, table: Table, kind: str, replace: bool, stops: bool) -> Sql:
    """One number: 0, or an obstacle's place among the REASONS, from 1. Or it `stops` there."""
    source, dialect = output.source, output.source.dialect
    subject = "The " + kind + " " + re.sub(r"[^\w. ]", "?", str(table)[:60], flags=re.ASCII)
    obstacles = {
        name: Obstacle(number, f"{subject} {reason}")
        for number, (name, reason) in enumerate(REASONS.items(), 1)
    }
    # A live run can look at the columns and make the table anew. A script cannot choose.
    needs_same_columns = stops and kind == "table" and bool(dialect.empty)
    return source.render(
        "replace/check",
        catalog=dialect.catalog,
        table=table,
        kind=kind,
        replace=replace,
        stops=stops,
        obstacles=obstacles,
        read=tables_read(source) or [table.renamed("")],
        telltales=output.telltales,
        columns=output.names if needs_same_columns else [],
    )
