"""What each engine can do and how it spells it. Templates ask for these facts, never for names.

A string with {0} in it is a pattern that templates call with SQL fragments. An empty string
means that the engine lacks the feature.
"""

import re

from nbsql.errors import Error

CONTROL = r"\x00-\x1f\x7f"
# The middle of {{, {% or {#. A literal is cut there, since dbt would take them for its own.
JINJA_OPENING = re.compile(r"(?<=\{)(?=[{%#])")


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
    parse_timestamp = ""  # text that matches the pattern {1}, or else NULL
    is_finite = ""  # for an engine whose dates can be infinite
    # The number that each Form of column stands for. A 32-bit 0.1 stands for 0.1.
    float32_number = duration_number = time_number = money_number = ""
    comparable = ""  # text that sorts by its bytes and ignores trailing spaces, without a copy
    longest_case = 5  # values that are searched one by one, and not by halving
    is_number = ""
    stored_type = ""  # for an engine whose cells can be of any type
    longest_category = 255  # characters; 0 is no limit

    # Words
    words = ""  # text as an array of lower-case words; {1} is the pattern of a word
    spaced = ""  # text with spaces around whatever matches the pattern {1}
    letters = r"\p{L}\p{Nd}"
    distinct_words = "ARRAY_DISTINCT({0})"
    each_word = "UNNEST({0})"
    words_join = ""

    # Arithmetic
    ln = "LN({0})"
    exp = "CASE WHEN {0} < -700 THEN 0 ELSE EXP({0}) END"  # some engines refuse to round down to 0
    mod = "MOD({0}, {1})"
    greatest = least = ""
    fail = "CAST({0} || CAST({1} AS VARCHAR(20)) AS INTEGER)"  # {1} stops constant folding

    # Shapes of query
    first_rows = "SELECT * FROM {0} t FETCH FIRST {1} ROWS ONLY"
    rows_style = "union-or-case"  # how to write a table of constants: see macros.sql
    first_constant = "{0}"  # sets the collation of a column of constants
    json_column = ""
    holds_counts = False  # a fit's counts wait in a temporary table, and can be had as Arrow
    unnest = ""  # a row for each item of a list, in step with the other lists of its SELECT
    fence = ""  # keeps a subquery's expressions from being recomputed at each use
    materialized = inlined = "AS"  # make a stage run just once, or anew at each reading
    union_fence = True  # the same, by a union with no rows, where there is no other way
    can_materialize = False
    row_id = ""  # a cheap integer that names a row of a base table
    position = ""  # of a value in a list, from 1, or NULL
    element = ""
    index_or = ""  # {1} where the index {0} is NULL, if that beats a COALESCE on each element
    json_element = ""  # of a list given as one text, which is far quicker to parse
    packed_element = ""  # likewise, of numbers that take 8 characters each
    streams_windows = False  # OVER () follows the scan, and costs next to nothing
    random = ""  # from 0 to 1, anew for each row
    sample_rows = ""  # after a table's alias: a percentage of its rows, found without reading all
    sample_blocks = ""  # likewise after any relation's, of blocks of up to 2048 rows
    sorts_samples = False  # a sort packs the scattered rows of a sample into full vectors
    longest_search = 128  # a feature with more values than this is looked up by a join
    longest_list = 1000  # and so is a term with more weights for each class
    most_joins = 28
    most_tuned_terms = 6  # Firebird takes minutes to prepare a tuning pass of 30
    most_compiled_edges = 3000  # in one query of a search, since planning outgrows the counting
    most_columns = 1000
    bundle_cells = 10_000  # groups per counting scan; 0 counts everything in one scan
    rows_per_cell = 50  # at least; more where a scan is cheap beside the making of a group
    group_fence = ""  # hides a bin's column, whose many values would make the planner sort
    pack = (
        ""  # several values as one key, for an engine that sorts to group and lets us select them
    )
    longest_statement = 0

    # Writing
    writes = False
    transactions = True
    transactional_ddl = False
    begin, commit = "BEGIN", "COMMIT"
    key_type, long_text = "VARCHAR(255)", "TEXT"
    create_missing = "CREATE TABLE IF NOT EXISTS {0} (\n  {1}\n)"
    create_missing_as = "CREATE TABLE IF NOT EXISTS {0} AS SELECT * FROM {1} WHERE 1 = 0"
    table_extras = ""
    selects_into = False  # in place of CREATE TABLE ... AS
    with_before_insert = False
    drop = "DROP {0} IF EXISTS {1}"
    rename = "ALTER TABLE {0} RENAME TO {1}"
    swap = ""  # renames two tables at once
    replace_view = "CREATE OR REPLACE VIEW"
    lock = "UPDATE {0} SET seq = seq WHERE seq = 0"
    lock_table = ""  # keeps a second writer out, where a DELETE alone would not
    empty = "DELETE FROM {0}"  # if empty, and there is no `overwrite`, a table can only be swapped
    overwrite = ""  # empties and fills a table in one statement
    temporary: tuple[str, ...] = ()  # the schema of temporary tables, if nbsql uses them
    temporary_prefix = ""
    refills_in_one_step = False  # INSERT ... SELECT is as fast as CREATE TABLE ... AS
    catalog = ""  # the file in sql/replace that reads it
    recursive = "RECURSIVE"
    search_path = False  # a bare name can mean a table outside the schema that CREATE uses
    rows_per_insert = 2000
    hex = ""  # the UTF-8 bytes of a text
    float_text = ""  # all 17 digits; if empty, to_text gives them

    # Scripts
    preamble = ""
    batch_end = ""  # has the client send what it has read so far
    carries_on = False  # the client goes on after an error, unless told otherwise
    survives_errors = False  # and the transaction too, so that it could still be committed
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
        parts = []
        for index, piece in enumerate(pieces):
            if index % 2:
                parts.append(self.character.format(ord(piece), piece.encode().hex()))
            elif piece or not text:
                for part in JINJA_OPENING.split(piece):
                    parts.append(self.text_literal.format(part.replace("'", "''")))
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
