"""A SELECT of constant rows, in the style that an engine takes."""

from collections.abc import Iterable, Mapping, Sequence

from nbsql.query.dialect import Constant, Dialect
from nbsql.query.expressions import aliased, choose
from nbsql.query.facts import ColumnType
from nbsql.query.sql import Sql, indent, join, sql

Columns = Mapping[str, ColumnType]
ConstantRow = Sequence[Constant]

MANY_ROWS = 50
FEW_UNIONS = 40  # Firebird takes only 255 branches in a query
DIGITS = 16


def constants(dialect: Dialect, columns: Columns, rows: Sequence[ConstantRow]) -> Sql:
    if not rows:
        return no_rows(dialect, columns)
    if dialect.can(dialect.typed_constants):
        return dialect.typed_constants(columns, rows)
    if len(rows) > MANY_ROWS and dialect.can(dialect.unnest_constants):
        return by_column(dialect, columns, rows)
    style = dialect.constants_style
    if style == "few unions" and len(rows) > FEW_UNIONS:
        return by_row_number(dialect, columns, rows)

    first = typed_row(dialect, columns, rows[0])
    others = [dialect.literals(row) for row in rows[1:]]
    if style == "values":
        values = bracketed([join(first.values()), *others], len(columns))
        return sql("SELECT * FROM (VALUES {}) v ({})", values, join(first))
    head = sql("SELECT {}{}", join(aliased(first)), dialect.from_nothing)
    if style in ("unions", "few unions") or not others:
        selects = [sql("SELECT {}{}", row, dialect.from_nothing) for row in others]
        return join([head, *selects], "\nUNION ALL ")
    values = bracketed(others, len(columns), Sql("ROW" if style == "union of rows" else ""))
    if style == "union of nested values":
        return sql("{}\nUNION ALL SELECT * FROM (VALUES {})", head, values)
    return sql("{}\nUNION ALL VALUES {}", head, values)


def numbers(dialect: Dialect, name: str, values: Iterable[int]) -> Sql:
    return constants(dialect, {name: "integer"}, [(value,) for value in values])


def bracketed(rows: Sequence[Sql], width: int, keyword: Sql = Sql()) -> Sql:
    """Rows of a value or two share a line."""
    separator = ", " if width <= 2 else ",\n  "
    return Sql(separator.join(f"{keyword}({row})" for row in rows))


def typed_row(dialect: Dialect, columns: Columns, row: ConstantRow) -> dict[Sql, Sql]:
    """The first row, which sets each column's type and collation."""
    result = {}
    for (name, type), value in zip(columns.items(), row, strict=True):
        if value is None:
            result[Sql(name)] = dialect.null(type)
        elif "text" in type:
            result[Sql(name)] = dialect.exact_constant(dialect.literal(value))
        else:
            result[Sql(name)] = dialect.literal(value)
    return result


def no_rows(dialect: Dialect, columns: Columns) -> Sql:
    nulls = aliased({Sql(name): dialect.null(type) for name, type in columns.items()})
    one_row = sql("SELECT 1 AS one{}", dialect.from_nothing)
    return sql("SELECT {} FROM ({}) v WHERE 1 = 0", join(nulls), one_row)


def by_column(dialect: Dialect, columns: Columns, rows: Sequence[ConstantRow]) -> Sql:
    lists = {}
    for place, (name, type) in enumerate(columns.items()):
        values = dialect.unnest_constants([row[place] for row in rows], type)
        lists[Sql(name)] = dialect.exact_constant(values) if "text" in type else values
    return sql("SELECT\n  {}", join(aliased(lists), ",\n  "))


def by_row_number(dialect: Dialect, columns: Columns, rows: Sequence[ConstantRow]) -> Sql:
    """Numbers the rows by joining tables of digits, and chooses each cell by its row's number."""
    places = range(len(f"{len(rows):x}"))
    digits = indent(numbers(dialect, "n", range(DIGITS)))
    number = join((sql("d{}.n * {}", place, DIGITS**place) for place in places), " + ")
    tables = join((sql("({}) d{}", digits, place) for place in places), " CROSS JOIN ")
    cells = {}
    for place, name in enumerate(columns):
        literals = [dialect.literal(row[place]) for row in rows]
        only_counts = literals == [str(k) for k in range(1, len(rows) + 1)]
        cells[Sql(name)] = Sql("k") if only_counts else choose(Sql("k"), literals)
    numbered = sql("(SELECT 1 + {} AS k FROM {}) numbers", number, tables)
    select = sql("SELECT {}\nFROM {}\nWHERE k <= {}", join(aliased(cells)), numbered, len(rows))
    # Without a barrier, Firebird copies each CASE to every use, and joins by nested loops.
    return sql("{}\n{}", select, dialect.firm_barrier(len(columns)))
