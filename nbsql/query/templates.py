"""Renders the templates in sql/. They take only pieces of SQL and integers, never bare strings."""

import functools
from pathlib import Path

import jinja2

from nbsql.model.spec import NOTHING, PRIOR
from nbsql.query.dialect import Dialect
from nbsql.query.sql import Sql, Statement, checked, finish, indent, join

# The templates are inside the package once it is installed, and beside it in a clone.
PACKAGE = Path(__file__).parent.parent
FOLDERS = [PACKAGE / "sql", PACKAGE.parent / "sql"]


def render(dialect: Dialect, template: str, /, **pieces: object) -> Sql:
    return Sql(environment(dialect).get_template(f"{template}.sql").render(pieces).strip())


def statement(dialect: Dialect, stage: str, template: str, /, **pieces: object) -> Statement:
    return finish(stage, render(dialect, template, **pieces))


def comma(loop: jinja2.runtime.LoopContext) -> Sql:
    return Sql("" if loop.last else ",")


@functools.cache
def environment(dialect: Dialect) -> jinja2.Environment:
    result = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDERS),
        auto_reload=False,
        finalize=checked,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    result.filters.update(
        ident=dialect.identifier,
        lit=dialect.literal,
        lits=dialect.literals,
        join=join,
        indent=indent,
    )
    # The words that every template may use.
    result.globals.update(
        comma=comma,
        DOUBLE=Sql(dialect.types.double),
        BIGINT=Sql(dialect.types.bigint),
        NULL_DOUBLE=dialect.null("double"),
        LN=dialect.ln,
        BARRIER=dialect.barrier,
        FROM_NOTHING=dialect.from_nothing,
        PRIOR=dialect.literal(PRIOR),
        NOTHING=dialect.literal(NOTHING),
    )
    return result
