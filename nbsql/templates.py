"""Renders the templates in sql/. A bare string cannot reach a query: it must be quoted first."""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup

from nbsql.columns import Table
from nbsql.dialects import Dialect
from nbsql.errors import Error

# Jinja returns macro output as Markup, so that type serves as "already SQL".
Sql = Markup

# Until a statement is finished, the user's text is fenced off with its line breaks hidden,
# so that indenting a block or renaming a stage cannot alter it.
OPEN, CLOSE, LINE_BREAK = "\x00\x01", "\x00\x02", "\x00\x03"
STAGE = re.compile(r"^([A-Z][a-z]\w+) AS (?:NOT )?(?:MATERIALIZED )?\($", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    """Finished SQL, and the name of the stage that it belongs to."""

    stage: str
    sql: str


def statement(dialect: Dialect, stage: str, template: str, /, **values: Any) -> Statement:
    return finish(stage, render(dialect, template, **values))


def render(dialect: Dialect, template: str, /, **values: Any) -> Sql:
    return Sql(environment(dialect).get_template(f"{template}.sql").render(values).strip())


def finish(stage: str, sql: Sql) -> Statement:
    pieces = str(sql).replace(CLOSE, OPEN).split(OPEN)
    ours, theirs = pieces[::2], "\n".join(pieces[1::2]).lower()
    # A stage must not hide a table of the user's: the article's own is called RawData.
    for name in set(STAGE.findall("".join(ours))):
        if name.lower() in theirs and re.search(rf"\b{name.lower()}\b", theirs):
            ours = [re.sub(rf"\b{name}\b", f"{name}_stage", piece) for piece in ours]
    pieces[::2] = ours
    return Statement(stage, "".join(pieces).replace(LINE_BREAK, "\n"))


def raw(text: str) -> Sql:
    """Text that goes into the query as it is: --query, --where, or something just quoted."""
    if "\x00" in text:
        raise Error(f"SQL cannot hold the NUL character in {text[:60]!r}.")
    return Sql(OPEN + text.replace("\n", LINE_BREAK) + CLOSE)


def checked(value: object) -> Sql:
    if isinstance(value, Sql):
        return value
    if isinstance(value, int) and not isinstance(value, bool):
        return Sql(f"({value})" if value < 0 else str(value))
    raise TypeError(f"{value!r} reached a template without being quoted")


class Spelling(Sql):
    """One of a dialect's strings: SQL as it stands, or a pattern to call with arguments."""

    def __call__(self, *arguments: object) -> Sql:
        return Sql(str.format(self, *(str(checked(argument)) for argument in arguments)))


@functools.cache
def environment(dialect: Dialect) -> jinja2.Environment:
    def ident(name: str | Table) -> Sql:
        parts = name.parts if isinstance(name, Table) else (name,)
        return raw(".".join(dialect.quote_name(part) for part in parts))

    def lit(value: str | float | None) -> Sql:
        if value is None:
            return Sql("NULL")
        if isinstance(value, str):
            return raw(dialect.quote_text(str(value)))
        return Sql(dialect.quote_float(value)) if isinstance(value, float) else checked(value)

    def join(parts: Iterable[object], separator: str = ", ") -> Sql:
        return Sql(str.join(separator, map(checked, parts)))

    def indent(sql: Sql, levels: int = 1) -> Sql:
        return Sql(re.sub(r"\n(?=.)", "\n" + "  " * levels, checked(sql).strip()))

    folder = resources.files("nbsql.sql")
    result = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: folder.joinpath(name).read_text("utf-8")),
        autoescape=True,
        finalize=checked,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    result.filters.update(ident=ident, lit=lit, join=join, indent=indent)
    facts = {name: getattr(dialect, name) for name in dir(dialect) if not name.startswith("_")}
    result.globals["d"] = {
        name: Spelling(fact) if isinstance(fact, str) else fact for name, fact in facts.items()
    }
    result.globals["comma"] = lambda loop: Sql("" if loop.last else ",")
    return result
