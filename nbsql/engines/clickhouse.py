"""ClickHouse, through clickhouse-connect.

No query's answer depends on a setting. So a read-only user can run it, a view means the same
to every reader, and the user's own --query means what it does in their client. For that, whatever
can be NULL has a Nullable type: otherwise a cast of NULL fails, and an outer join gives 0 or ''.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, override

from nbsql.data.columns import Column, Form, Kind, Table
from nbsql.errors import Error, notice
from nbsql.query.constants import bracketed
from nbsql.query.dialect import Constant, Dialect, Unnested, with_hex_escapes
from nbsql.query.expressions import only_if
from nbsql.query.facts import Client, ColumnType, Limits, Transactions, Tuning, Types
from nbsql.query.sql import Sql, join, sql
from nbsql.query.writing import WritingDialect, writable
from nbsql.sessions.engine import Engine
from nbsql.sessions.session import Described
from nbsql.sessions.streams import Result, Row
from nbsql.sessions.warehouse import WarehouseSession

if TYPE_CHECKING:
    import sqlalchemy as sa

# A model's weights are in its statements, which can outgrow the defaults of these.
SIZE_LIMITS = {
    "max_query_size": 1_000_000_000,
    "max_ast_elements": 10_000_000,
    "max_expanded_ast_elements": 10_000_000,
}
LONG_STATEMENT = 50_000  # characters. A shorter one is within those defaults.
FEW_ROWS = 20  # VALUES is the easiest to read, but a list of tuples is ten times as quick


class ClickHouse(WritingDialect):
    name = "clickhouse"
    types = Types(
        double="Nullable(Float64)",
        bigint="Nullable(Int64)",
        key="Nullable(String)",
        long_text="Nullable(String)",
    )
    limits = Limits(rows_per_insert=20_000)
    tuning = Tuning(is_metered=True, rereads_dearly=True, bundle_cells=None, counts_by_sets=True)
    transactions = Transactions(rows=False)
    client = Client(
        command="clickhouse-client --queries-file SCRIPT",
        preamble="-- Room for a large model.\nSET "
        + ", ".join(f"{name} = {most}" for name, most in SIZE_LIMITS.items())
        + ";",
        needs_preamble=rf"(?s)\A.{{{LONG_STATEMENT}}}",
    )

    mangled = ""  # control characters have escapes
    union = Sql("UNION DISTINCT")
    random = Sql("randCanonical()")
    # No ENGINE is named, so that the server's default applies: on ClickHouse Cloud, a shared one.
    table_options = Sql("ORDER BY tuple()")
    catalog = "clickhouse"
    current_schema = Sql("currentDatabase()")
    # Or a NULL would become 0 where it does not fit, and a replica would skip rows it has seen.
    insert_options = Sql(" SETTINGS insert_null_as_default = 0, insert_deduplicate = 0")
    deletes_by_join = True  # IN would turn an id into the table's type, and a join refuses
    now = Sql("now()")

    # ---- Names and literals, in both of which a backslash escapes ----

    @override
    def quote_name(self, name: str) -> str:
        return super().quote_name(name).replace("\\", "\\\\")

    @override
    def quote_text(self, text: str) -> Sql:
        text = text.replace("\\", "\\\\")
        return super().quote_text(with_hex_escapes(text))

    @override
    def literals(self, values: Iterable[Constant]) -> Sql:
        """With no brackets around negative numbers, a whole list is parsed as one literal."""
        return join(Sql(repr(v)) if type(v) is float else self.literal(v) for v in values)

    @override
    def nullable(self, x: Sql) -> Sql:
        return sql("toNullable({})", x)

    @override
    def typed_constants(
        self, columns: Mapping[str, ColumnType], rows: Sequence[Sequence[Constant]]
    ) -> Sql:
        types = {"integer": "Int64", "double": self.types.double}
        declared = [f"{name} {types.get(type, self.types.key)}" for name, type in columns.items()]
        structure = ", ".join(declared)
        values = bracketed([self.literals(row) for row in rows], len(columns))
        if len(rows) <= FEW_ROWS or len(columns) == 1:
            return sql("SELECT * FROM VALUES({},\n  {})", self.literal(structure), values)
        tuples = sql("CAST([{}] AS Array(Tuple({})))", values, Sql(structure))
        cells = join(sql("r.{0} AS {0}", Sql(name)) for name in columns)
        return sql("SELECT {} FROM (SELECT arrayJoin({}) AS r)", cells, tuples)

    # ---- Text ----

    @override
    def to_text(self, x: Sql) -> Sql:
        return sql("CAST({} AS Nullable(String))", x)

    @override
    def decimal_text(self, x: Sql) -> Sql:
        """By way of the shortest text, or 0.1 could gain digits."""
        return sql("toDecimalString(toDecimal256OrNull(toString({}), 40), 18)", x)

    # ---- Numbers and dates ----

    @override
    def signed(self, x: Sql) -> Sql:
        return sql("toInt64({})", x)

    @override
    def to_date(self, text: Sql) -> Sql:
        return sql("toDate32({})", text)

    @override
    def date_seconds(self, x: Sql) -> Sql:
        return sql("toInt32(toDate32({})) * 86400", x)

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("toUnixTimestamp64Micro(toDateTime64({}, 6, 'UTC')) / 1e6", x)

    @override
    def time_seconds(self, x: Sql) -> Sql:
        return sql("toFloat64({})", x)

    @override
    def float32_decimal(self, x: Sql) -> Sql:
        return sql("toString({})", x)

    @override
    def money_number(self, x: Sql) -> Sql:
        """A Decimal of many places, which a plain cast would round twice."""
        return sql("toString({})", x)

    @override
    def parse_number(self, text: Sql) -> Sql:
        return sql("toFloat64OrNull(TRIM({}))", self.to_text(text))

    @override
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        """The parser would make another day of month 0 or hour 25."""
        text = self.to_text(text)
        moment = sql("parseDateTime64BestEffortOrNull({}, 6, 'UTC')", text)
        is_that_day = sql("toString(toDate32({})) = LEFT({}, 10)", moment, text)
        return only_if(sql("match({}, {}) AND {}", text, pattern, is_that_day), moment)

    @override
    def in_utc(self, timestamp: Sql) -> Sql:
        """Every DateTime is an instant. A zone only says how to show it."""
        return sql("toDateTime64({}, 6, 'UTC')", timestamp)

    @override
    def midnight(self, date: Sql) -> Sql:
        return sql("toDateTime64({}, 6, 'UTC')", date)

    @override
    def weekday(self, x: Sql) -> Sql:
        return sql("toDayOfWeek({})", x)

    # ---- Words ----

    @override
    def words(self, text: Sql, word_pattern: Sql) -> Sql:
        """A list cannot be NULL."""
        lower = sql("REPLACE(lowerUTF8(COALESCE({}, '')), 'ς', 'σ')", text)
        return sql("extractAll({}, {})", lower, word_pattern)

    @override
    def spaced(self, text: Sql, pattern: Sql) -> Sql:
        return sql("replaceRegexpAll({}, {}, {})", text, pattern, self.literal(r" \1 "))

    @override
    def distinct_words(self, words: Sql) -> Sql:
        return sql("arrayDistinct({})", words)

    @override
    def each_word(self, words: Sql) -> Unnested:
        return Unnested(sql("arrayJoin({})", words))

    # ---- Arithmetic and lookups ----

    @override
    def exp(self, x: Sql) -> Sql:
        return sql("EXP({})", x)

    @override
    def count_roughly(self, x: Sql) -> Sql:
        return sql("uniq({})", x)

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        return sql("throwIf(NOT ignore(materialize({})), {})", varying, message)

    @override
    def position(self, text: Sql, among: Sequence[str]) -> Sql:
        """It makes a hash table, where indexOf would compare each in turn."""
        spelling = "NULLIF(transform({}, [{}], range(1, {}), 0), 0)"
        return sql(spelling, text, self.literals(among), len(among) + 1)

    @override
    def element(self, numbers: Sequence[float], index: Sql) -> Sql:
        return sql("arrayElementOrNull([{}], {})", self.literals(numbers), index)

    # ---- Writing ----

    @override
    def replace_table(self, table: Table, select: Sql) -> Sql:
        definition = self.with_options(sql("AS\n{}", select))
        return sql("CREATE OR REPLACE TABLE {} {}", self.identifier(table), definition)

    @override
    def create_twin(self, table: Table, original: Table) -> Sql:
        return sql("CREATE TABLE {} AS {}", self.identifier(table), self.identifier(original))

    @override
    def rename_table(self, old: Table, new: Table) -> Sql:
        return sql("RENAME TABLE {} TO {}", self.identifier(old), self.identifier(new))

    @override
    def exchange_tables(self, partners: Mapping[Table, Table]) -> Sql:
        pairs = [sql("{} AND {}", *map(self.identifier, pair)) for pair in partners.items()]
        return sql("EXCHANGE TABLES\n  {}", join(pairs, ",\n  "))

    @override
    def drop_tables(self, tables: Sequence[Table]) -> Sql:
        return sql("DROP TABLE IF EXISTS {}", join(map(self.identifier, tables)))

    @override
    def delete_all(self, table: Table) -> Sql:
        return sql("TRUNCATE TABLE {}", self.identifier(table))


WRAPPED_TYPE = re.compile(r"(?:Nullable\(|LowCardinality\(|SimpleAggregateFunction\(\w+, )(.*)\)")
KINDS: dict[Kind, str] = {
    "boolean": r"Bool",
    "integer": r"U?Int\d+|Decimal\(\d+, 0\)",
    "number": r"B?Float\d+|Decimal\(.*|Time(64.*)?",
    "date": r"Date(32)?",
    "timestamp": r"DateTime.*",
    "text": r"String|FixedString.*|Enum.*|UUID|IPv[46]",
}
FORMS: dict[Form, str] = {
    "float32": r"Float32|BFloat16",
    "time": r"Time.*",
    "money": r"Decimal\(\d+, ([5-9]|\d\d)\)",
    "empty": r"Nothing",
}
HIDES_ALIAS = r"t (Nullable\()?(Tuple|JSON|Nested).*"  # t.x would then mean a part of that column
QUOTED_STATEMENT = r"[.:,]? (?:[Ii]n scope|while executing|While processing|\(for url) "


def column_of(name: str, type_name: str) -> Column:
    while wrapped := WRAPPED_TYPE.fullmatch(type_name):
        type_name = wrapped[1]
    kinds = [kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, type_name, re.S)]
    forms = [form for form, pattern in FORMS.items() if re.fullmatch(pattern, type_name)]
    if forms == ["empty"]:
        return Column(name, "text", "empty")
    kind: Kind = kinds[0] if kinds else "other"
    return Column(name, kind, forms[0] if forms else None, is_string=type_name == "String")


class ClickHouseSession(WarehouseSession):
    """Uses the driver's client, since its cursor turns %% into % and holds every result whole."""

    def __init__(self, connection: sa.Connection, owned: bool, dialect: Dialect) -> None:
        super().__init__(connection, owned, dialect)
        self.client: Any = getattr(connection.connection.dbapi_connection, "client", None)
        if connection.dialect.name != "clickhousedb":
            self.close()
            raise Error(
                "nbsql reaches ClickHouse through clickhouse-connect only. Give it a URL such as"
                " clickhouse://user@host:8123/database."
            )
        self.noticed: set[Table] = set()

    def room_for(self, sql: str) -> dict[str, int]:
        """The settings that a long statement needs, as far as this user may change them."""
        if len(sql) < LONG_STATEMENT:
            return {}
        known = self.client.server_settings
        return {name: most for name, most in SIZE_LIMITS.items() if not known[name].readonly}

    @override
    def execute(self, sql: str, stream: bool = False) -> Result:
        """The driver would turn text that is not UTF-8 into hex digits, which match no cell."""
        as_bytes = {"String": "bytes"}
        result = self.client.query(str(sql), settings=self.room_for(sql), query_formats=as_bytes)
        return Result(tuple(map(decoded, row)) for row in result.result_rows)

    @override
    def stream(self, sql: str) -> Callable[[int], Sequence[Row]]:
        rows = self.streamed(sql)
        if not self.owned:  # the caller may use their connection between two batches
            rows = iter(list(rows))
        return Result(rows).fetchmany

    def streamed(self, sql: str) -> Iterator[Row]:
        options = {"settings": self.room_for(sql), "query_formats": {"FixedString": "string"}}
        with self.client.query_row_block_stream(str(sql), **options) as blocks:
            yield from chain.from_iterable(blocks)

    @override
    def description(self, relation: Sql) -> list[Described]:
        columns = self.ask("clickhouse/describe", relation=relation)
        return [Described(name, type_name, None, None) for name, type_name, *_ in columns]

    @override
    def columns(self, relation: Sql, table: Table | None) -> list[Column]:
        types = self.catalogued_types(table) if table else {}
        types = types or {each.name: each.type for each in self.description(relation)}
        if any(re.fullmatch(HIDES_ALIAS, f"{name} {type}") for name, type in types.items()):
            raise Error(
                "ClickHouse would take the parts of the column 't' for other columns."
                " Leave it out with --query 'SELECT * EXCEPT t FROM ...'."
            )
        return [column_of(name, type_name) for name, type_name in types.items()]

    def catalogued_types(self, table: Table) -> dict[str, str]:
        """Empty for a temporary table, or one that is missing."""
        schema = writable(self.dialect).catalog_schema(table)
        rows = self.ask("clickhouse/columns", schema=schema, table=table)
        merging = re.search("Replacing|Collapsing", rows[0][2]) if rows else None
        if merging and table not in self.noticed:
            self.noticed.add(table)
            notice(
                f"{table} is a {rows[0][2]}, so until its next merge it may show old versions of a"
                f" row. To read only the latest, use --query 'SELECT * FROM {table} FINAL'."
            )
        return {name: type_name for name, type_name, _ in rows}

    @override
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        rows = self.ask("clickhouse/tables", schema=schema[-1] if schema else None)
        return {name: bool(is_view) for name, is_view in rows}

    @override
    def complaint(self, failure: Exception) -> str:
        """Without the driver's preamble, and the statement that the server quotes."""
        complaint = super().complaint(failure).rpartition("DB::Exception: ")[2]
        if re.search("Max query size exceeded|AST is too big", complaint):
            return (
                "It is too long for this user's settings. Use fewer features, or ask to be allowed"
                f" to raise {', '.join(SIZE_LIMITS)}."
            )
        return re.split(QUOTED_STATEMENT, complaint)[0]


def decoded(cell: Any) -> Any:
    try:
        return cell.decode() if isinstance(cell, bytes) else cell
    except UnicodeDecodeError:
        raise Error(
            f"The value {cell[:40]!r} is not UTF-8 text. Leave its column out with --exclude, or"
            " convert it in a --query, with convertCharset or hex."
        ) from None


ENGINE = Engine(
    dialect=ClickHouse(),
    aliases=("clickhousedb",),
    driver="clickhousedb",
    extra="clickhouse",
    session=ClickHouseSession,
    executed_in_ci=True,
)
