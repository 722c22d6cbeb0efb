"""Keeps a script from being misread by the program that runs it."""

import re

from nbsql.errors import Error
from nbsql.query.dialect import Dialect
from nbsql.query.facts import Client
from nbsql.query.sql import QUOTED, Sql, unmarked


def preamble_for(client: Client, job: str, writes: bool, body: str) -> Sql:
    """A lone SELECT goes without if it can, so that it can be pasted into a view."""
    if job == "export" and client.export_preamble:
        return Sql(client.export_preamble)
    is_needed = writes or (client.needs_preamble and re.search(client.needs_preamble, body))
    return Sql(client.preamble if is_needed else "")


def command_for(client: Client, job: str) -> Sql:
    return Sql(
        client.export_command if job == "export" and client.export_command else client.command
    )


def refuse_unfit_names(dialect: Dialect, statement: Sql) -> None:
    """A client may change a line break, or take the line after it for a command of its own."""
    unfit = dialect.client.unfit_for_names
    if not unfit:
        return
    left, right = dialect.name_quotes[0], dialect.name_quotes[-1]
    quoted_name = re.compile(rf"\{left}((?:[^\{right}]|\{right}\{right})*)\{right}")
    for piece in statement.split(QUOTED)[1::2]:
        text = unmarked(piece)
        if quoted_name.sub("", text).strip("."):  # a value, or the user's own SQL
            continue
        for inside in quoted_name.findall(text):
            if re.search(f"[{unfit}]", inside):
                raise Error(
                    f"The name {inside.replace(right * 2, right)!r} holds a control character,"
                    f" which the client of {dialect.name} would misread in a script. Rename it, or"
                    " read it through a view."
                )


def refuse_long_lines(dialect: Dialect, script: str) -> None:
    """Our own lines are wrapped, so a long one is the user's."""
    longest = dialect.client.longest_line
    for line in script.split("\n"):
        if longest and len(line.encode()) > longest:
            raise Error(
                f"The client of {dialect.name} would skip the line that starts"
                f" {line.strip()[:40]!r}, as it is longer than {longest:,} bytes. Break it into"
                " shorter lines."
            )
