"""Google BigQuery. nbsql uses the client that the SQLAlchemy dialect makes, and not its cursors."""

import functools
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, override

from nbsql.data.columns import Column, Kind, Table
from nbsql.errors import Error, UsageError, notice
from nbsql.query.constants import bracketed
from nbsql.query.dialect import Constant, Dialect, Unnested, with_hex_escapes
from nbsql.query.facts import Client, ColumnType, Limits, Transactions, Tuning, Types
from nbsql.query.sql import QUOTED, Sql, Statement, finish, join, sql, unmarked
from nbsql.query.templates import statement
from nbsql.query.writing import WritingDialect, in_brackets
from nbsql.sessions.engine import Engine
from nbsql.sessions.session import Ending
from nbsql.sessions.streams import Result
from nbsql.sessions.warehouse import WarehouseSession

if TYPE_CHECKING:
    import sqlalchemy as sa

LONGEST_VIEW = 256_000
NAME_WITHOUT_DATASET = re.compile(rf"(?:FROM|JOIN) {QUOTED}`([^`]+)`{QUOTED}")

COLUMN_TYPES: dict[ColumnType, Sql] = {
    "text": Sql("STRING"),
    "long text": Sql("STRING"),
    "integer": Sql("INT64"),
    "double": Sql("FLOAT64"),
}
# As the API names them. Any other type, and any array, is "other".
KINDS: dict[str, Kind] = {
    "STRING": "text",
    "INTEGER": "integer",
    "FLOAT": "number",
    "NUMERIC": "number",
    "BIGNUMERIC": "number",
    "TIME": "number",
    "BOOLEAN": "boolean",
    "DATE": "date",
    "DATETIME": "timestamp",
    "TIMESTAMP": "timestamp",
}


def quoted(text: str, quote: str) -> str:
    """Names and literals take the same escapes. A doubled quote is not one of them."""
    text = text.replace("\\", "\\\\").replace(quote, "\\" + quote)
    return quote + with_hex_escapes(text) + quote


def in_full(table: Table, home: tuple[str, ...]) -> Table:
    """A view cannot rely on the default dataset, so a connection names every table in full."""
    if "`" in "".join(table.schema) or ":" in "".join(table.schema[-1:]):  # a project may have one
        raise UsageError(f"Write {table} as PROJECT.DATASET.NAME, with dots and no backticks.")
    missing = 3 - len(table.parts)
    if home and missing > len(home):
        raise UsageError(
            f"BigQuery needs a dataset for {table}. Write DATASET.NAME for each table and model,"
            f" or connect to bigquery://{home[0]}/DATASET."
        )
    return Table((*home[:missing], *table.parts))


class BigQuery(WritingDialect):
    name = "bigquery"
    types = Types(double="FLOAT64", bigint="INT64", key="STRING", long_text="STRING")
    limits = Limits(name_bytes=300, statement_length=1_024_000, rows_per_insert=5000)
    tuning = Tuning(is_metered=True, rereads_dearly=True, bundle_cells=None)
    transactions = Transactions(begin="BEGIN TRANSACTION")
    client = Client(command="bq --dataset_id=DATASET query --use_legacy_sql=false < SCRIPT")

    unnameable = r"^\w &%=+:'<>#|\-"  # all but these
    mangled = ""
    union = Sql("UNION DISTINCT")
    narrows_float_literals = True
    left_joins_need_equality = True
    compares_rows = False
    delete_needs_where = True
    enforces_keys = False
    table_options = Sql("DEFAULT COLLATE ''")  # not the dataset's, which may ignore case
    random = Sql("RAND()")
    now = Sql("CURRENT_TIMESTAMP()")

    def __init__(self, home: tuple[str, ...] = ()) -> None:
        self.home = home  # a connection's project and dataset, as far as it has them

    # ---- Names and literals ----

    @override
    def identifier(self, name: str | Table) -> Sql:
        return super().identifier(in_full(name, self.home) if isinstance(name, Table) else name)

    @override
    def quote_name(self, name: str) -> str:
        super().quote_name(name)  # which refuses one that is too long
        return quoted(name, "`")

    @override
    def quote_text(self, text: str) -> Sql:
        return Sql(quoted(text, "'"))

    @override
    def typed_constants(
        self, columns: Mapping[str, ColumnType], rows: Sequence[Sequence[Constant]]
    ) -> Sql:
        """One array, since each branch of a UNION counts towards a limit on complexity."""
        if len(columns) == 1:
            [(name, type)] = columns.items()
            items = self.literals(value for (value,) in rows)
            spelling = "SELECT {0} FROM UNNEST(ARRAY<{1}>[{2}]) AS {0}"
            return sql(spelling, Sql(name), COLUMN_TYPES[type], items)
        fields = [sql("{} {}", Sql(name), COLUMN_TYPES[type]) for name, type in columns.items()]
        items = bracketed([self.literals(row) for row in rows], len(columns))
        return sql("SELECT * FROM UNNEST(ARRAY<STRUCT<{}>>[\n  {}\n])", join(fields), items)

    # ---- Text ----

    @override
    def to_text(self, x: Sql) -> Sql:
        return sql("CAST({} AS STRING)", x)

    @override
    def exact_string(self, text: Sql) -> Sql:
        return sql("COLLATE({}, '')", text)

    @override
    def trim_spaces(self, text: Sql) -> Sql:
        return sql("RTRIM({}, ' ')", text)

    @override
    def trim_zeros(self, text: Sql) -> Sql:
        return sql("RTRIM({}, '0')", text)

    @override
    def decimal_text(self, x: Sql) -> Sql:
        return sql("FORMAT('%.18f', CAST({} AS BIGNUMERIC))", self.to_text(x))

    @override
    def hex(self, text: Sql) -> Sql:
        return sql("TO_HEX(CAST({} AS BYTES))", text)

    @override
    def parse_number(self, text: Sql) -> Sql:
        return sql("SAFE_CAST(TRIM({}) AS FLOAT64)", text)

    # ---- Dates ----

    @override
    def date_seconds(self, x: Sql) -> Sql:
        return sql("UNIX_DATE({}) * 86400", x)

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("DATETIME_DIFF({}, DATETIME '1970-01-01', MICROSECOND) / 1e6", self.in_utc(x))

    @override
    def time_seconds(self, x: Sql) -> Sql:
        return sql("TIME_DIFF({}, TIME '00:00:00', MICROSECOND) / 1e6", x)

    @override
    def parse_timestamp(self, text: Sql, pattern: Sql) -> Sql:
        with_seconds = sql("IF(LENGTH({0}) = 16, {0} || ':00', LEFT({0}, 26))", text)
        moment = sql("SAFE_CAST({} AS DATETIME)", with_seconds)
        return sql("CASE WHEN REGEXP_CONTAINS({}, {}) THEN {} END", text, pattern, moment)

    @override
    def in_utc(self, timestamp: Sql) -> Sql:
        """A cast between DATETIME and TIMESTAMP follows the project's time zone. JSON does not."""
        return sql("SAFE_CAST(TRIM(TO_JSON_STRING({}), '\"Z') AS DATETIME)", timestamp)

    @override
    def midnight(self, date: Sql) -> Sql:
        return sql("CAST({} AS DATETIME)", date)

    @override
    def weekday(self, x: Sql) -> Sql:
        return sql("(MOD(EXTRACT(DAYOFWEEK FROM {}) + 5, 7) + 1)", x)

    # ---- Words ----

    @override
    def words(self, text: Sql, word_pattern: Sql) -> Sql:
        return sql("REGEXP_EXTRACT_ALL(REPLACE(LOWER({}), 'ς', 'σ'), {})", text, word_pattern)

    @override
    def spaced(self, text: Sql, pattern: Sql) -> Sql:
        return sql("REGEXP_REPLACE({}, {}, {})", text, pattern, self.literal(r" \1 "))

    @override
    def distinct_words(self, words: Sql) -> Sql:
        return sql("ARRAY(SELECT DISTINCT each_word FROM UNNEST({}) AS each_word)", words)

    @override
    def each_word(self, words: Sql) -> Unnested:
        return Unnested(Sql("nbsql_word"), sql("CROSS JOIN UNNEST({}) AS nbsql_word", words))

    # ---- Arithmetic ----

    @override
    def mod(self, x: Sql, divisor: int) -> Sql:
        return Dialect.mod(self, x, divisor)

    @override
    def partitionable(self, double: Sql) -> Sql:
        return self.to_text(double)

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        return sql("ERROR({})", message)

    @override
    def element(self, numbers: Sequence[float], index: Sql) -> Sql:
        return sql("[{}][SAFE_ORDINAL({})]", self.literals(numbers), index)

    # ---- Writing ----

    @override
    def create_view(self, view: Table, query: Sql, replacing: bool) -> list[Sql]:
        if bare := NAME_WITHOUT_DATASET.search(query):
            raise UsageError(
                f"A view on BigQuery has no default dataset in which to find {bare[1]}."
                " Write --table and --model as DATASET.NAME."
            )
        if len(unmarked(query)) > LONGEST_VIEW:
            raise Error(
                f"The view would be longer than the {LONGEST_VIEW:,} characters that bigquery"
                " takes. Keep the model in tables, or use --into."
            )
        return super().create_view(view, query, replacing)

    @override
    def rename_table(self, old: Table, new: Table) -> Sql:
        return sql("ALTER TABLE {} RENAME TO {}", self.identifier(old), self.identifier(new.name))

    @override
    def insert_overwrite(self, table: Table, columns: Sequence[Sql], select: Sql) -> Sql:
        return sql(
            "MERGE {} USING {} AS nbsql_new ON FALSE\n"
            "WHEN NOT MATCHED BY SOURCE THEN DELETE\n"
            "WHEN NOT MATCHED THEN INSERT ({})\n  VALUES ({})",
            self.identifier(table),
            in_brackets(select),
            join(columns),
            join(sql("nbsql_new.{}", column) for column in columns),
        )

    @override
    def lock_model(self, info: Table) -> Sql | None:
        """Of two transactions that change one table, it cancels one."""
        return None


@functools.cache  # templates are compiled once for each dialect
def at_home(home: tuple[str, ...]) -> BigQuery:
    return BigQuery(home)


def column_of(field: Any) -> Column:
    kind = "other" if field.mode == "REPEATED" else KINDS.get(field.field_type, "other")
    if kind == "number" and field.field_type == "TIME":
        return Column(field.name, kind, "time")
    if kind == "number" and field.precision and not field.scale:
        return Column(field.name, "integer")
    return Column(field.name, kind, is_string=kind == "text")


@dataclass
class Transaction:
    """It spans statements only within a session of BigQuery's own, which has one location."""

    session_id: str | None = None  # until its first statement shows that location
    location: str | None = None


class BigQuerySession(WarehouseSession):
    dialect: BigQuery

    def __init__(self, connection: sa.Connection, owned: bool, dialect: Dialect) -> None:
        driver: Any = connection.dialect
        self.client = connection.connection._client
        self.defaults = self.client.default_query_job_config
        if self.defaults and (self.defaults.destination or self.defaults.dry_run):
            raise UsageError("nbsql reads its queries' results. Leave out destination and dry_run.")
        project = driver.project_id or self.client.project
        home = (project, driver.dataset_id) if driver.dataset_id else (project,)
        super().__init__(connection, owned, at_home(home))
        self.open_transaction: Transaction | None = None
        self.plain_tables: set[Sql] = set()  # relations that are known to read nothing else

    # ---- Jobs ----

    def start(self, sql: str, location: str | None = None, **settings: object) -> Any:
        from google.cloud.bigquery import QueryJobConfig

        # A job that failed may have ended its transaction, so the client must not try it again.
        retry = {"job_retry": None} if self.open_transaction else {}
        return self.client.query(str(sql), QueryJobConfig(**settings), location=location, **retry)

    def start_within(self, transaction: Transaction, sql: str) -> Any:
        from google.cloud.bigquery import ConnectionProperty

        properties = list(self.defaults.connection_properties) if self.defaults else []
        properties.append(ConnectionProperty("session_id", transaction.session_id))
        return self.start(sql, transaction.location, connection_properties=properties)

    def rows_of(self, job: Any) -> Result:
        try:
            return Result(map(tuple, job.result()))
        except KeyboardInterrupt:
            with suppress(Exception):  # or it would run on, and be billed
                job.cancel()
            raise

    def dry_run(self, query: Statement) -> Any:
        """A job that is only planned, and costs nothing."""
        with self.running(query):
            return self.start(query.sql, dry_run=True)

    @override
    def execute(self, sql: str, stream: bool = False) -> Result:
        transaction = self.open_transaction
        if transaction is None:
            return self.rows_of(self.start(sql))
        if transaction.session_id is None:
            transaction.location = self.start(sql, dry_run=True).location
            job = self.start(self.transactions.begin, transaction.location, create_session=True)
            self.rows_of(job)
            transaction.session_id = job.session_info.session_id
        return self.rows_of(self.start_within(transaction, sql))

    @override
    def begin(self, write: bool) -> Ending:
        transaction = self.open_transaction = Transaction()

        def end(sql: str) -> None:
            try:
                if transaction.session_id:
                    self.rows_of(self.start_within(transaction, sql))
            finally:
                self.open_transaction = None

        return Ending(lambda: end("COMMIT TRANSACTION"), lambda: end("ROLLBACK TRANSACTION"))

    @override
    def complaint(self, failure: Exception) -> str:
        """The service's own words, without the address and the job around them."""
        errors = getattr(failure, "errors", None)
        if errors and "message" in errors[0]:
            failure = Exception(errors[0]["message"])
        return super().complaint(failure)

    # ---- The catalog, none of which is billed ----

    @override
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        if not schema and len(self.dialect.home) < 2:
            notice("The URL names no dataset to look in. Add one, or write DATASET.NAME.")
            return {}
        dataset = ".".join(in_full(Table((*schema, "")), self.dialect.home).schema)
        with self.translating("Catalog"):
            listed = self.client.list_tables(dataset, page_size=1000)
            return {each.table_id: each.table_type.endswith("VIEW") for each in listed}

    @override
    def columns(self, relation: Sql, table: Table | None) -> list[Column]:
        """A table may refuse a query that has no partition filter. A view's schema may be stale."""
        if table:
            with self.translating("Columns"):
                found = self.client.get_table(str(in_full(table, self.dialect.home)))
            if found.table_type == "TABLE":
                self.plain_tables.add(relation)
                return [column_of(field) for field in found.schema]
        probe = statement(self.dialect, "Columns", "engines/no_rows", relation=relation)
        return [column_of(field) for field in self.dry_run(probe).schema]

    @override
    def column_names(self, table: Table) -> list[str]:
        return [column.name for column in self.columns(self.dialect.identifier(table), table)]

    @override
    def reads(self, relation: Sql, table: Table) -> bool:
        """The plan lists the tables behind any views."""
        if relation in self.plain_tables:  # which might refuse a query without a partition filter
            return relation == self.dialect.identifier(table)
        job = self.dry_run(finish("Catalog", sql("SELECT * FROM {} t", relation)))
        return str(in_full(table, self.dialect.home)) in map(str, job.referenced_tables)


ENGINE = Engine(
    dialect=BigQuery(),
    driver="bigquery",
    extra="bigquery",
    session=BigQuerySession,
    connect_args={"prefer_bqstorage_client": False},  # or it warns that that client is missing
)
