"""Oracle, written from its manual. The tests cannot run its SQL."""

from decimal import Decimal
from typing import override

from nbsql.data.columns import Table
from nbsql.errors import Error
from nbsql.query.dialect import CONTROL, Constant, Dialect
from nbsql.query.facts import Client, ConstantsStyle, Limits, Transactions, Types
from nbsql.query.folding import FoldingDialect
from nbsql.query.sql import Sql, raw, sql
from nbsql.sessions.engine import Engine

NAME_IN_USE = -955
NO_SUCH_TABLE = -942
LONGEST_LITERAL = 1000  # bytes. A longer text goes in pieces, between which a line can break.
EXPONENTS = range(-130, 126)  # that a number may be written with
PREAMBLE = """\
WHENEVER SQLERROR EXIT FAILURE ROLLBACK
SET DEFINE OFF
SET SQLBLANKLINES ON
SET LINESIZE 32767
ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,' NLS_SORT = BINARY NLS_COMP = BINARY;"""


class Oracle(FoldingDialect):
    name = "oracle"
    types = Types(
        double="BINARY_DOUBLE",
        bigint="NUMBER(19)",
        key="VARCHAR2(250 CHAR)",
        long_text="VARCHAR2(4000)",
        true="1",
        false="0",
        has_boolean=False,
    )
    limits = Limits(name_bytes=128, category_length=250, rows_per_insert=500)
    transactions = Transactions(begin="")
    client = Client(
        command="NLS_LANG=.AL32UTF8 sqlplus USER@SERVICE @SCRIPT",
        preamble=PREAMBLE,
        longest_line=2499,
        unfit_for_names=CONTROL,
        needs_preamble=r"&|\n\s*\n",  # a variable, and the end of a statement
        export_preamble=f"{PREAMBLE}\nSET PAGESIZE 0\nSET TRIMOUT ON\nSET TRIMSPOOL ON",
    )

    plain_name = r"[^\W\d_][\w$#]*"
    unnameable = CONTROL + '"'
    mangled = CONTROL + "&"
    has_empty_text = False
    constants_style: ConstantsStyle = "unions"
    from_nothing = Sql(" FROM dual")
    catalog = "oracle"
    current_schema = Sql("SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')")
    recursive = Sql()
    now = Sql("SYS_EXTRACT_UTC(SYSTIMESTAMP)")

    @override
    def quote_name(self, name: str) -> str:
        if '"' in name:
            raise Error(f"The name {name!r} holds a double quote, which oracle does not allow.")
        return super().quote_name(name)

    @override
    def literal(self, value: Constant) -> Sql:
        whole = super().literal(value)
        if not isinstance(value, str) or len(whole.encode()) <= LONGEST_LITERAL:
            return whole
        half = len(value) // 2
        return self.concat(self.literal(value[:half]), self.literal(value[half:]))

    @override
    def quote_float(self, value: float) -> Sql:
        number = Decimal(repr(value))
        if number.adjusted() not in EXPONENTS:
            # With no decimal mark, which would have to be the session's.
            exponent = int(number.as_tuple().exponent)
            return Sql(f"TO_BINARY_DOUBLE('{int(number.scaleb(-exponent))}e{exponent}')")
        return Sql(f"({value!r}d)" if repr(value)[0] == "-" else f"{value!r}d")

    @override
    def to_text(self, x: Sql) -> Sql:
        return sql("TO_CHAR({})", x)

    @override
    def exact_text(self, x: Sql) -> Sql:
        return sql("TO_CHAR({}) COLLATE BINARY", x)

    @override
    def exact_string(self, text: Sql) -> Sql:
        return self.exact_text(text)

    @override
    def ordinary_text(self, exact: Sql) -> Sql:
        """Without a length, a table made from it would only fit today's classes."""
        return self.shown_text(sql("CAST({} AS VARCHAR2(1000))", exact))

    @override
    def shown_text(self, text: Sql) -> Sql:
        return sql("{} COLLATE USING_NLS_COMP", text)

    @override
    def trim_spaces(self, text: Sql) -> Sql:
        return sql("RTRIM({}, ' ')", text)

    @override
    def decimal_text(self, x: Sql) -> Sql:
        return sql("TO_CHAR(CAST({} AS NUMBER), 'FM999999999999999990.999999999999999')", x)

    @override
    def full_float_text(self, x: Sql) -> Sql:
        return sql("REPLACE(TO_CHAR({}), ',', '.')", x)

    @override
    def date_text(self, x: Sql) -> Sql:
        return sql("TO_CHAR({}, 'YYYY-MM-DD')", x)

    @override
    def hex(self, text: Sql) -> Sql:
        return sql("RAWTOHEX(UTL_I18N.STRING_TO_RAW({}, 'AL32UTF8'))", text)

    @override
    def to_date(self, text: Sql) -> Sql:
        return sql("TO_DATE({}, 'YYYY-MM-DD')", text)

    @override
    def is_true(self, x: Sql) -> Sql:
        return sql("{} = 1", x)

    @override
    def timestamp_seconds(self, x: Sql) -> Sql:
        return sql("ROUND((CAST({} AS DATE) - DATE '1970-01-01') * 86400)", x)

    date_seconds = timestamp_seconds

    @override
    def in_utc(self, timestamp: Sql) -> Sql:
        """As its seconds do, this drops a zone: no one spelling suits types with and without."""
        return sql("CAST({} AS DATE)", timestamp)

    @override
    def midnight(self, date: Sql) -> Sql:
        return date

    @override
    def weekday(self, x: Sql) -> Sql:
        """The ISO week starts on Monday in every territory."""
        return sql("(TRUNC({x}) - TRUNC({x}, 'IW') + 1)", x=x)

    @override
    def hour(self, x: Sql) -> Sql:
        return sql("TO_NUMBER(TO_CHAR({}, 'HH24'))", x)

    @override
    def parse_number(self, text: Sql) -> Sql:
        """The point becomes the session's decimal mark, as no format takes every number."""
        local = sql("TRANSLATE(TRIM({}), '.,', SUBSTR(TO_CHAR(0.5), 1, 1) || '?')", text)
        return sql("TO_BINARY_DOUBLE({} DEFAULT NULL ON CONVERSION ERROR)", local)

    mod = Dialect.mod
    first_rows = Dialect.first_rows

    @override
    def raise_error(self, message: Sql, varying: Sql) -> Sql:
        return sql("TO_NUMBER({} || SUBSTR(TO_CHAR({}), 1, 0))", message, varying)

    @override
    def create_missing(self, definitions: dict[Table, Sql]) -> list[Sql]:
        return [
            ignoring(NAME_IN_USE, self.create_table(table, definition))
            for table, definition in definitions.items()
        ]

    @override
    def drop_table(self, table: Table) -> Sql:
        return ignoring(NO_SUCH_TABLE, sql("DROP TABLE {}", self.identifier(table)))

    @override
    def rename_table(self, old: Table, new: Table) -> Sql:
        return super().rename_table(old, Table((new.name,)))

    @override
    def lock_table(self, table: Table) -> Sql:
        return sql("LOCK TABLE {} IN EXCLUSIVE MODE", self.identifier(table))


def ignoring(error: int, statement: Sql) -> Sql:
    """19c has no IF EXISTS. The quotes are marked apart, so that a script may wrap the text."""
    return sql(
        "BEGIN EXECUTE IMMEDIATE {quote}{statement}{quote};\n"
        "EXCEPTION WHEN OTHERS THEN IF SQLCODE <> {error} THEN RAISE; END IF; END;",
        quote=raw("'"),
        statement=Sql(statement.replace("'", "''")),
        error=error,
    )


ENGINE = Engine(dialect=Oracle(), driver="oracle+oracledb", extra="oracle")
