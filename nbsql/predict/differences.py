"""Says how a table differs from the predictions that are to go into it."""

from nbsql.data.columns import Kind, Table
from nbsql.errors import Error, listed
from nbsql.predict.obstacles import from_catalog
from nbsql.predict.outputs import Output
from nbsql.query.sql import finish
from nbsql.query.writing import writable
from nbsql.sessions.session import Session

IN_WORDS: dict[Kind, str] = {
    "text": "text",
    "integer": "whole numbers",
    "number": "numbers with fractions",
    "boolean": "true or false",
    "date": "dates",
    "timestamp": "timestamps",
    "other": "values of another type",
}


def other_columns(session: Session, output: Output, table: Table) -> Error:
    fields = fields_of(session, output, table)
    present, written = set(map(str.lower, fields)), set(map(str.lower, output.names))
    lacking = [name for name in output.names if name.lower() not in present]
    unfilled = [
        name
        for name, has_default in fields.items()
        if not has_default and name.lower() not in written
    ]
    message = f"{table} has other columns than these predictions, so nothing is added."
    if lacking:
        message += f" It lacks {listed(lacking)}."
    if unfilled:
        message += f" It has {listed(unfilled)}, which they lack and no default fills."
    return Error(f"{message} Give the options that made it, alter it, or choose another name.")


def fields_of(session: Session, output: Output, table: Table) -> dict[str, bool]:
    """The table's columns, each with whether it has a default."""
    if not writable(session.dialect).catalog:
        return dict.fromkeys(session.column_names(table), False)
    query = from_catalog(output.source, table, "predict/append/fields")
    return dict(session.rows(finish("Catalog", query)))


def refuse_other_types(session: Session, output: Output, table: Table) -> None:
    filled = [column for column in output.columns if column.form != "empty"]
    for column in session.misfits(table, filled):
        raise Error(
            f"The column {column.name!r} of {table} is of another type than these predictions,"
            f" which have {IN_WORDS[column.kind]} there, so it stays as it is. Alter its type, or"
            " choose another name."
        )
