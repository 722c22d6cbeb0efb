"""DuckDB expressions that turn the text cells of a staging table into values."""

from collections.abc import Iterable

from nbsql.data.columns import FALSE_WORDS, MISSING_MARKS, TRUE_WORDS
from nbsql.files.duckdb_sql import literal, literals
from nbsql.files.kinds import Cast
from nbsql.query.sql import Sql, indent, join, sql

# The column that holds the values of vertical rows in their plain spelling.
RESPELLED_COLUMN = sql("plain")

YEAR_FORMATS = ("%y", "%Y")
TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
MONTH_NAME_FORMATS = ("%d %b %Y", "%d %B %Y", "%d-%b-%y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
CLOCK = r"(\d+):(\d\d):?([\d.]*)"  # hours, minutes and seconds
THOUSANDS_GAPS = "'’ \u00a0\u202f"


def cell_column(position: int) -> Sql:
    return sql("c{}", position)


def cell_columns(positions: Iterable[int]) -> list[Sql]:
    return [cell_column(position) for position in positions]


def mark_column(position: int) -> Sql:
    """Where a column's cells are kept once --null, or a bare NA, has made them missing."""
    return sql("mark{}", position)


def typed_value(cell: Sql, cast: Cast) -> Sql:
    """Every cell is known to be readable or a mark for "missing", which becomes NULL."""
    if cast.kind == "integer":
        return sql("TRY_CAST({} AS BIGINT)", cell)
    if cast.kind == "boolean":
        return boolean(cell)
    if cast.in_seconds:
        return seconds(cell)
    if cast.kind == "number":
        return sql("nullif(TRY_CAST({} AS DOUBLE), 'NaN')", plain_digits(cell, cast))
    if cast.kind == "date":
        return sql("CAST({} AS DATE)", timestamp(cell, cast))
    if cast.kind == "timestamp":
        return sql("CAST({} AS TIMESTAMP)", timestamp(cell, cast))
    if "missing" in cast.shapes:
        return sql("CASE WHEN lower({0}) NOT IN ({1}) THEN {0} END", cell, literals(MISSING_MARKS))
    return cell


def boolean(cell: Sql) -> Sql:
    return sql(
        "CASE WHEN lower({cell}) IN ({true}) THEN true"
        " WHEN lower({cell}) IN ({false}) THEN false END",
        cell=cell,
        true=literals(TRUE_WORDS),
        false=literals(FALSE_WORDS),
    )


def plain_digits(cell: Sql, cast: Cast) -> Sql:
    """`translate` drops the characters for which it has no replacement."""
    if cast.decimal == ",":
        return sql("translate({}, {}, '.-')", cell, literal(",−." + THOUSANDS_GAPS))
    if cast.shapes & {"grouped", "grouped.", "1,234"}:
        return sql("translate({}, {}, '-')", cell, literal("−," + THOUSANDS_GAPS))
    return cell


def timestamp(cell: Sql, cast: Cast) -> Sql:
    """Tries only the spellings that the column is known to hold."""
    attempts = []
    if cast.date_order:
        local = local_date(cell, cast.date_order)
        year_first = literal(r"^\d{4}")
        attempts.append(
            sql("CASE WHEN NOT regexp_matches({}, {}) THEN {} END", cell, year_first, local)
        )
    if "month name" in cast.shapes:
        attempts.append(month_name_date(cell))
    if "zoned" in cast.shapes:
        in_utc = sql("make_timestamp(epoch_us(TRY_CAST({} AS TIMESTAMPTZ)))", cell)
        attempts.append(sql("CASE WHEN regexp_matches({}, ':.*[-+]') THEN {} END", cell, in_utc))
    attempts.append(sql("TRY_CAST({} AS TIMESTAMP)", cell))
    return sql("coalesce(\n  {}\n)", indent(join(attempts, ",\n")))


def local_date(cell: Sql, order: str) -> Sql:
    """31/01/2024, 31.01.24 or 31-01-2024, with or without a time."""
    day_and_month = "%d/%m/" if order == "dmy" else "%m/%d/"
    formats = [day_and_month + year + time for year in YEAR_FORMATS for time in TIME_FORMATS]
    return sql("try_strptime(translate({}, '.-', '//'), [{}])", cell, literals(formats))


def month_name_date(cell: Sql) -> Sql:
    return sql("try_strptime({}, [{}])", cell, literals(MONTH_NAME_FORMATS))


def seconds(cell: Sql) -> Sql:
    """10:30, 10:30:00.5 PM, 36:00:00, or with days before it as pandas writes durations."""

    def part(pattern: str, group: int) -> Sql:
        found = sql("regexp_extract({}, {}, {})", cell, literal(pattern), group)
        return sql("TRY_CAST({} AS DOUBLE)", found)

    return sql(
        r"""
CASE WHEN regexp_matches({cell}, '\d') THEN round(
  86400 * coalesce({days}, 0)
  + if(regexp_matches({cell}, '-\d+:'), -1, 1) * (
    3600 * CASE lower(right({cell}, 2))
      WHEN 'am' THEN {hours} % 12
      WHEN 'pm' THEN {hours} % 12 + 12
      ELSE coalesce({hours}, 0)
    END
    + 60 * coalesce({minutes}, 0)
    + coalesce({seconds}, 0)
  ),
  6
) END""",
        cell=cell,
        days=part(r"^(-?\d+) day", 1),
        hours=part(CLOCK, 1),
        minutes=part(CLOCK, 2),
        seconds=part(CLOCK, 3),
    )
