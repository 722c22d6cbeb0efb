"""The body of a dbt model: one SELECT, over rows that only dbt may be able to name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from nbsql.data.columns import Column, Table
from nbsql.emit.site import Site
from nbsql.emit.sources import ScriptRows, named_in_header, source_for
from nbsql.errors import Error, UsageError, notice
from nbsql.options import RowOptions
from nbsql.predict.outputs import Output
from nbsql.query.dbt import has_jinja, jinja_only_in
from nbsql.query.script import header
from nbsql.query.source import Catalogued, Source, user_sql
from nbsql.query.sql import unmarked
from nbsql.query.wrapping import wrapped
from nbsql.sources.reading import Reading

CALL = re.compile(r"\{\{-?\s*(?P<function>ref|source)\s*\((?P<arguments>[^(){}]*)\)\s*-?}}")
NAME = re.compile(r"""(?:^|,)\s*['"]([^'"]+)['"]""")  # an argument without a keyword


def dbt_source(
    site: Site, rows: ScriptRows, reading: Reading, as_fitted: Sequence[Column]
) -> Source:
    """`as_fitted` are the model's columns, for rows whose own cannot be looked up."""
    written = as_query(rows.options)
    if rows.declared or site.reader is None:
        return source_for(site, replace(rows, options=written), reading)
    if not has_jinja(written.query):
        found = looked_up(site, rows, reading)
        return replace(found, options=replace(found.options, where=written.where))

    try:
        found = looked_up(site, rows, reading)
    except Error as failure:
        explain_missing_columns(written, failure)
        blind = Site(site.dialect, reader=None, connected=None)
        return source_for(blind, replace(rows, options=written, declared=as_fitted), reading)
    if not site.reader.in_memory:
        tables = ", ".join(map(str, referenced(written.query)))
        notice(f"The columns were looked up in {tables}, which dbt is taken to mean.")
    # dbt may make the rows a view or a subquery, so only their columns are relied on.
    select = user_sql(written.query)
    return replace(found, options=written, table=None, select=select, facts=Catalogued())


def as_query(options: RowOptions) -> RowOptions:
    """A --table that holds Jinja is no name to quote."""
    if not has_jinja(options.table):
        return options
    return replace(options, table=None, query=f"SELECT * FROM {options.table}")


def looked_up(site: Site, rows: ScriptRows, reading: Reading) -> Source:
    """The rows that dbt would find, if its models and sources have their tables' names."""
    assert site.reader
    options, dialect = rows.options, site.reader.session.dialect

    def in_option(call: re.Match[str]) -> str:
        return ".".join(f'"{part}"' if "." in part else part for part in table_of(call).parts)

    def in_query(call: re.Match[str]) -> str:
        return unmarked(dialect.identifier(table_of(call)))

    table = CALL.sub(in_option, options.table.strip()) if options.table else None
    query = CALL.sub(in_query, options.query) if options.query else None
    if has_jinja(CALL.sub("", options.table or options.query or "")):
        raise Error("They are named by other Jinja than a plain ref() or source().")
    stand_in = replace(options, table=table, query=query, where=None)
    return source_for(site, replace(rows, options=stand_in), reading)


def table_of(call: re.Match[str]) -> Table:
    """A source's name is its schema. The package of a ref is not."""
    names = NAME.findall(call["arguments"]) or [call["arguments"]]
    return Table(tuple(names if call["function"] == "source" else names[-1:]))


def referenced(text: str | None) -> list[Table]:
    return list(dict.fromkeys(table_of(call) for call in CALL.finditer(text or "")))


def explain_missing_columns(options: RowOptions, failure: Error) -> None:
    """With an --id, the model's own columns are all that the SQL needs."""
    cause = f"The columns of the rows cannot be looked up without dbt. {failure}"
    if not (options.id or options.long):
        raise Error(f"{cause}\nName the --id, or declare the columns with --dialect and --columns.")
    notice(
        f"{cause}\nThey are taken to have the types that they had in the fit. If they differ,"
        " declare them with --dialect and --columns."
    )


def refuse_jinja_in_model(model: object) -> None:
    if has_jinja(str(model)):
        raise UsageError(
            "--model cannot hold Jinja, as dbt does not build the model's tables. Name them as"
            " [schema.]name, or give a .json model."
        )


def dbt_model(output: Output, model_tables: Sequence[Table]) -> str:
    """With no config block, so that the project chooses between a table and a view."""
    source = output.source
    theirs = [each for each in (source.select, user_sql(source.options.where)) if each]
    body = jinja_only_in(output.statement().marked, theirs)
    rows: Sequence[object] = referenced(source.options.query)
    reads = [*(rows or [named_in_header(source)]), *model_tables]
    opening = header(source.dialect, "dbt", reads, has_checks="'nbsql: " in body)
    return f"{opening}\n\n{wrapped(body)}\n"
