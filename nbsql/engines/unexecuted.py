"""The engines that are written from their vendors' manuals, and that the tests cannot run."""

import re

from nbsql.query.dialect import CONTROL, Dialect, Modern


class SQLServer(Modern):
    name = "mssql"
    client = "sqlcmd -b -x -I -f 65001 -d DATABASE -i SCRIPT"
    name_quotes = "[]"
    longest_name = 128
    text_literal = "N'{0}'"
    special = CONTROL + "$"
    character = "NCHAR({0})"
    concat = "({0} + {1})"
    double = "FLOAT"
    true, false = "CAST(1 AS BIT)", "CAST(0 AS BIT)"
    to_text = "CAST({0} AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2"
    exact = integer_text = first_constant = to_text
    decimal_text = to_text.format("CAST({0} AS DECIMAL(30, 10))")
    date_text = to_text.format("CONVERT(NVARCHAR(10), {0}, 23)")
    trim = "RTRIM({0})"
    trim_zeros = "REPLACE(RTRIM(REPLACE({0}, N'0', N' ')), N' ', N'0')"
    is_true = "{0} = 1"
    parse_number = "TRY_CAST(NULLIF(TRIM({0}), N'') AS FLOAT)"
    date_seconds = timestamp_seconds = "DATEDIFF_BIG(MILLISECOND, '1970-01-01', {0}) / 1e3"
    longest_category = 450
    ln = "LOG({0})"
    greatest = least = ""
    fail = "CAST(CONCAT({0}, LEFT(CAST({1} AS NVARCHAR(30)), 0)) AS INT)"
    first_rows = "SELECT TOP {1} * FROM {0} t"
    transactional_ddl = True
    begin = "BEGIN TRANSACTION"
    key_type = "NVARCHAR(450) COLLATE Latin1_General_100_BIN2"
    long_text = "NVARCHAR(MAX) COLLATE Latin1_General_100_BIN2"
    create_missing = "IF OBJECT_ID({2}, N'U') IS NULL CREATE TABLE {0} (\n  {1}\n)"
    create_missing_as = "IF OBJECT_ID({2}) IS NULL SELECT * INTO {0} FROM {1} WHERE 1 = 0"
    selects_into = True
    recursive = ""
    empty = "DELETE FROM {0} WITH (TABLOCKX)"
    temporary_prefix = "#"
    catalog = "mssql"
    with_before_insert = True
    replace_view = "CREATE OR ALTER VIEW"
    hex = (
        "CONVERT(VARCHAR(MAX), CAST(CAST({0} COLLATE Latin1_General_100_BIN2_UTF8"
        " AS VARCHAR(MAX)) AS VARBINARY(MAX)), 2)"
    )
    float_text = "CONVERT(VARCHAR(30), {0}, 3)"
    preamble = "SET XACT_ABORT ON;\nSET NOCOUNT ON;\nGO"
    batch_end = "GO"


class Oracle(Modern):
    name = "oracle"
    client = "NLS_LANG=.AL32UTF8 sqlplus USER@SERVICE @SCRIPT"
    longest_name = 128
    unnameable = CONTROL + '"'
    from_nothing = " FROM dual"
    double, bigint = "BINARY_DOUBLE", "NUMBER(19)"
    true, false = "1", "0"
    to_date = "TO_DATE({0}, 'YYYY-MM-DD')"
    to_text = integer_text = "TO_CHAR({0})"
    exact = "TO_CHAR({0}) COLLATE BINARY"
    decimal_text = "TO_CHAR(CAST({0} AS NUMBER), 'FM999999999999999990.999999999999999')"
    date_text = "TO_CHAR({0}, 'YYYY-MM-DD')"
    is_true = "{0} = 1"
    parse_number = "TO_BINARY_DOUBLE(TRIM({0}) DEFAULT NULL ON CONVERSION ERROR)"
    date_seconds = timestamp_seconds = "ROUND((CAST({0} AS DATE) - DATE '1970-01-01') * 86400)"
    longest_category = 250
    mod = "MOD({0}, {1})"
    fail = "TO_NUMBER({0} || SUBSTR(TO_CHAR({1}), 1, 0))"
    first_rows = Dialect.first_rows
    rows_style = "union"
    begin = ""
    key_type, long_text = "VARCHAR2(250 CHAR)", "VARCHAR2(4000)"
    # 19c has no IF EXISTS. -955 is "name already used" and -942 is "does not exist".
    create_missing = (
        "BEGIN EXECUTE IMMEDIATE {3}; EXCEPTION WHEN OTHERS THEN"
        " IF SQLCODE <> -955 THEN RAISE; END IF; END;"
    )
    create_missing_as = create_missing
    drop = (
        "BEGIN EXECUTE IMMEDIATE {2}; EXCEPTION WHEN OTHERS THEN"
        " IF SQLCODE <> -942 THEN RAISE; END IF; END;"
    )
    rename = "ALTER TABLE {0} RENAME TO {2}"
    lock = lock_table = "LOCK TABLE {0} IN EXCLUSIVE MODE"
    catalog, recursive = "oracle", ""
    rows_per_insert = 500
    hex = "RAWTOHEX(UTL_I18N.STRING_TO_RAW({0}, 'AL32UTF8'))"
    preamble = (
        "WHENEVER SQLERROR EXIT FAILURE ROLLBACK\nSET DEFINE OFF\nSET SQLBLANKLINES ON\n"
        "SET LINESIZE 32767\n"
        "ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,' NLS_SORT = BINARY NLS_COMP = BINARY;"
    )

    def quote_name(self, name: str) -> str:
        # Oracle stores an unquoted name in capitals, so that is what a plain name means.
        return super().quote_name(name.upper() if re.fullmatch(r"[a-z]\w*", name) else name)

    def quote_float(self, value: float) -> str:
        return f"({value!r}d)" if repr(value)[0] == "-" else f"{value!r}d"
