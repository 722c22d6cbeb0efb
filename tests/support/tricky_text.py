"""Seeded names and values, made of all that an engine or a client might take for syntax."""

import random

from nbsql import Error
from nbsql.query.sql import unmarked

PIECES = [
    *("'", "''", '"', '""', "`", "``", "[", "]", "]]", "\\", "\\\\", "\\'", "\\n", "\\x41"),
    *("\n", "\r", "\r\n", "\t", "\x01", "\x1a", "\x7f", "\x85", "\u2028", "\ufeff", "\xa0"),
    *("&", "&x", "&{x}", "$(x)", "${x}", "$1", "$$", "<% x %>", ":x", "@x", "?", "#"),
    *("%", "%s", "%%", "%(x)s", "{{", "}}", "{%", "{#", "{x}"),
    *(";", ";\n", "--", "-- ", "/*", "*/", "\n/\n", "\nGO\n", "\n\n", "\n.", "-\n"),
    *(" ", "  ", ".", ",", "(", ")", "-", "😀", "𝔸", "e\u0301", "\u0301", "é", "ß", "İ", "漢"),
    *("a", "B", "0", "NULL"),
]


def texts(count, seed=0):
    """Each piece alone, and then `count` mixtures of a few."""
    draw = random.Random(seed)
    mixtures = ["".join(draw.choices(PIECES, k=draw.randint(2, 5))) for _ in range(count)]
    return list(dict.fromkeys([*PIECES, *mixtures]))


def values(count, seed=0):
    """The same, and some that a dialect may have to split or wrap."""
    long = ["".join(PIECES), "x" * 240, "& " * 120, "\n" * 240]
    return [*texts(count, seed), *long]


def names(count, seed=0):
    """Each has a number, so that no engine takes two for the same."""
    return [f"N{number}{text}" for number, text in enumerate(texts(count, seed))]


def unless_refused(write, names):
    """What `write` makes of each name. It may refuse some, but only by naming them."""
    written = {}
    for name in names:
        try:
            written[name] = write(name)
        except Error as refusal:
            assert repr(name) in str(refusal)
    assert len(written) > len(names) / 2
    return written


def quoted_names(dialect, names):
    return unless_refused(lambda name: unmarked(dialect.identifier(name)), names)


def quoted_values(dialect, values):
    return {value: unmarked(dialect.literal(value)) for value in values}
