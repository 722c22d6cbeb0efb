"""The engines that the tests run on."""

from nbsql.errors import Error
from nbsql.query.dialect import CONTROL, Modern


class DuckDB(Modern):
    name = "duckdb"
    client = "duckdb -bail DATABASE < SCRIPT"
    longest_name = 10_000
    exact = 'CAST({0} AS VARCHAR) COLLATE "binary"'
    first_constant = '{0} COLLATE "binary"'
    decimal_text = "CAST(CAST(CAST({0} AS VARCHAR) AS DECIMAL(38, 18)) AS VARCHAR)"
    date_seconds = timestamp_seconds = duration_number = time_number = "EPOCH({0})"
    parse_timestamp = "CASE WHEN REGEXP_MATCHES({0}, {1}) THEN TRY_CAST({0} AS TIMESTAMP) END"
    is_finite = "ISFINITE({0})"
    float32_number = "CAST({0} AS VARCHAR)"
    spaced = "REGEXP_REPLACE({0}, {1}, ' \\1 ', 'g')"
    random = "RANDOM()"
    streams_windows = True
    sample_blocks = "TABLESAMPLE {0} PERCENT (SYSTEM)"
    words = "REGEXP_EXTRACT_ALL(REPLACE(LOWER({0}), 'ς', 'σ'), {1})"
    distinct_words = "LIST_DISTINCT({0})"
    exp = "EXP({0})"
    fail = "CAST(ERROR({0}) AS INTEGER)"
    json_column = "UNNEST(FROM_JSON({0}, '[\"{1}\"]'))"
    holds_counts = True
    unnest = "UNNEST([{0}])"
    materialized, inlined = "AS MATERIALIZED", "AS NOT MATERIALIZED"
    can_materialize = True
    row_id = "rowid + 1"
    position = "LIST_POSITION([{0}], {1})"
    element = "[{0}][{1}]"
    index_or = "LEAST({0}, {1})"  # unlike COALESCE, it works on a column's dictionary
    sorts_samples = True
    json_element = "CAST({0} AS DOUBLE[])[{1}]"
    longest_list = 20_000
    most_columns = 4000
    rows_per_cell = 300
    transactional_ddl = True
    key_type = 'VARCHAR COLLATE "binary"'
    lock = ""
    temporary = ("temp", "main")
    refills_in_one_step = search_path = True
    catalog = "duckdb"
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
    parse_number = "CASE WHEN CAST({0} AS NUMERIC) = {0} THEN CAST({0} AS REAL) END"
    date_seconds = timestamp_seconds = "ROUND((JULIANDAY({0}) - 2440587.5) * 86400, 3)"
    parse_timestamp = "CASE WHEN {0} GLOB '[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3]*' THEN {0} END"
    time_number = (
        "CASE WHEN {0} GLOB '[0-9][0-9]:[0-9][0-9]*'"
        " THEN ROUND((JULIANDAY({0}) - JULIANDAY('00:00')) * 86400, 3) END"
    )
    random = "(RANDOM() / 1.8446744073709552e19 + 0.5)"
    comparable = "CAST({0} AS TEXT) COLLATE RTRIM"
    longest_case = 10
    is_number = "CAST({0} AS NUMERIC) = {0}"
    stored_type = "TYPEOF({0})"
    greatest, least = "MAX({0})", "MIN({0})"
    exp = "EXP({0})"
    fail = "JSON_EXTRACT('0', {0} || SUBSTR({1}, 1, 0))"
    rows_style = "union-nested"
    fence = "LIMIT -1 OFFSET 0"
    materialized, inlined = "AS MATERIALIZED", "AS NOT MATERIALIZED"
    can_materialize = True
    row_id = "rowid"
    packed_element = "CAST(SUBSTR(CAST({0} AS BLOB), ({1}) * 8 - 7, 8) AS REAL)"
    most_columns = 2000
    pack = "JSON_ARRAY({0})"
    transactional_ddl = True
    begin = "BEGIN IMMEDIATE"
    key_type = long_text = "TEXT"
    replace_view = ""
    lock = ""
    float_text = "PRINTF('%!.17g', {0})"
    temporary = ("temp",)
    refills_in_one_step = search_path = True
    catalog = "sqlite"
    carries_on = survives_errors = True
    or_rollback = " OR ROLLBACK"


class LiveSQLite(SQLite):
    """SQLite on a connection of ours, which has functions to split words."""

    words = "NBSQL_WORDS({0}, {1})"
    spaced = "NBSQL_SPACED({0})"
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
    date_seconds = timestamp_seconds = duration_number = time_number = "EXTRACT(EPOCH FROM {0})"
    parse_timestamp = 'CASE WHEN {0} COLLATE "C" ~ {1} THEN CAST({0} AS TIMESTAMP) END'
    is_finite = "ISFINITE({0})"
    float32_number = "CAST({0} AS TEXT)"
    money_number = "CAST({0} AS NUMERIC)"
    spaced = "REGEXP_REPLACE(({0}) COLLATE \"C\", {1}, E' \\\\1 ', 'g')"
    random = "RANDOM()"
    sample_rows = "TABLESAMPLE BERNOULLI ({0})"
    words = (
        'ARRAY(SELECT m[1] COLLATE "C" FROM REGEXP_MATCHES(TRANSLATE(LOWER(({0})'
        " COLLATE \"und-x-icu\"), 'ς', 'σ'), {1}, 'g') m)"
    )
    letters = "[:alnum:]"
    distinct_words = "ARRAY(SELECT DISTINCT UNNEST({0}))"
    fail = "CAST({0} || LEFT(CAST({1} AS TEXT), 0) AS INTEGER)"
    # Unquoted, the 0 is not yet a constant when parallel plans are weighed.
    fence = group_fence = "OFFSET '0'"
    comparable = 'CAST(CAST({0} AS TEXT) AS BPCHAR) COLLATE "C"'
    materialized, inlined = "AS MATERIALIZED", "AS NOT MATERIALIZED"
    can_materialize = True
    row_id = "CAST((ctid::text::point)[0] * 2048 + (ctid::text::point)[1] AS BIGINT)"
    position = "ARRAY_POSITION(ARRAY[{0}]::text[], {1})"
    element = "(ARRAY[{0}])[{1}]"
    longest_list = 20_000
    most_columns = 1600
    transactional_ddl = True
    key_type, long_text = 'TEXT COLLATE "C"', "TEXT"
    lock = lock_table = "LOCK TABLE {0} IN EXCLUSIVE MODE"
    # IF NOT EXISTS only looks in the first schema of the search path.
    create_missing = (
        "DO $nbsql$ BEGIN IF TO_REGCLASS({2}) IS NULL THEN\nCREATE TABLE {0} (\n  {1}\n);"
        " END IF; END $nbsql$"
    )
    create_missing_as = (
        "DO $nbsql$ BEGIN IF TO_REGCLASS({2}) IS NULL THEN\n"
        "CREATE TABLE {0} AS SELECT * FROM {1} WHERE 1 = 0; END IF; END $nbsql$"
    )
    # A DELETE would pass over the rows that row security hides.
    empty = (
        "DO $nbsql$ BEGIN IF ROW_SECURITY_ACTIVE({1}) THEN TRUNCATE {0};"
        " ELSE DELETE FROM {0}; END IF; END $nbsql$"
    )
    temporary = ("pg_temp",)
    search_path = True
    catalog = "postgresql"
    hex = "ENCODE(CONVERT_TO({0}, 'UTF8'), 'hex')"
    preamble = "SET client_encoding = 'UTF8';\nSET client_min_messages = warning;\nSET jit = off;"

    def quote_name(self, name: str) -> str:
        if "$nbsql$" in name:  # it would end a DO block
            raise Error(f"The name {name!r} cannot hold $nbsql$. Choose another.")
        return super().quote_name(name)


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
    exact = date_text = first_constant = to_text
    plain = to_text.format("CAST({0} AS CHAR(255))")  # or a table would only fit today's classes
    integer_text = to_text.format("{0} + 0")
    decimal_text = to_text.format("CAST({0} AS DECIMAL(38, 18))")
    trim = "RTRIM({0})"
    is_true = "{0} <> 0"
    parse_number = (
        "CASE WHEN {0} REGEXP '^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'"
        " THEN CAST({0} AS DOUBLE) END"
    )
    date_seconds = timestamp_seconds = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {0}) / 1e6"
    parse_timestamp = "CASE WHEN {0} REGEXP {1} THEN CAST({0} AS DATETIME(6)) END"
    # Its text has six digits, which are not always enough to give the float back.
    float32_number = "IF(CAST(CAST({0} AS CHAR) AS FLOAT) = {0}, CONCAT({0}) + 0e0, {0} + 0e0)"
    time_number = "TIME_TO_SEC({0})"
    random = "RAND()"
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
    catalog = "mysql"
    survives_errors = True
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
    parse_timestamp = "CASE WHEN {0} RLIKE {1} THEN TRY_CAST({0} AS TIMESTAMP_NTZ) END"
    float32_number = "CAST({0} AS STRING)"
    spaced = "REGEXP_REPLACE({0}, {1}, CONCAT(' ', CHR(36), '1 '))"
    random = "RAND()"
    each_word = "EXPLODE({0})"
    fail = "CAST(RAISE_ERROR({0}) AS INT)"
    position = "NULLIF(ARRAY_POSITION(ARRAY({0}), {1}), 0)"
    element = "GET(ARRAY({0}), CAST({1} AS INT) - 1)"
    bundle_cells = 0
    transactions = False
    key_type = long_text = "STRING"
    overwrite = "INSERT OVERWRITE"
    rows_per_insert = 20_000


class Trino(Modern):
    name = "trino"
    client = "trino --file SCRIPT"
    trim_zeros = "RTRIM({0}, '0')"
    date_seconds = "DATE_DIFF('day', DATE '1970-01-01', {0}) * 86400"
    timestamp_seconds = "DATE_DIFF('millisecond', TIMESTAMP '1970-01-01 00:00:00', {0}) / 1e3"
    words = "REGEXP_EXTRACT_ALL(REPLACE(LOWER({0}), 'ς', 'σ'), {1})"
    parse_timestamp = (
        "CASE WHEN REGEXP_LIKE({0}, {1}) THEN TRY_CAST(REPLACE({0}, 'T', ' ') AS TIMESTAMP) END"
    )
    float32_number = "CAST({0} AS VARCHAR)"
    duration_number = "TO_MILLISECONDS({0}) / 1e3"
    time_number = "HOUR({0}) * 3600 + MINUTE({0}) * 60 + SECOND({0}) + MILLISECOND({0}) / 1e3"
    spaced = "REGEXP_REPLACE({0}, {1}, ' $1 ')"
    random = "RANDOM()"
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
    empty = recursive = ""  # not every connector can DELETE
    catalog = "trino"
    hex = "TO_HEX(TO_UTF8({0}))"
