"""What each engine can do and how it spells it. Templates ask for these facts, never for names.

A string with {0} in it is a pattern that templates call with SQL fragments. An empty string
means that the engine lacks the feature.
"""

import re

from nbsql.errors import Error, UsageError

CONTROL = r"\x00-\x1f\x7f"


class Dialect:
    """Standard SQL, for an engine that has no class of its own. It only ever SELECTs."""

    name = "standard"
    client = ""  # the command that runs a script

    # Names and literals
    name_quotes = '""'
    longest_name = 30  # bytes
    unnameable = CONTROL  # characters that a new column's name cannot hold
    text_literal = "CAST('{0}' AS VARCHAR(255))"  # a bare literal is CHAR, and gets padded
    float_literal = "{0}"
    special = ""  # characters that a literal or a client would mangle, spelt with `character`
    character = "CHR({0})"  # {1} is its UTF-8 in hex
    concat = "({0} || {1})"
    from_nothing = ""

    # Types
    double = "DOUBLE PRECISION"
    bigint = "BIGINT"
    true, false = "TRUE", "FALSE"
    to_date = "CAST({0} AS DATE)"

    # Reading a cell
    to_text = "CAST({0} AS VARCHAR(255))"
    exact = "CAST({0} AS VARCHAR(255))"  # as text that compares byte for byte
    plain = "{0}"  # exact text, made fit to compare with the user's own columns
    trim = "TRIM(TRAILING ' ' FROM {0})"
    trim_zeros = "TRIM(TRAILING '0' FROM {0})"
    integer_text = "CAST({0} AS VARCHAR(255))"
    decimal_text = "CAST(CAST({0} AS DECIMAL(18, 6)) AS VARCHAR(255))"
    date_text = "CAST({0} AS VARCHAR(255))"
    is_true = "{0} = TRUE"
    parse_number = ""  # text as a double, or NULL
    date_seconds = "({0} - DATE '1970-01-01') * 86400"
    timestamp_seconds = ""
    comparable = ""  # text that sorts by its bytes and ignores trailing spaces, without a copy
    is_number = ""
    stored_type = ""  # for an engine whose cells can be of any type
    longest_category = 255  # characters; 0 is no limit

    # Words
    words = ""  # text as an array of lower-case words; {1} is the pattern of a word
    letters = r"\p{L}\p{Nd}"
    distinct_words = "ARRAY_DISTINCT({0})"
    each_word = "UNNEST({0})"
    words_join = ""

    # Arithmetic
    ln = "LN({0})"
    mod = "MOD({0}, {1})"
    greatest = least = ""
    fail = "CAST({0} || CAST({1} AS VARCHAR(20)) AS INTEGER)"  # {1} stops constant folding

    # Shapes of query
    first_rows = "SELECT * FROM {0} t FETCH FIRST {1} ROWS ONLY"
    rows_style = "union-or-case"  # how to write a table of constants: see macros.sql
    first_constant = "{0}"  # sets the collation of a column of constants
    json_column = ""
    fence = ""  # keeps a subquery's expressions from being recomputed at each use
    materialized = inlined = "AS"  # make a stage run just once, or anew at each reading
    union_fence = True  # the same, by a union with no rows, where there is no other way
    can_materialize = False
    row_id = ""  # a cheap integer that names a row of a base table
    position = ""  # of a value in a list, from 1, or NULL
    element = ""
    json_element = ""  # of a list given as one text, which is far quicker to parse
    packed_element = ""  # likewise, of numbers that take 8 characters each
    sorts_samples = False  # a sort packs the scattered rows of a sample into full vectors
    longest_search = 128  # a feature with more values than this is looked up by a join
    longest_list = 1000  # and so is a term with more weights for each class
    most_joins = 28
    most_tuned_terms = 6  # Firebird takes minutes to prepare a tuning pass of 30
    most_compiled_edges = 3000  # in one query of a search, since planning outgrows the counting
    most_columns = 1000
    bundle_cells = 10_000  # groups per counting scan; 0 counts everything in one scan
    longest_statement = 0

    # Writing
    writes = False
    transactions = True
    transactional_ddl = False
    begin, commit = "BEGIN", "COMMIT"
    key_type, long_text = "VARCHAR(255)", "TEXT"
    create_missing = "CREATE TABLE IF NOT EXISTS {0} (\n  {1}\n)"
    table_extras = ""
    create_as = "CREATE TABLE {0} AS\n{1}"  # if empty: SELECT ... INTO
    with_before_insert = False
    drop = "DROP {0} IF EXISTS {1}"
    rename = "ALTER TABLE {0} RENAME TO {1}"
    swap = ""  # renames two tables at once
    replace_view = "CREATE OR REPLACE VIEW"
    lock = "UPDATE {0} SET seq = seq WHERE seq = 0"
    rows_per_insert = 2000
    hex = ""  # the UTF-8 bytes of a text
    float_text = ""  # all 17 digits; if empty, to_text gives them

    # Scripts
    preamble = ""
    closing = ""
    carries_on = False  # the client goes on after an error, unless told otherwise
    or_rollback = ""

    def quote_name(self, name: str) -> str:
        if len(name.encode()) > self.longest_name:
            raise Error(
                f"The name {name!r} is longer than the {self.longest_name} bytes that"
                f" {self.name} allows. Choose a shorter one."
            )
        left, right = self.name_quotes[0], self.name_quotes[-1]
        return left + name.replace(right, right * 2) + right

    def quote_text(self, text: str) -> str:
        pieces = re.split(f"([{self.special}])", text) if self.special else [text]
        parts = [
            self.character.format(ord(piece), piece.encode().hex())
            if index % 2
            else self.text_literal.format(piece.replace("'", "''"))
            for index, piece in enumerate(pieces)
            if piece or len(pieces) == 1
        ]
        while len(parts) > 1:  # in pairs, because engines limit the depth of an expression
            pairs = [parts[start : start + 2] for start in range(0, len(parts), 2)]
            parts = [self.concat.format(*pair) if pair[1:] else pair[0] for pair in pairs]
        return parts[0]

    def quote_float(self, value: float) -> str:
        digits = repr(value) if "e" in repr(value) else f"{value!r}e0"
        return self.float_literal.format(f"({digits})" if digits[0] == "-" else digits)


class Modern(Dialect):
    """What most engines with a class of their own have in common."""

    writes = True
    union_fence = False
    most_tuned_terms = 100
    longest_name = 255
    text_literal = "'{0}'"
    special = CONTROL
    double = "DOUBLE"
    trim = "RTRIM({0}, ' ')"
    to_text = exact = integer_text = date_text = "CAST({0} AS VARCHAR)"
    decimal_text = "CAST(CAST({0} AS DECIMAL(38, 18)) AS VARCHAR)"
    is_true = "{0}"
    parse_number = "TRY_CAST(TRIM({0}) AS DOUBLE)"
    longest_category = 0
    mod = "({0} % {1})"
    greatest, least = "GREATEST({0})", "LEAST({0})"
    first_rows = "SELECT * FROM {0} t LIMIT {1}"
    rows_style = "values"
    key_type = long_text = "VARCHAR"
    hex = "HEX({0})"


class DuckDB(Modern):
    name = "duckdb"
    client = "duckdb -bail DATABASE < SCRIPT"
    longest_name = 10_000
    exact = 'CAST({0} AS VARCHAR) COLLATE "binary"'
    decimal_text = "CAST(CAST(CAST({0} AS VARCHAR) AS DECIMAL(38, 18)) AS VARCHAR)"
    date_seconds = timestamp_seconds = "EPOCH({0})"
    words = "REGEXP_EXTRACT_ALL(REPLACE(LOWER({0}), 'ς', 'σ'), {1})"
    distinct_words = "LIST_DISTINCT({0})"
    fail = "CAST(ERROR({0}) AS INTEGER)"
    json_column = "UNNEST(FROM_JSON({0}, '[\"{1}\"]'))"
    materialized, inlined = "AS MATERIALIZED", "AS NOT MATERIALIZED"
    can_materialize = True
    row_id = "rowid + 1"
    position = "LIST_POSITION([{0}], {1})"
    element = "[{0}][{1}]"
    sorts_samples = True
    json_element = "CAST({0} AS DOUBLE[])[{1}]"
    longest_list = 20_000
    most_columns = 4000
    bundle_cells = 30_000
    transactional_ddl = True
    key_type = 'VARCHAR COLLATE "binary"'
    lock = ""
    rows_per_insert = 1_000_000
    carries_on = True


class SQLite(Modern):
    name = "sqlite"
    client = "sqlite3 -bail DATABASE < SCRIPT"
    longest_name = 10_000
    character = "CHAR({0})"
    double, bigint = "REAL", "INTEGER"
    true, false = "1", "0"
    to_date = "{0}"
    to_text = integer_text = "CAST({0} AS TEXT)"
    exact = "{0} COLLATE BINARY"
    trim_zeros = "RTRIM({0}, '0')"
    decimal_text = "CASE WHEN ABS({0}) < 1e-4 THEN PRINTF('%.18f', {0}) ELSE CAST({0} AS TEXT) END"
    date_text = "DATE({0})"
    is_true = "LOWER({0}) IN ('1', '1.0', 'true', 't')"
    parse_number = "CASE WHEN CAST({0} AS NUMERIC) = {0} THEN CAST({0} AS REAL) END"
    date_seconds = timestamp_seconds = "ROUND((JULIANDAY({0}) - 2440587.5) * 86400, 3)"
    comparable = "CAST({0} AS TEXT) COLLATE RTRIM"
    is_number = "CAST({0} AS NUMERIC) = {0}"
    stored_type = "TYPEOF({0})"
    greatest, least = "MAX({0})", "MIN({0})"
    fail = "JSON_EXTRACT('0', {0} || SUBSTR({1}, 1, 0))"
    rows_style = "union-nested"
    fence = "LIMIT -1 OFFSET 0"
    materialized, inlined = "AS MATERIALIZED", "AS NOT MATERIALIZED"
    can_materialize = True
    row_id = "rowid"
    packed_element = "CAST(SUBSTR(CAST({0} AS BLOB), ({1}) * 8 - 7, 8) AS REAL)"
    most_columns = 2000
    bundle_cells = 100_000
    transactional_ddl = True
    begin = "BEGIN IMMEDIATE"
    key_type = long_text = "TEXT"
    replace_view = ""
    lock = ""
    float_text = "PRINTF('%!.17g', {0})"
    carries_on = True
    or_rollback = " OR ROLLBACK"


class LiveSQLite(SQLite):
    """SQLite on a connection of ours, which has functions to split words."""

    words = "NBSQL_WORDS({0}, {1})"
    distinct_words = "NBSQL_DISTINCT({0})"
    each_word = "w.value"
    words_join = "CROSS JOIN JSON_EACH({0}) w"


class PostgreSQL(Modern):
    name = "postgresql"
    client = "psql -X -v ON_ERROR_STOP=1 -f SCRIPT DATABASE"
    longest_name = 63
    float_literal = "{0}::float8"
    special = CONTROL + r"\\"
    double = "DOUBLE PRECISION"
    to_text = integer_text = "CAST({0} AS TEXT)"
    exact = 'CAST({0} AS TEXT) COLLATE "C"'
    plain = '{0} COLLATE "default"'
    trim = "RTRIM({0})"
    decimal_text = "{0}::text::numeric::text"
    date_text = "TO_CHAR({0}, 'YYYY-MM-DD')"
    parse_number = (
        'CASE WHEN CAST({0} AS TEXT) COLLATE "C" ~ \'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)'
        "([eE][-+]?[0-9]+)? *$' THEN CAST(CAST({0} AS TEXT) AS DOUBLE PRECISION) END"
    )
    date_seconds = timestamp_seconds = "EXTRACT(EPOCH FROM {0})"
    words = (
        'ARRAY(SELECT m[1] COLLATE "C" FROM REGEXP_MATCHES(TRANSLATE(LOWER(({0})'
        " COLLATE \"und-x-icu\"), 'ς', 'σ'), {1}, 'g') m)"
    )
    letters = "[:alnum:]"
    distinct_words = "ARRAY(SELECT DISTINCT UNNEST({0}))"
    fail = "CAST({0} || LEFT(CAST({1} AS TEXT), 0) AS INTEGER)"
    fence = "OFFSET 0"
    materialized, inlined = "AS MATERIALIZED", "AS NOT MATERIALIZED"
    can_materialize = True
    row_id = "CAST((ctid::text::point)[0] * 2048 + (ctid::text::point)[1] AS BIGINT)"
    position = "ARRAY_POSITION(ARRAY[{0}]::text[], {1})"
    element = "(ARRAY[{0}])[{1}]"
    longest_list = 20_000
    most_columns = 1600
    transactional_ddl = True
    key_type, long_text = 'TEXT COLLATE "C"', "TEXT"
    lock = "LOCK TABLE {0} IN EXCLUSIVE MODE"
    hex = "ENCODE(CONVERT_TO({0}, 'UTF8'), 'hex')"
    preamble = "SET client_encoding = 'UTF8';\nSET client_min_messages = warning;\nSET jit = off;"


class MariaDB(Modern):
    name = "mariadb"
    client = "mariadb DATABASE < SCRIPT"
    name_quotes = "``"
    longest_name = 64
    unnameable = CONTROL + r"\U00010000-\U0010ffff"
    special = unnameable + r"\\"  # MySQL stores a view's emoji as question marks
    character = "CONVERT(X'{1}' USING utf8mb4)"
    concat = "CONCAT({0}, {1})"
    bigint = "SIGNED"
    to_text = "CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin"
    exact = plain = date_text = first_constant = to_text
    integer_text = to_text.format("{0} + 0")
    decimal_text = to_text.format("CAST({0} AS DECIMAL(38, 18))")
    trim = "RTRIM({0})"
    is_true = "{0} <> 0"
    parse_number = (
        "CASE WHEN {0} REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'"
        " THEN CAST({0} AS DOUBLE) END"
    )
    date_seconds = timestamp_seconds = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {0}) / 1e6"
    longest_category = 255
    fail = "EXP(1000 + LENGTH({0}) + 0 * {1})"  # the overflow error quotes the expression
    rows_style = "union-values"
    fence = "LIMIT 18446744073709551615"
    bundle_cells = 3000
    longest_statement = 16_000_000
    key_type = "VARCHAR(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"
    long_text = "MEDIUMTEXT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin"
    table_extras = "line SERIAL PRIMARY KEY, KEY ({0})"
    swap = "RENAME TABLE {0} TO {1}, {2} TO {0}"
    preamble = "SET NAMES utf8mb4;"


class MySQL(MariaDB):
    name = "mysql"
    client = "mysql DATABASE < SCRIPT"
    rows_style = "union-rows"


class Spark(Modern):
    name = "spark"
    client = "spark-sql -f SCRIPT"
    name_quotes = "``"
    longest_name = 128
    unnameable = CONTROL + ",;:$"
    special = CONTROL + r"\\'$"  # ${name} is substituted even inside a literal
    to_text = integer_text = date_text = "CAST({0} AS STRING)"
    decimal_text = "CAST(CAST({0} AS DECIMAL(38, 18)) AS STRING)"
    exact = "CAST({0} AS STRING) COLLATE UTF8_BINARY"
    trim = "RTRIM({0})"
    date_seconds = "CAST(UNIX_DATE({0}) AS DOUBLE) * 86400"
    timestamp_seconds = "UNIX_MICROS(CAST({0} AS TIMESTAMP)) / 1e6"
    words = "REGEXP_EXTRACT_ALL(REPLACE(LOWER({0}), 'ς', 'σ'), {1}, 0)"
    each_word = "EXPLODE({0})"
    fail = "CAST(RAISE_ERROR({0}) AS INT)"
    position = "NULLIF(ARRAY_POSITION(ARRAY({0}), {1}), 0)"
    element = "GET(ARRAY({0}), CAST({1} AS INT) - 1)"
    bundle_cells = 0
    transactions = False
    key_type = long_text = "STRING"
    rows_per_insert = 20_000


class Trino(Modern):
    name = "trino"
    client = "trino --file SCRIPT"
    trim_zeros = "RTRIM({0}, '0')"
    date_seconds = "DATE_DIFF('day', DATE '1970-01-01', {0}) * 86400"
    timestamp_seconds = "DATE_DIFF('millisecond', TIMESTAMP '1970-01-01 00:00:00', {0}) / 1e3"
    words = "REGEXP_EXTRACT_ALL(REPLACE(LOWER({0}), 'ς', 'σ'), {1})"
    each_word = "w.word"
    words_join = "CROSS JOIN UNNEST({0}) w (word)"
    fail = "CAST(FAIL({0} || SUBSTR(CAST({1} AS VARCHAR), 1, 0)) AS INTEGER)"
    position = "NULLIF(ARRAY_POSITION(ARRAY[{0}], {1}), 0)"
    element = "ARRAY[{0}][{1}]"
    longest_list = 250
    most_tuned_terms, most_compiled_edges = 24, 300
    bundle_cells = 0
    longest_statement = 1_000_000
    transactions = False
    hex = "TO_HEX(TO_UTF8({0}))"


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
    create_as = ""
    with_before_insert = True
    replace_view = "CREATE OR ALTER VIEW"
    hex = (
        "CONVERT(VARCHAR(MAX), CAST(CAST({0} COLLATE Latin1_General_100_BIN2_UTF8"
        " AS VARCHAR(MAX)) AS VARBINARY(MAX)), 2)"
    )
    float_text = "CONVERT(VARCHAR(30), {0}, 3)"
    preamble = "SET XACT_ABORT ON;\nSET NOCOUNT ON;\nGO"
    closing = "GO"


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
    drop = (
        "BEGIN EXECUTE IMMEDIATE {2}; EXCEPTION WHEN OTHERS THEN"
        " IF SQLCODE <> -942 THEN RAISE; END IF; END;"
    )
    rename = "ALTER TABLE {0} RENAME TO {2}"
    lock = "LOCK TABLE {0} IN EXCLUSIVE MODE"
    rows_per_insert = 500
    hex = "RAWTOHEX(UTL_I18N.STRING_TO_RAW({0}, 'AL32UTF8'))"
    preamble = (
        "WHENEVER SQLERROR EXIT FAILURE ROLLBACK\nSET DEFINE OFF\nSET SQLBLANKLINES ON\n"
        "SET LINESIZE 32767\nALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,';"
    )

    def quote_name(self, name: str) -> str:
        # Oracle stores an unquoted name in capitals, so that is what a plain name means.
        return super().quote_name(name.upper() if re.fullmatch(r"[a-z]\w*", name) else name)

    def quote_float(self, value: float) -> str:
        return f"({value!r}d)" if repr(value)[0] == "-" else f"{value!r}d"


DIALECTS: dict[str, Dialect] = {
    dialect.name: dialect()
    for dialect in (DuckDB, SQLite, PostgreSQL, MariaDB, MySQL, Spark, Trino, SQLServer, Oracle)
}
ALIASES = {"postgres": "postgresql", "hive": "spark", "tsql": "mssql", "sqlserver": "mssql"}


def find_dialect(name: str) -> Dialect | None:
    return DIALECTS.get(ALIASES.get(name.lower(), name.lower()))


def named_dialect(name: str) -> Dialect:
    if dialect := find_dialect(name):
        return dialect
    raise UsageError(f"There is no dialect {name!r}. Choose from {', '.join(DIALECTS)}.")
