"""SQL Server, written from its manual. The tests parse its SQL, and cannot run it."""

from collections.abc import Sequence
from typing import override

from nbsql.data.columns import Table
from nbsql.query.dialect import CONTROL, Constant, Dialect, in_message
from nbsql.query.facts import Client, Limits, Transactions, Tuning, Types
from nbsql.query.sql import Sql, indent, join, sql
from nbsql.query.templates import statement
from nbsql.query.writing import WritingDialect, in_brackets, with_stages
from nbsql.sessions.alchemy import AlchemySession
from nbsql.sessions.engine import Engine
from nbsql.sessions.session import Described

# Types whose names mean something else elsewhere. A timestamp is a row's version.
TYPE_NAMES = {"bit": "boolean", "timestamp": "binary"}
LONGEST_JOINED = 2000  # characters that are sure to fit the 8,000 bytes at which + cuts its result
FEW_TO_COMPARE = 3


class SQLServer(WritingDialect):
    name = "mssql"
    types = Types(
        double="FLOAT",
        key="NVARCHAR(450) COLLATE Latin1_General_100_BIN2",
        long_text="NVARCHAR(MAX) COLLATE Latin1_General_100_BIN2",
        true="CAST(1 AS BIT)",
        false="CAST(0 AS BIT)",
    )
    limits = Limits(name_bytes=128, category_length=450)
    # A stage is run anew at each reading, so all attributes are counted in one.
    tuning = Tuning(bundle_cells=None, rereads_dearly=True)
    transactions = Transactions(tables=True, begin="BEGIN TRANSACTION")
    client = Client(
        command="sqlcmd -b -x -I -f 65001 -d DATABASE -i SCRIPT",
        preamble="SET XACT_ABORT ON; SET NOCOUNT ON;\nGO",
        batch_end="GO",
        unfit_for_names=CONTROL,
        export_command="sqlcmd -b -x -I -f 65001 -y 0 -d DATABASE -i SCRIPT",
    )

    name_quotes = "[]"
    mangled = CONTROL + "$"
    ln = Sql("LOG")
    deletes_by_join = True
    catalog = "mssql"
    recursive = Sql()
    can_nest_with = False
    now = Sql("SYSUTCDATETIME()")

    @override
    def literal(self, value: Constant) -> Sql:
        if not isinstance(value, str) or len(value) <= LONGEST_JOINED:
            return super().literal(value)
        half = len(value) // 2
        unlimited = sql("CAST({} AS NVARCHAR(MAX))", self.literal(value[:half]))
        return self.concat(unlimited, self.literal(value[half:]))

    @override
    def quote_text(self, text: str) -> Sql:
        return sql("N{}", super().quote_text(text))

    @override
    def quote_character(self, character: str) -> Sql:
        return sql("NCHAR({})", ord(character))

    @override
    def to_text(self, x: Sql) -> Sql:
        return sql("CAST({} AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2", x)

    exact_text = to_text

    @override
    def exact_string(self, text: Sql) -> Sql:
        return self.to_text(text)

    @override
    def exact_constant(self, text: Sql) -> Sql:
        return text if text.endswith("_BIN2") else self.to_text(text)

    @override
    def ordinary_text(self, exact: Sql) -> Sql:
        """Without a length, a table made from it would only fit today's classes."""
        return self.shown_text(sql("CAST({} AS NVARCHAR(450))", exact))

    @override
    def shown_text(self, text: Sql) -> Sql:
        return sql("{} COLLATE DATABASE_DEFAULT", text)

    @override
    def concat(self, left: Sql, right: Sql) -> Sql:
        return sql("({} + {})", left, right)

    @override
    def trim_zeros(self, text: Sql) -> Sql:
        return sql("REPLACE(RTRIM(REPLACE({}, N'0', N' ')), N' ', N'0')", text)

    @override
    def decimal_text(self, x: Sql) -> Sql:
        return self.to_text(sql("CAST({} AS DECIMAL(30, 10))", x))

    @override
    def full_float_text(self, x: Sql) -> Sql:
        return sql("CONVERT(VARCHAR(30), {}, 3)", x)

    @override
    def date_text(self, x: Sql) -> Sql:
        return self.to_text(sql("CONVERT(NVARCHAR(10), {}, 23)", x))

    @override
    def hex(self, text: Sql) -> Sql:
        utf8 = sql("CAST({} COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX))", text)
        return sql("CONVERT(VARCHAR(MAX), CAST({} AS VARBINARY(MAX)), 2)", utf8)

    @override
    def is_true(self, x: Sql) -> Sql:
        return sql("{} = 1", x)

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("DATEDIFF_BIG(MILLISECOND, '1970-01-01', {}) / 1e3", x)

    date_seconds = timestamp_seconds

    @override
    def in_utc(self, timestamp: Sql) -> Sql:
        return sql("SWITCHOFFSET(CAST({} AS DATETIMEOFFSET), '+00:00')", timestamp)

    @override
    def midnight(self, date: Sql) -> Sql:
        return sql("CAST({} AS DATETIME2)", date)

    @override
    def month(self, x: Sql) -> Sql:
        return sql("DATEPART(MONTH, {})", x)

    @override
    def weekday(self, x: Sql) -> Sql:
        """DATEPART counts from the session's first day of the week, which this undoes."""
        return sql("((DATEPART(WEEKDAY, {}) + @@DATEFIRST + 5) % 7 + 1)", x)

    @override
    def hour(self, x: Sql) -> Sql:
        return sql("DATEPART(HOUR, {})", x)

    @override
    def parse_number(self, text: Sql) -> Sql:
        return sql("TRY_CAST(NULLIF(TRIM({}), N'') AS FLOAT)", text)

    @override
    def greatest(self, items: Sequence[Sql]) -> Sql:
        """GREATEST came with SQL Server 2022. Only the CASE may go in a SUM, or hold a window."""
        if len(items) <= FEW_TO_COMPARE:
            return Dialect.greatest(self, items)
        rows = join(sql("({})", item) for item in items)
        return sql("(SELECT MAX(v) FROM (VALUES {}) g (v))", rows)

    least = Dialect.least

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        return sql("CAST(CONCAT({}, LEFT(CAST({} AS NVARCHAR(30)), 0)) AS INT)", message, varying)

    @override
    def first_rows(self, relation: Sql, count: int) -> Sql:
        return sql("SELECT TOP {} * FROM {} t", count, relation)

    @override
    def join_own_rows(self, names: Sequence[Sql], rows: Sequence[Sequence[Sql]]) -> Sql:
        values = join((sql("({})", join(row)) for row in rows), ",\n")
        return sql("CROSS APPLY (VALUES\n  {}\n) a ({})", indent(values), join(names))

    @override
    def work_table(self, beside: Table, purpose: str) -> Table:
        return Table((f"#nbsql_{purpose}",))

    @override
    def create_missing(self, definitions: dict[Table, Sql]) -> list[Sql]:
        steps = []
        for table, definition in definitions.items():
            name, create = self.name_as_text(table), self.create_table(table, definition)
            steps.append(sql("IF OBJECT_ID({}, N'U') IS NULL {}", name, create))
        return steps

    @override
    def create_missing_like(self, table: Table, original: Table) -> list[Sql]:
        create = sql(
            "IF OBJECT_ID({name}) IS NULL SELECT * INTO {table} FROM {original} WHERE 1 = 0",
            name=self.name_as_text(table),
            table=self.identifier(table),
            original=self.identifier(original),
        )
        return [create]

    @override
    def create_from(self, table: Table, stages: Sequence[Sql], select: Sql) -> Sql:
        result = sql("nbsql_result AS {}", in_brackets(select))
        into = sql("SELECT * INTO {} FROM nbsql_result", self.identifier(table))
        return with_stages([*stages, result], into)

    @override
    def insert_from(self, into: Sql, stages: Sequence[Sql], select: Sql) -> Sql:
        return with_stages(stages, sql("INSERT INTO {}\n{}", into, select))

    @override
    def create_view(self, view: Table, query: Sql, replacing: bool) -> list[Sql]:
        create = Sql("CREATE OR ALTER" if replacing else "CREATE")
        return [sql("{} VIEW {} AS\n{}", create, self.identifier(view), query)]

    @override
    def delete_all(self, table: Table) -> Sql:
        return sql("DELETE FROM {} WITH (TABLOCKX)", self.identifier(table))

    @override
    def take_turn(self, table: Table) -> list[Sql]:
        name = self.quote_text("nbsql " + in_message(table.name.lower()))
        return [sql("EXEC sp_getapplock @Resource = {}, @LockMode = 'Exclusive'", name)]

    @override
    def exact_id(self, x: Sql) -> Sql:
        """Every collation ignores trailing spaces."""
        return self.concat(self.to_text(x), self.literal("."))


class SQLServerSession(AlchemySession):
    @override
    def type_names(self, described: Sequence[Described], relation: Sql) -> list[str]:
        """The server is asked, as pymssql has one code for integers, floats and bits."""
        query = statement(self.dialect, "Columns", "engines/no_rows", relation=relation)
        names = [str(name) for (name,) in self.ask("mssql/types", query=query.sql)]
        return [TYPE_NAMES.get(name, name) for name in names]


ENGINE = Engine(
    dialect=SQLServer(),
    aliases=("tsql", "sqlserver"),
    driver="mssql+pyodbc",
    extra="mssql",
    session=SQLServerSession,
)
