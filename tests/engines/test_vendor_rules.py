"""What the manuals of SQL Server, Oracle and their clients forbid is in none of our SQL."""

import re
from collections import Counter
from contextlib import chdir

import pytest
import sqlglot
import tsql_parser
from sqlglot import exp
from transpiled import COLUMNS, QUOTED, READERS, Transpiled, for_sqlglot, queries_in

import nbsql
from nbsql import emit
from nbsql.engines import named_dialect
from nbsql.query.sql import unmarked
from nbsql.query.templates import statement

SHARED = """ABS AVG CAST COALESCE COUNT DENSE_RANK EXP FIRST_VALUE FLOOR LAG LEAD LOWER MAX MIN
    NULLIF RANK REPLACE ROW_NUMBER RTRIM SUM TRIM"""
# The functions and types of SQL Server 2019 and Oracle 19c that we use. No parser checks these.
FUNCTIONS = {
    "mssql": f"""{SHARED} CONCAT CONVERT DATEDIFF_BIG DATEPART DECIMAL LEFT LOG NCHAR NVARCHAR
        OBJECT_ID OBJECT_NAME OBJECT_SCHEMA_NAME SWITCHOFFSET SYSUTCDATETIME TRY_CAST VARBINARY
        VARCHAR""",
    "oracle": f"""{SHARED} CHR EXTRACT GREATEST LEAST LN MOD NUMBER RAWTOHEX ROUND STRING_TO_RAW
        SUBSTR SYS_CONTEXT SYS_EXTRACT_UTC TO_BINARY_DOUBLE TO_CHAR TO_DATE TO_NUMBER TRANSLATE
        TRUNC VARCHAR2""",
}
# Those of Oracle's reserved words that might tempt as an alias.
RESERVED = """access check column comment current date file index initial level minus mode number
    option order prior raw resource row rows session share size start uid user values view"""


def scripts_for(dialect):
    """Of every verb. m.json is a model, and m stands for one in tables."""
    blind = {"dialect": dialect, "columns": COLUMNS, "target": "y", "id": "id"}
    known = {"dialect": dialect, "model": "m.json", "id": "id"}
    decided = {"cost": "c1:c2=5", "top": 2}
    return {
        "fit": emit.fit("t", calendar="seen", **blind),
        "types": emit.fit("s.t", gaussian="x", binning="width", categorical="day", **blind),
        "long": emit.fit("t", dialect=dialect, target="y", long="id,a,v", numeric="x"),
        "update": emit.update("t", model="m", weight="age", **blind),
        "predict": emit.predict("t", model="m", reasons=2, **decided, **blind),
        "inline": emit.predict("t", reasons=2, probabilities=True, **decided, **known),
        "explain": emit.explain("t", model="m", **blind),
        "picked": emit.explain("t", top=2, **known),
        "into": emit.predict("t", model="m", into="s", replace=True, **blind | {"target": "flag"}),
        "view": emit.predict("t", model="m", view="s", replace=True, **blind | {"target": "day"}),
        "append": emit.predict(
            "t", model="m", into="s", append=True, where="id NOT IN (SELECT id FROM s)", **blind
        ),
        "dbt": emit.predict("t", dbt=True, **known),
        "evaluate": emit.evaluate("t", folds=3, group="city", **decided, **blind),
        "holdout": emit.evaluate("t", repeats=3, weight="age", **blind),
        "judge": emit.evaluate("t", dialect=dialect, model="m.json", **decided),
        "export": emit.export(dialect=dialect, model="m"),
    }


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("vendors")):
        options = {"target": "y", "id": "id", "calendar": "seen", "bins": 3}
        Transpiled("mssql").duckdb.fit("t", model="m.json", **options)
        return {dialect: scripts_for(dialect) for dialect in READERS}


def code_of(script):
    return re.sub(rf"--.*|/\*.*?\*/|{QUOTED}", " ? ", script)


@pytest.mark.server
@pytest.mark.skipif(not tsql_parser.available(), reason="make test-engines installs the parser")
def test_microsofts_parser_accepts_the_tsql(scripts, tmp_path):
    live, options = Transpiled("mssql"), {"target": "y", "features": "dept,x", "where": "id < 40"}
    db = live.connect()
    db.fit("t", method="tuned", model=tmp_path / "m.json", **options).drift("t")
    db.evaluate("t", method="tan", binning="supervised", **options)
    texts = scripts["mssql"] | dict(enumerate(live.received))
    texts["kinds"] = statement(
        db.session.dialect, "", "engines/mssql/types", query="SELECT 'a'"
    ).sql
    assert {
        name: found for name, text in texts.items() if (found := tsql_parser.errors(text))
    } == {}


@pytest.mark.parametrize("dialect", READERS)
def test_only_the_vendors_own_functions_are_called(scripts, dialect):
    code = code_of("".join(scripts[dialect].values()))
    assert set(re.findall(r"\b([A-Z]\w+)\(", code)) <= set(FUNCTIONS[dialect].split())
    assert not re.search(r"ROW_NUMBER\(\)\s+OVER\s+\((?![^()]*ORDER)[^()]*\)", code)


def test_oracle_gets_no_reserved_alias_or_empty_text_or_far_exponent(scripts):
    text = "".join(scripts["oracle"].values())
    assert not set(re.findall(r"\bAS\s+([a-z]\w*)", code_of(text))) & set(RESERVED.split())
    assert "''" not in re.findall(r"--.*|'(?:[^']|'')*'", text)
    exponents = [int(each) for each in re.findall(r"\de([-+]\d+)", code_of(text))]
    assert -130 <= min(exponents) <= max(exponents) <= 125


@pytest.mark.parametrize("number", [1e308, -1.7976931348623157e308, 1.5e126, -2.5e-131, 5e-324])
def test_a_far_number_reaches_oracle_whole_and_without_a_decimal_mark(number):
    literal = named_dialect("oracle").literal(number)
    assert float(re.fullmatch(r"TO_BINARY_DOUBLE\('(-?\d+e-?\d+)'\)", literal)[1]) == number


def test_sqlplus_finds_no_variable_in_a_lone_select(scripts, tmp_path):
    for name in "inline", "picked", "judge", "dbt":
        script = scripts["oracle"][name]
        assert "CHR(38)" in script
        assert "&" not in script
        assert script.partition("\n\n")[2].startswith("WITH\n")  # so it can go into a view

    blind = {"dialect": "oracle", "model": "m", "id": "id", "columns": "id:integer,a:text"}
    for theirs, setting in [
        ({"columns": "id:integer,R&D:text"}, "SET DEFINE OFF"),
        ({"where": "a = 'R&D'"}, "SET DEFINE OFF"),
        ({"where": "a = 'x'\n\nOR a = 'y'"}, "SET SQLBLANKLINES ON"),
    ]:
        assert setting in emit.predict("t", **blind | theirs).partition("WITH\n")[0]


def test_an_export_asks_for_whole_lines(scripts):
    assert "\nSET LINESIZE 32767\n" in scripts["oracle"]["export"]
    assert re.search(r"-- Run: +sqlcmd .* -y 0 ", scripts["mssql"]["export"])


@pytest.mark.parametrize(("dialect", "name"), [("oracle", "a\n/\nb"), ("mssql", "a\nGO\nb")])
def test_a_name_cannot_end_a_statement(dialect, name):
    blind = {"dialect": dialect, "target": "y", "columns": {"a": "text", "y": "text"}}
    for table, changes in (name, {}), ("t", {"columns": {name: "text", "y": "text"}}):
        with pytest.raises(nbsql.Error, match=r"a\\n.*holds a control character"):
            emit.fit(table, **blind | changes)
    assert "\n  OR" in emit.fit("t", where="a = 'x'\n  OR a = 'y'", **blind)


def test_a_line_that_sqlplus_would_skip_is_refused():
    conditions = [f"a <> '{'é' * 50}{number}'" for number in range(30)]
    blind = {"dialect": "oracle", "target": "y", "columns": "a:text,y:text"}
    with pytest.raises(nbsql.Error, match=r"would skip the line that starts .*Break it"):
        emit.fit("t", where=" AND ".join(conditions), **blind)
    assert conditions[-1] in emit.fit("t", where="\nAND ".join(conditions), **blind)


@pytest.fixture(scope="module")
def large_model(tmp_path_factory):
    """Of 40 classes, and of values and classes that take ten times their length to write."""
    path, db = tmp_path_factory.mktemp("large") / "m.json", Transpiled("oracle").duckdb
    query = "SELECT REPEAT('😀&\t', 80) || id % 2 AS a, REPEAT('&', 99) || id % 40 AS y, x FROM t"
    db.fit(query=query, target="y", model=path, bins=2)
    return path


def test_sqlplus_reads_every_line_for_long_values_and_many_classes(large_model):
    lines = emit.predict("t", dialect="oracle", model=large_model, id="id").splitlines()
    assert max(len(line.encode()) for line in lines) < 1200
    assert not [line for line in lines if re.search(r"^\s*[/.]\s*$|^\s*[#@]|-$", line)]


def test_many_classes_keep_within_sql_servers_limits(large_model):
    code = code_of(emit.predict("t", dialect="mssql", model=large_model, id="id", top=2))
    assert len(re.findall(r"\bs40\b", code)) < 10  # and not once for each other class
    depth = 0
    for word in re.findall(r"\b(CASE|END)\b", code):
        depth += 1 if word == "CASE" else -1
        assert depth <= 10


def test_sql_server_cuts_no_long_text_that_is_joined_from_pieces():
    """Unless one side of a + is NVARCHAR(MAX), the result stops at 4,000 characters."""

    def value_of(node):
        node = node.unnest()
        if isinstance(node, exp.Add):
            (left, is_max), (right, _) = value_of(node.left), value_of(node.right)
            return (left + right, True) if is_max else ((left + right)[:4000], False)
        if isinstance(node, exp.Cast):
            return value_of(node.this)[0], "MAX" in node.to.sql()
        return node.this if isinstance(node, exp.National) else "\n", False

    text = ("x" * 999 + "\n") * 9
    literal = unmarked(named_dialect("mssql").literal(text))
    assert value_of(sqlglot.parse_one(literal, read="tsql"))[0] == text


def reads_of_t(query):
    """By an engine that runs a stage anew each time it is named."""
    tree, reads = sqlglot.parse_one(for_sqlglot(query), read="tsql"), Counter(t=1)
    for stage in list(tree.find_all(exp.CTE)):
        reads[stage.alias] = sum(reads[table.name] for table in stage.pop().find_all(exp.Table))
    return sum(reads[table.name] for table in tree.find_all(exp.Table))


def test_sql_server_reads_the_source_once_for_the_bins_and_once_for_the_counts(scripts):
    reads = [reads_of_t(query) for query in queries_in(scripts["mssql"]["fit"])]
    assert [each for each in reads if each] == [1, 1]


@pytest.mark.parametrize(("dialect", "usual"), [("mssql", "DATABASE_DEFAULT"), ("oracle", "USING")])
def test_the_text_of_a_result_compares_with_the_users_own(scripts, dialect, usual):
    explained = "predicted against feature value"
    for name, columns in {
        "predict": "predicted predicted_2 reason_1 reason_2_value",
        "dbt": "predicted",
        "inline": "reason_1 reason_2_value",
        "explain": explained,
        "picked": explained,
    }.items():
        select = " ".join(scripts[dialect][name].rpartition("\n)\n")[2].split())
        for column in columns.split():
            assert re.search(rf"(?i){usual}\w*( END)* AS \W?{column}\b", select), (name, column)
