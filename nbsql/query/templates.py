"""Renders the templates in sql/. A bare string cannot reach a query: it must be quoted first."""

import functools
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import jinja2

from nbsql.data import columns, values
from nbsql.data.columns import Table
from nbsql.model import parameters as parameters
from nbsql.model import spec
from nbsql.query.dialect import Dialect
from nbsql.query.sql import LINE_BREAK, LITERAL, QUOTED, Sql, Statement, checked, raw

# The templates are inside the package once it is installed, and beside it in a clone.
PACKAGE = Path(__file__).parent.parent
FOLDERS = [PACKAGE / "sql", PACKAGE.parent / "sql"]

STAGE = re.compile(r"^([A-Z][a-z]\w+) AS (?:NOT )?(?:MATERIALIZED )?\($", re.MULTILINE)

CONSTANTS = {
    "SPLIT": Sql("nbsql_split"),
    "numbered": lambda items: list(enumerate(items, 1)),
    "PRIOR": spec.PRIOR,
    "NOTHING": spec.NOTHING,
    "MISSING": spec.MISSING,
    "PARENT_SEPARATOR": spec.PARENT_SEPARATOR,
    "BY_CHARACTER": spec.BY_CHARACTER,
    "RULED_OUT": parameters.RULED_OUT,
    "LARGEST": parameters.LARGEST,
    "TIE": parameters.TIE,
    "MARKS": values.MARKS,
    "UNSPACED": values.UNSPACED,
    "ISO_MOMENT": values.ISO_MOMENT,
    "MISSING_MARKS": columns.MISSING_MARKS,
    "TRUE_WORDS": columns.TRUE_WORDS,
    "FALSE_WORDS": columns.FALSE_WORDS,
}


def statement(dialect: Dialect, stage: str, template: str, /, **facts: Any) -> Statement:
    return finish(stage, render(dialect, template, **facts))


def statements(dialect: Dialect, template: str, /, **facts: Any) -> list[Statement]:
    """A template of several statements, each named by the comment that opens it."""
    result, stage = [], template
    for sql in re.split(r";\n\s*", render(dialect, template, **facts) + Sql("\n"))[:-1]:
        stage = found[1] if (found := re.match(r"-- (\w+):", sql)) else stage
        result.append(finish(stage, Sql(sql)))
    return result


def render(dialect: Dialect, template: str, /, **facts: Any) -> Sql:
    return Sql(environment(dialect).get_template(f"{template}.sql").render(facts).strip())


def macro(dialect: Dialect, template: str, name: str, /, *arguments: Any) -> Sql:
    module = environment(dialect).get_template(f"{template}.sql").module
    return checked(getattr(module, name)(*arguments))


def quoted(dialect: Dialect, value: str | Table) -> Sql:
    """A table as a name, or a text as a literal."""
    quote = environment(dialect).filters["ident" if isinstance(value, Table) else "lit"]
    return checked(quote(value))


def finish(stage: str, sql: Sql) -> Statement:
    pieces = str(sql).split(QUOTED)
    ours = pieces[::2]
    theirs = " ".join(piece for piece in pieces[1::2] if not piece.startswith(LITERAL)).lower()
    # A stage must not hide a table of the user's: the article's own is called RawData.
    for name in set(STAGE.findall("".join(ours))):
        if name.lower() in theirs and re.search(rf"\b{name.lower()}\b", theirs):
            ours = [re.sub(rf"\b{name}\b", f"{name}_stage", piece) for piece in ours]
    pieces[::2] = ours
    return Statement(stage, "".join(pieces).replace(LITERAL, "").replace(LINE_BREAK, "\n"))


class Spelling(Sql):
    """One of a dialect's strings: SQL as it stands, or a pattern to call with arguments."""

    def __call__(self, *arguments: object) -> Sql:
        return Sql(str.format(self, *(str(checked(argument)) for argument in arguments)))


@functools.cache
def environment(dialect: Dialect) -> jinja2.Environment:
    def ident(name: str | Table) -> Sql:
        parts = name.parts if isinstance(name, Table) else (name,)
        return raw(".".join(dialect.quote_name(part) for part in parts))

    @functools.lru_cache(maxsize=1000, typed=True)  # attributes and classes recur in every row
    def lit(value: str | float | None) -> Sql:
        if value is None:
            return Sql("NULL")
        if isinstance(value, str):
            return raw(dialect.quote_text(str(value)), LITERAL)
        return Sql(dialect.quote_float(value)) if isinstance(value, float) else checked(value)

    def join(parts: Iterable[object], separator: str = ", ") -> Sql:
        return Sql(str.join(separator, map(checked, parts)))

    def indent(sql: Sql, levels: int = 1) -> Sql:
        return Sql(re.sub(r"\n(?=.)", "\n" + "  " * levels, checked(sql)))

    def json_column(rows: Iterable[Sequence[object]], index: int) -> Sql:
        # DEL is the one control character that JSON leaves bare.
        column = json.dumps([row[index] for row in rows], ensure_ascii=False, separators=(",", ":"))
        return raw(dialect.quote_text(column.replace("\x7f", "\\u007f")), LITERAL)

    def as_text(sql: Sql) -> Sql:
        """SQL as a literal, for a statement that runs another."""
        return lit(finish("", sql).sql)

    def glued(texts: Iterable[str]) -> str:
        return "".join(texts)

    def remark(name: object) -> Sql:
        """A name that is safe inside a comment."""
        return Sql(re.sub(r"[^A-Za-z0-9_. ]", "?", str(name)[:80]))

    def lits(items: Iterable[str | float | None]) -> Sql:
        return join(map(lit, items))

    result = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDERS),
        auto_reload=False,
        autoescape=True,
        finalize=checked,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.do"],
    )
    for each in ident, lit, lits, json_column, glued, remark, as_text, join, indent:
        result.filters[each.__name__] = each
    known = {name: getattr(dialect, name) for name in dir(dialect) if not name.startswith("_")}
    result.globals["d"] = {
        name: Spelling(fact) if isinstance(fact, str) else fact for name, fact in known.items()
    }
    result.globals.update(CONSTANTS)
    result.globals["comma"] = lambda loop: Sql("" if loop.last else ",")
    result.globals["m"] = result.get_template("macros.sql").module
    return result
