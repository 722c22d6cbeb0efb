"""nbsql check on engines that are right."""

import hashlib
import re
import sqlite3

import duckdb
import pytest
import tsql_parser
from conftest import only_on
from sqlglot import exp
from transpiled import Transpiled

import nbsql
from nbsql.conformance.learning import DEALT


def test_every_executed_engine_passes_by_a_few_selects(any_engine, cli):
    done = cli("check", any_engine.url, "--format", "json", "--verbose")
    assert [each for each in done.json["checks"] if each["result"] in ("wrong", "refused")] == []
    assert (done.status, done.json["passed"]) == (0, True)
    assert len(done.json["checks"]) >= 22
    statements = re.split(r"(?m)^-- \w+: [\d.]+ s$", done.err)[:-1]
    assert 9 <= len(statements) <= 14
    assert all(re.match(r"(\s*--.*\n)*\s*(WITH|SELECT)\b", each) for each in statements)
    assert any_engine.tables() == []


def test_the_list_for_people_and_for_programs(cli, monkeypatch, tmp_path):
    done = cli("check", "duckdb://")
    assert (done.status, done.err) == (0, "")
    assert done.out.startswith("All 24 checks hold on duckdb.")
    assert re.search(r"(?m)^the SQL article's lenses +holds$", done.out)

    sqlite3.connect("shop.db").execute("CREATE TABLE t (x)").connection.close()
    monkeypatch.setenv("NBSQL_URL", "shop.db")
    assert cli("check", "--format", "csv").rows[0] == {
        "check": "64-bit floats",
        "result": "holds",
        "details": "",
    }
    missing = cli("check", "shpo.db")
    assert (missing.status, missing.out, (tmp_path / "shpo.db").exists()) == (1, "", False)


def test_a_transaction_of_the_callers_is_left_whole():
    connection = duckdb.connect()
    connection.execute("BEGIN; CREATE TABLE t AS SELECT 7 AS x")
    result = nbsql.connect(connection).check()
    assert result.passed
    assert [each.name for each in result.findings if each.status == "skipped"] == [
        "a guard that fails"
    ]
    assert connection.execute("COMMIT; SELECT x FROM t").fetchall() == [(7,)]


@only_on("duckdb", "postgresql", "mariadb")
def test_it_holds_read_only_and_under_settings_that_break_naive_sql(engine):
    settings = {
        "duckdb": ["SET default_collation = 'nocase.noaccent'", "SET TimeZone = 'Asia/Tokyo'"],
        "postgresql": [
            "SET default_transaction_read_only = on",
            "SET standard_conforming_strings = off",
            "SET TimeZone = 'Asia/Tokyo'",
            "SET DateStyle = 'German'",
        ],
        "mariadb": [
            "SET SESSION TRANSACTION READ ONLY",
            "SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,ONLY_FULL_GROUP_BY'",
            "SET div_precision_increment = 0, time_zone = '+09:00'",
        ],
    }
    db = engine.connect()
    with db.session.transaction():
        db.session.control(*settings[engine.name])
    assert db.check().failures == []


def test_the_known_splits_follow_from_the_recipe():
    prime = 2**31 - 1

    def draw(x):
        for step, multiplier in enumerate((1103515245, 1664525, 22695477)):
            x += int(hashlib.sha256(f"(0, 0, {step})".encode()).hexdigest()[:8], 16)
            x = (x * x * multiplier + x * 48271) % prime
        return x

    in_turn = enumerate(sorted(DEALT, key=draw))
    assert {key: (draw(key), place % 3 + 1) for place, key in in_turn} == DEALT


class WithCalendar(Transpiled):
    """Also translates weekdays, zones and the format of a number, which sqlglot cannot."""

    def execute(self, query):
        # SQL Server counts Sunday as 1 when @@DATEFIRST is 7, and DuckDB as 0.
        result = super().execute(query.replace("@@DATEFIRST", "(1 + 7)"))
        self.received[-1] = query
        return result

    def respelt(self, node):
        if isinstance(node, exp.Sub) and "'IW'" in node.right.sql("oracle"):
            day = exp.cast(node.right.this, "DATE")
            return day - exp.cast(exp.func("DATE_TRUNC", "'week'", day.copy()), "DATE")
        if isinstance(node, exp.Anonymous) and node.name == "SWITCHOFFSET":
            return exp.cast(node.expressions[0].this, "TIMESTAMP")  # the checks have no zones
        if isinstance(node, exp.ToChar) and "'FM9" in node.sql("oracle"):
            return exp.cast(exp.cast(node.this.this, "DECIMAL(34, 15)"), "TEXT")
        return super().respelt(node)


def checked_after_transpiling(dialect, **session):
    engine = WithCalendar(dialect, **session)
    db = engine.connect()
    db.session.owned = True  # so that the guard that fails is run too
    return db.check(), engine.received


@pytest.mark.parametrize(("dialect", "mark"), [("mssql", "."), ("oracle", ",")])
def test_the_vendors_statements_hold_when_transpiled(dialect, mark):
    result, _ = checked_after_transpiling(dialect, decimal_mark=mark)
    assert result.failures == []


@pytest.mark.server
@pytest.mark.skipif(not tsql_parser.available(), reason="make test-engines installs the parser")
def test_microsofts_parser_accepts_the_checks():
    _, statements = checked_after_transpiling("mssql")
    assert len(statements) >= 13
    assert [error for each in statements for error in tsql_parser.errors(each)] == []
