"""SQL Server's and Oracle's SQL, run on DuckDB after sqlglot has translated it.

This shows that the logic is right, and nothing of how the vendor's own engine behaves. Two of
Oracle's ways are kept, because they change answers: '' is NULL, and a session has a decimal mark.
"""

import re
from itertools import islice

import duckdb
import sqlglot
from sqlglot import exp

import nbsql
from nbsql.engines import named_dialect
from nbsql.engines.duckdb import DuckSession

READERS = {"mssql": "tsql", "oracle": "oracle"}
COLUMNS = {"id": "integer", "city": "text", "dept": "text", "age": "integer", "x": "number"}
COLUMNS |= {"day": "date", "seen": "timestamp", "flag": "boolean", "y": "text"}
ROWS = """
    CREATE TABLE t AS SELECT i AS id, 'city ' || i * 7 % 11 AS city,
      ['R&D', '$(x)', 'a' || CHR(10) || 'GO', 'it''s', NULL][1 + i * i % 13 % 5] AS dept,
      i * 3 % 70 AS age, i * i % 101 / 8 + 1 AS x, DATE '2020-01-01' + i::INT AS day,
      TIMESTAMP '2020-01-01' + INTERVAL (i * 5) HOUR AS seen, i % 4 = 0 AS flag,
      'c' || (i % 4 + (i * i % 13 = 1)::INT) AS y
    FROM range(120) r(i)
"""
QUOTED = r"""'[^']*'|"[^"]*"|\[[^\]]*\]"""
# What sqlglot cannot read, or DuckDB lacks.
RESPELT = {
    r"--.*|/\*.*?\*/": "",
    r"\sCOLLATE\s+\w+": "",
    r"\s(DEFAULT\s+NULL\s+ON\s+CONVERSION\s+ERROR|FROM\s+dual)\b": "",
    r"(?<=e[-+]\d\d)d\b|(?<=e[-+]\d\d\d)d\b": "",
    r"(?<=\d)d\b": "e0",
    r"SYSUTCDATETIME\(\)|SYS_EXTRACT_UTC\(SYSTIMESTAMP\)": "CURRENT_TIMESTAMP",
    r"\bBINARY_DOUBLE\b|\bFLOAT\b": "DOUBLE PRECISION",
    r"\bNUMBER\(19\)": "BIGINT",
    r"\bNCHAR\(": "CHAR(",
}
OUTSIDE_QUOTES = re.compile("|".join([*(f"({pattern})" for pattern in RESPELT), QUOTED]))


def for_sqlglot(text):
    def respelt(found):
        return next(
            (new for old, new in RESPELT.items() if re.compile(old).match(text, found.start())),
            found[0],
        )

    return OUTSIDE_QUOTES.sub(respelt, text)


def queries_in(script):
    """Those that read or change rows. Settings, locks and DDL have no counterpart on DuckDB."""
    statements = re.split(r";\n(?:/\n|GO\n)?", re.sub(r"(?m)^ *--.*\n|^SET .*[^;]\n", "", script))
    return [each for each in statements if re.match(r"\s*(WITH|SELECT|INSERT|DELETE)", each)]


class Transpiled:
    """A database with the table t. `duckdb` is a Database that reads it in its own dialect."""

    def __init__(self, dialect, decimal_mark="."):
        self.dialect, self.decimal_mark = dialect, decimal_mark
        self.connection = duckdb.connect()
        self.connection.execute(f"""
            CREATE MACRO RAWTOHEX(x) AS HEX(x);
            CREATE SCHEMA UTL_I18N;
            CREATE MACRO UTL_I18N.STRING_TO_RAW(x, encoding) AS ENCODE(x);
            CREATE MACRO LOCAL_TEXT(x) AS CASE WHEN TYPEOF(x) SIMILAR TO 'DOUBLE|DECIMAL.*'
              THEN REGEXP_REPLACE(x::TEXT, '^0[.]|[.]', '{decimal_mark}') ELSE x::TEXT END;
            CREATE MACRO TO_BINARY_DOUBLE(x) AS CASE
              WHEN '{decimal_mark}' = '.' OR NOT CONTAINS(x, '.')
              THEN TRY_CAST(REPLACE(x, '{decimal_mark}', '.') AS DOUBLE) END;
        """)
        self.connection.execute(ROWS)
        self.duckdb = nbsql.connect(self.connection)
        self.received = []

    def run(self, script):
        """The rows of the last query."""
        return [self.execute(query).fetchall() for query in queries_in(script)][-1]

    def execute(self, query):
        self.received.append(query)
        tree = sqlglot.parse_one(for_sqlglot(query), read=READERS[self.dialect])
        for node in list(tree.walk())[::-1]:
            if (new := self.respelt(node)) is not None:
                node.replace(new)
        return self.connection.execute(tree.sql("duckdb", copy=False))

    def respelt(self, node):
        if isinstance(node, exp.National):
            return exp.Literal.string(node.this)
        if isinstance(node, exp.Lateral):
            node.set("cross_apply", None)
            return None
        if self.dialect == "mssql":
            is_joining = isinstance(node, exp.Add) and is_text(node.left) | is_text(node.right)
            return exp.DPipe(this=node.left, expression=node.right) if is_joining else None
        if node == exp.Literal.string(""):
            return exp.Null()
        if isinstance(node, exp.ToNumber):
            return exp.cast(node.this, "DOUBLE")
        if isinstance(node, exp.ToChar) and not node.args.get("format"):
            return exp.func("LOCAL_TEXT", node.this)
        return None

    def connect(self):
        """A Database whose statements are the vendor's, and whose catalog is DuckDB's."""
        db = nbsql.connect(self.connection)
        db.session = db.reader.session = TranspilingSession(self)
        return db


def is_text(node):
    node = node.unnest()
    is_cast = isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.TEXT_TYPES)
    return node.is_string or is_cast or isinstance(node, exp.DPipe | exp.Chr)


class TranspilingSession(DuckSession):
    def __init__(self, engine):
        super().__init__(engine.connection)
        self.engine, self.dialect = engine, named_dialect(engine.dialect)
        self.native = DuckSession(engine.connection)
        self.tables, self.primary_key = self.native.tables, self.native.primary_key
        self.schema_elsewhere, self.begin = self.native.schema_elsewhere, self.native.begin

    def execute(self, sql):
        return self.engine.execute(sql)

    def stream(self, sql):
        rows = iter(self.execute(sql).fetchall())
        return lambda size: list(islice(rows, size))

    def arrow(self, query):
        return None

    def allows_temporary_tables(self):
        return False

    def lend(self, name, columns):
        return False
