"""dbt's Jinja: the user's SQL may hold it, and nothing else may be taken for it."""

import re
from collections.abc import Collection

from nbsql.errors import UsageError
from nbsql.options import RowOptions
from nbsql.query.sql import QUOTED, Sql

TAG = r"\{[{%#]"
REFERENCE = r"\{\{-?\s*(?:ref|source)\s*\("
TEXT_OR_COMMENT = r"""'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|/\*.*?\*/"""
# Jinja would open a tag at the brace, and turn the carriage return into a line feed.
MISREAD = re.compile(r"\{(?=[{%#])|\r")


def has_jinja(text: str | None) -> bool:
    return bool(re.search(TAG, text or ""))


def refuse_references(options: RowOptions) -> None:
    """For SQL that no dbt will see."""
    for flag, text in ("table", options.table), ("query", options.query), ("where", options.where):
        code = re.sub(TEXT_OR_COMMENT, "", text or "", flags=re.DOTALL)
        if re.search(REFERENCE, code):
            raise UsageError(
                f"--{flag} holds a ref() or source(), which only dbt can resolve. Name the table"
                " itself, or write a dbt model with: nbsql emit predict --dbt"
            )


def jinja_only_in(statement: Sql, user_sql: Collection[Sql]) -> Sql:
    """Spells all but `user_sql` so that Jinja gives it back as it is, whatever a name holds."""
    pieces = statement.split(QUOTED)
    for index, piece in enumerate(pieces):
        if QUOTED + piece + QUOTED not in user_sql:
            pieces[index] = MISREAD.sub(lambda found: "{{ " + repr(found[0]) + " }}", piece)
    return Sql(QUOTED.join(pieces))
