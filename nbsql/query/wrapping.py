"""Breaks the long lines of a script. SQL*Plus would skip them, and nobody could read them."""

import re
import textwrap
from dataclasses import dataclass

from nbsql.query.sql import LINE_BREAK, MAY_BREAK, QUOTED, Sql, unmarked

WIDTH = 160
DEEPEST_INDENT = 8  # levels
# A word runs up to the next space outside quoted text, our own literals and /* comments */.
# A - or a / keeps the word after it, since SQL*Plus acts on either at the end of a line.
WORD = re.compile(rf"(?:{QUOTED}.*?{QUOTED}|'[^']*'|/\*.*?\*/|[-/] |[^ ])+")
OPAQUE = re.compile(rf"{QUOTED}.*?{QUOTED}|'[^']*'|/\*.*?\*/")
OPENING = re.compile(r"[(\[]|\bCASE\b")
CLOSING = re.compile(r"[)\]]|\bEND\b")
CLAUSES = frozenset(["WHEN", "ELSE", "AND", "OR", "FROM", "WHERE", "GROUP", "ON", "+"])


@dataclass(frozen=True)
class Word:
    text: str
    gap: str  # what stands before it, unless it starts a line
    depth: int  # in brackets and CASEs
    cost: float  # of starting a line with it


def wrapped(text: Sql) -> str:
    lines = []
    for line in text.split("\n"):
        plain = unmarked(line)
        if len(plain) <= WIDTH:
            lines.append(plain.rstrip(" "))
        elif line.lstrip().startswith("--"):  # ours, since the user's text starts with its mark
            lines += broken_comment(plain)
        else:
            lines += broken(line)
    return "\n".join(lines)


def broken_comment(line: str) -> list[str]:
    return textwrap.wrap(line, WIDTH, subsequent_indent="--   ")


def broken(line: str) -> list[str]:
    margin = " " * (len(line) - len(line.lstrip(" ")))
    words = words_of(line)
    lines: list[str] = []
    start = 0
    while start < len(words):
        levels = min(max(words[start].depth, 0) + 1, DEEPEST_INDENT) if lines else 0
        indent = margin + "  " * levels
        end = line_end(words, start, WIDTH - len(indent))
        rest = "".join(word.gap + word.text for word in words[start + 1 : end])
        lines.append(indent + words[start].text + rest)
        start = end
    return lines


def line_end(words: list[Word], start: int, room: int) -> int:
    """The word that starts the next line: the best of those that leave this one a third full."""
    length = len(words[start].text)
    best = start + 1
    best_cost = float("inf")
    for end in range(start + 1, len(words)):
        cost = words[end].cost if length > room / 3 else words[end].cost + 1000
        if cost <= best_cost:
            best, best_cost = end, cost
        length += len(words[end].gap) + len(words[end].text)
        if length > room:
            return best
    return len(words)


def words_of(line: str) -> list[Word]:
    words: list[Word] = []
    depth = 0
    previous = ""
    for marked in WORD.findall(line):
        gap = " "
        # The lines of the user's own SQL stay as they are.
        pieces = [marked] if LINE_BREAK in marked else marked.split(MAY_BREAK)
        for piece in pieces:
            text = unmarked(piece)
            words.append(Word(text, gap, depth, depth + break_cost(previous, text)))
            gap, previous = "", text
        ours = OPAQUE.sub("", marked)
        depth += len(OPENING.findall(ours)) - len(CLOSING.findall(ours))
    return words


def break_cost(before: str, after: str) -> float:
    if before.endswith(",") or (after in CLAUSES and not before.endswith("CASE")):
        return 0
    return 1.5 if after == "THEN" else 4
