"""Any name and any value that we quote is read back as just that, alone and in a script."""

import re

import duckdb
import pytest
import sqlglot
import tricky_text
from sqlglot import TokenType, exp
from tricky_text import quoted_names, quoted_values, unless_refused

import nbsql
from nbsql import emit
from nbsql.data.columns import Table
from nbsql.engines import engine_names, named_dialect
from nbsql.query.dialect import Dialect
from nbsql.query.plan import Plan
from nbsql.query.script import script
from nbsql.query.sql import Statement, finish, join, raw, sql

DIALECTS = [*engine_names(), "standard"]
READERS = {"mariadb": "mysql", "mssql": "tsql", "postgresql": "postgres", "standard": None}
# What a client would put a variable's value in the place of, even inside quotes.
SUBSTITUTED = {
    "databricks": r"\$\{",
    "mssql": r"\$\(",
    "oracle": "&",
    "snowflake": r"&[{\w]|<%",
    "spark": r"\$\{",
}
# And what a script says to switch that off.
SWITCHES = {
    "mssql": "sqlcmd -b -x ",
    "snowflake": "--enable-templating NONE",
    "oracle": "\nSET DEFINE OFF\n",
}


def dialect_named(name):
    return Dialect() if name == "standard" else named_dialect(name)


def tokens_of(text, dialect):
    return sqlglot.tokenize(text, read=READERS.get(dialect, dialect))


def text_of(node):
    """The value of a literal, or of the pieces that it was split into."""
    match node:
        case exp.Literal(is_string=True) | exp.National():
            return node.this
        case exp.HexString():
            return bytes.fromhex(node.this).decode()
        case exp.Chr():
            return chr(int(node.expressions[0].this))
        case exp.Anonymous(this="NCHAR"):
            return chr(int(node.expressions[0].this))
        case exp.DPipe() | exp.Add():
            return text_of(node.left) + text_of(node.right)
        case exp.Concat():
            return "".join(map(text_of, node.expressions))
        case exp.Paren() | exp.Cast():
            return text_of(node.this)
    raise AssertionError(f"{node!r} is no part of a literal")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_sqlglot_reads_a_name_as_one_token(dialect):
    for name, quoted in quoted_names(dialect_named(dialect), tricky_text.names(200)).items():
        tokens = [(each.token_type, each.text) for each in tokens_of(f"{quoted},", dialect)]
        assert tokens == [(TokenType.IDENTIFIER, name), (TokenType.COMMA, ",")]


@pytest.mark.parametrize("dialect", DIALECTS)
def test_sqlglot_reads_a_value_as_its_text(dialect):
    for value, quoted in quoted_values(dialect_named(dialect), tricky_text.values(200)).items():
        select = sqlglot.parse_one(f"SELECT {quoted}, 1", read=READERS.get(dialect, dialect))
        literal, _ = select.expressions
        assert text_of(literal) == value
        assert not re.search(r"\{[{%#]", quoted)  # dbt's
        assert not (dialect in SUBSTITUTED and re.search(SUBSTITUTED[dialect], quoted))


def test_the_engine_reads_a_value_as_its_text(any_engine):
    session = any_engine.connect().session
    quoted = quoted_values(session.dialect, tricky_text.values(30))
    select = f"SELECT {', '.join(quoted.values())}{session.dialect.from_nothing}"
    [row] = session.rows(Statement("Values", select))
    assert list(row) == list(quoted)


def test_the_engine_reads_a_name_as_that_name(any_engine):
    session = any_engine.connect().session
    quoted = quoted_names(session.dialect, tricky_text.names(60))
    columns = ", ".join(f"1 AS {each}" for each in quoted.values())
    described = session.description(raw(f"(SELECT {columns}{session.dialect.from_nothing})"))
    padding = (
        " " if any_engine.name == "firebird" else ""
    )  # which it ignores, as the standard has it
    assert [column.name for column in described] == [name.rstrip(padding) for name in quoted]


def script_about(dialect, name):
    """A script with the name wherever one can go, comments and messages included."""
    columns = {"id": "integer", name: "text", "y": "text"}
    blind = {"dialect": dialect, "columns": columns, "id": "id", "target": "y"}
    table = '"' + name.replace('"', '""') + '{}"'
    places = {"model": table.replace("{}", "m"), "into": table.replace("{}", "s")}
    return emit.predict(table.replace("{}", "t"), append=True, reasons=1, **blind, **places)


@pytest.mark.parametrize("dialect", engine_names())
def test_no_name_changes_the_shape_of_a_script(dialect):
    def shape(text):
        marks = TokenType.SEMICOLON, TokenType.SELECT, TokenType.FROM, TokenType.IDENTIFIER
        return [each.token_type for each in tokens_of(text, dialect) if each.token_type in marks]

    expected = shape(script_about(dialect, "Plain"))
    taken = 0
    for start in range(0, len(tricky_text.PIECES), 7):
        name = "N" + "".join(tricky_text.PIECES[start : start + 7])
        try:
            text = script_about(dialect, name)
        except nbsql.Error as refusal:
            assert re.search(r"""(^|The name )['"]N""", str(refusal))
            continue
        taken += 1
        assert shape(text) == expected, name
        assert name in [each.text for each in tokens_of(text, dialect)]
        if dialect in SUBSTITUTED and re.search(SUBSTITUTED[dialect], text):
            assert dialect in SWITCHES, name
            assert SWITCHES[dialect] in text
    assert taken >= 3


def test_a_client_reads_every_name_of_a_script(engine):
    dialect = named_dialect(engine.name)

    def script_with(names):
        columns = join(sql("1 AS {}", dialect.identifier(name)) for name in names)
        create = dialect.create_from(Table(("made",)), [], sql("SELECT {}", columns))
        return script(Plan(dialect, [finish("Fit", create)]), "predict", [], ["made"])

    names = [name + "." for name in tricky_text.names(60)]  # MySQL's cannot end in a space
    names = list(unless_refused(lambda name: script_with([name]), names))
    succeeded, output = engine.run_script(script_with(names))
    assert succeeded, output
    assert engine.connect().session.column_names(Table(("made",))) == names


def test_a_client_reads_every_value_of_a_script(engine):
    """Each value has one class of two, so a value that was altered gets the prior's."""
    values = [value + "." for value in tricky_text.values(30) if len(value) < 250]
    name = 'It\'s 50% "a\\b" `c` [d] -- /* &x {{ é'
    rows = [(number, value, "rare") for number, value in enumerate(values)]
    rows += [(-number, "other", "usual") for number in range(1, 200)]
    engine.table("t", {"id": "integer", name: "text", "y": "text"}, rows[: len(values)])

    connection = duckdb.connect()
    connection.execute('CREATE TABLE t (id INT, "{}" TEXT, y TEXT)'.format(name.replace('"', '""')))
    connection.execute(
        "INSERT INTO t SELECT UNNEST(?), UNNEST(?), UNNEST(?)",
        list(map(list, zip(*rows, strict=True))),
    )
    nbsql.connect(connection).fit("t", target="y", features=[name], model="m.json")

    text = emit.predict("t", dialect=engine.name, model="m.json", id="id", into="scores")
    succeeded, output = engine.run_script(text)
    assert succeeded, output
    scores = engine.sql("SELECT id, predicted FROM scores")
    assert [values[number] for number, predicted in scores if predicted != "rare"] == []
    assert len(scores) == len(values)
