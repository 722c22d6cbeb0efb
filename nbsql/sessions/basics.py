"""The quick part of nbsql check: what every model needs of an engine, in one statement.

An engine that fails is refused on connecting, so nothing here may need a rare feature, or a
character that a Latin-1 database cannot hold.
"""

from nbsql.data.columns import Column
from nbsql.query.cell import PRIME, Cell, is_finite
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import case
from nbsql.query.sql import Sql, sql
from nbsql.sessions.conformance import Case, Probe

ONE = Sql("t.n")

# What an engine, a driver or a client might take for an escape, a parameter or a variable.
LITERALS = {
    "quotes": 'it\'s "so" `or` [not]',
    "backslashes": "c:\\temp\\\\new",
    "percent signs": "50% %s %%",
    "parameters": "a :b ? @c $1 ${d} &e",
    "comments": "-- a /* b */ #c;",
    "line breaks": "a\r\nb\tc",
    "accents": "é ß",
}


def basics(dialect: Dialect) -> list[Probe]:
    return [
        floats(dialect),
        integers(dialect),
        logarithms(dialect),
        literals(dialect),
        exact_text(dialect),
        absent_rows(),
    ]


def one_if(condition: Sql) -> Sql:
    return case([(condition, 1)], otherwise=0)


def floats(dialect: Dialect) -> Probe:
    one = dialect.to_double(ONE)

    def times(factor: float) -> Sql:
        return sql("{} * {}", one, dialect.literal(factor))

    cases = [
        Case("1 / 3", sql("{} / 3", one), 0.3333333333333333),
        Case("1 / 300000", sql("{} / 300000", one), 3.3333333333333333e-06),
        Case("1 + 1e-15 > 1", one_if(sql("{} + {} > 1", one, dialect.literal(1e-15))), 1),
        Case("1e-300 > 0", one_if(sql("{} > 0", times(1e-300))), 1),
        Case("1e300 is finite", one_if(is_finite(dialect, times(1e300))), 1),
        Case("5 less -3", sql("5-{}", dialect.literal(-3.0)), 8.0),
        Case("floor of -2.5", sql("FLOOR({})", times(-2.5)), -3),
    ]
    return Probe("64-bit floats", cases)


def integers(dialect: Dialect) -> Probe:
    square = sql("{0} * {1} * {1}", dialect.to_bigint(ONE), PRIME - 1)
    cases = [
        Case("2147483646 squared, modulo 2147483647", dialect.mod(square, PRIME), 1),
        Case("12 as text", dialect.integer_text(sql("{} * 12", ONE)), "12"),
    ]
    return Probe("64-bit integers", cases)


def logarithms(dialect: Dialect) -> Probe:
    one = dialect.to_double(ONE)
    cases = [
        Case("ln 100", sql("{}({} * 100)", dialect.ln, one), 4.605170185988092),
        Case("exp 1", dialect.exp(one), 2.718281828459045),
        Case("exp -800", dialect.exp(sql("({} - 801)", one)), 0.0),
    ]
    return Probe("natural logarithms", cases)


def literals(dialect: Dialect) -> Probe:
    cases = [Case(name, dialect.literal(text), text) for name, text in LITERALS.items()]
    if dialect.has_empty_text:
        cases.append(Case("empty text", dialect.literal(""), ""))
    return Probe("literals", cases)


def exact_text(dialect: Dialect) -> Probe:
    def key(text: str) -> Sql:
        return Cell(dialect, Column("", "text"), dialect.literal(text)).key()

    def equal(cell: str, category: str, expected: bool) -> Case:
        is_equal = sql("{} = {}", key(cell), dialect.literal(category))
        return Case(f"{cell!r} = {category!r}", one_if(is_equal), int(expected))

    cases = [
        equal("a", "a", True),
        equal("a", "A", False),
        equal("a", "á", False),
        equal("ss", "ß", False),
        equal("01", "1", False),
        Case("' a  ' as a category", key(" a  "), " a"),
    ]
    return Probe("exact text", cases)


def absent_rows() -> Probe:
    cases = [
        Case("an unmatched LEFT JOIN", Sql("t.unmatched"), None),
        Case("LEAD past the last row", Sql("t.next_k"), None),
    ]
    return Probe("NULL for an absent row", cases)
