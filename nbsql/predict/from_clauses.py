"""Finds the names that a user's SQL reads rows from, without running it."""

import re
from dataclasses import dataclass

from nbsql.data.columns import Table

TOKEN = re.compile(
    r"""(?P<comment>--[^\n]*|/\*.*?\*/)
      | '(?P<text>(?:[^']|'')*)'
      | "(?P<quoted>(?:[^"]|"")+)" | `(?P<ticked>[^`]+)` | \[(?P<bracketed>[^]'"(),]+)]
      | (?P<word>[\w$]+)
      | (?P<sign>\S)""",
    re.VERBOSE | re.DOTALL,
)
OPENS_FROM = {"from", "join", "straight_join", "apply", "table", "pivot", "unpivot", "summarize"}
ENDS_FROM = {"select", "where", "group", "order", "having", "window", "qualify", "limit", "values"}
BEFORE_A_NAME = {"only", "lateral"}


@dataclass
class Level:
    """The state inside one pair of brackets."""

    in_from: bool = False
    name_is_next: bool = False


def names_read(sql: str) -> list[Table]:
    """Tables, views and functions in any FROM clause. In doubt, a name counts."""
    names: list[list[str]] = []
    levels, previous, after_name = [Level()], "", False
    for token in TOKEN.finditer(sql):
        kind, level = str(token.lastgroup), levels[-1]
        text = token[kind]
        word = text.lower() if kind in ("word", "sign") else ""
        if kind == "comment" or (level.name_is_next and word in BEFORE_A_NAME):
            continue
        was_after_name, after_name = after_name, False
        if word == "(":
            # After a function's name come its arguments, which may name a table too.
            is_source = level.name_is_next or was_after_name
            level.name_is_next = False
            levels.append(Level(is_source, is_source))
        elif word == ")":
            levels = levels[:-1] or [Level()]
        elif word in (".", "-"):
            after_name = was_after_name
        elif word == ",":
            level.name_is_next = level.in_from
        elif kind == "word" and word in OPENS_FROM and previous != ".":
            level.in_from = level.name_is_next = True
        elif kind == "word" and word in ENDS_FROM and previous != ".":
            level.in_from = level.name_is_next = False
        elif kind == "text" and level.name_is_next:
            names += [[*each.parts] for each in names_read(f"FROM {text}")]
            level.name_is_next = False
        elif kind != "sign" and previous == "." and was_after_name:
            names[-1].append(text.replace('""', '"'))
            after_name = True
        elif kind == "word" and previous == "-" and was_after_name:  # my-project.dataset.table
            names[-1][-1] += f"-{text}"
            after_name = True
        elif kind == "ticked" and level.name_is_next:  # one pair may hold a whole path
            names += [[text], text.split(".")] if "." in text else [[text]]
            level.name_is_next, after_name = False, True
        elif kind != "sign" and (level.name_is_next or previous == "in"):
            names.append([text.replace('""', '"')])
            level.name_is_next, after_name = False, True
        previous = word
    return list(dict.fromkeys(Table(tuple(parts)) for parts in names))
