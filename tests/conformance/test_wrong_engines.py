"""nbsql check on real engines that are made wrong, by a setting or by one naive spelling."""

from dataclasses import replace

import pytest
import sqlalchemy as sa
from conftest import marks, only_on
from engines import EVERY

from nbsql.query.dialect import CONTROL
from nbsql.query.sql import Sql, sql

LIVE, VIEW, BLIND = (
    f"text, NULLs and ties, {how}"
    for how in ("scored live", "as a view scores", "as a blind script scores")
)
COUNTS = "counts of text, numbers and NULLs"
LENSES = "the SQL article's lenses"


def spelt(pattern):
    return lambda self, *pieces: sql(pattern, *pieces)


def fault(engine, name, caught_by, setting=None, **spellings):
    case = pytest.param(
        engine, setting, spellings, set(caught_by), id=f"{engine}: {name}", marks=marks(engine)
    )
    return [case] if engine in EVERY else []


def types(**changed):
    return property(lambda self: replace(super(type(self), self).types, **changed))


# Each of these gives a wrong answer and no error.
FAULTS = [
    *fault("duckdb", "base 10", ["natural logarithms", LENSES, BLIND], ln=Sql("LOG")),
    *fault("duckdb", "32 bits", ["64-bit floats", LENSES], types=types(double="FLOAT")),
    *fault(
        "duckdb",
        "a collation survives a cast",
        ["exact text", COUNTS, LIVE, VIEW, BLIND],
        "SET default_collation = 'nocase'",
        exact_string=spelt("{}"),
    ),
    *fault("duckdb", "trailing spaces", [LENSES, COUNTS, LIVE], trim_spaces=spelt("{}")),
    *fault("duckdb", "Sunday is 0", ["dates"], weekday=spelt("EXTRACT(DOW FROM {})")),
    *fault(
        "duckdb",
        "a missing position is the first",
        [LIVE],
        position=lambda self, text, among: sql(
            "COALESCE(LIST_POSITION([{}], {}), 1)", self.literals(among), text
        ),
    ),
    *fault("duckdb", "words of ASCII", ["words"], letters="a-z0-9"),
    *fault("sqlite", "integer division", ["64-bit floats", LENSES], types=types(double="NUMERIC")),
    *fault(
        "sqlite",
        "an overflow is NULL",
        ["64-bit floats", "edges of quantile bins"],
        quote_float=lambda self, x: Sql("NULL" if x > 1e200 else f"({x!r})"),
    ),
    *fault("sqlite", "MOD of floats", ["64-bit integers", "splits"], mod=spelt("MOD({}, {})")),
    *fault("sqlite", "text is 0", ["text as numbers"], parse_number=spelt("CAST({} AS REAL)")),
    *fault(
        "sqlite", "1.0 is not 1", ["numbers as categories", COUNTS], to_bigint=spelt("{} * 1.0")
    ),
    *fault("sqlite", "an error is NULL", ["a guard that fails"], raise_error=spelt("1 / 0")),
    *fault("postgresql", "CHAR has one", ["exact text", COUNTS], to_text=spelt("CAST({} AS CHAR)")),
    *fault(
        "postgresql",
        "floats come back rounded",
        ["64-bit floats", "edges of quantile bins", "McCaffrey's example"],
        "SET extra_float_digits = -10",
    ),
    *fault(
        "postgresql",
        "dates follow the session",
        ["dates"],
        "SET DateStyle = 'German'",
        date_text=spelt("CAST({} AS TEXT)"),
    ),
    *fault(
        "postgresql",
        "times follow the session",
        ["times"],
        "SET TimeZone = 'Asia/Tokyo'",
        timestamp_seconds=spelt("EXTRACT(EPOCH FROM CAST({} AS TIMESTAMPTZ))"),
    ),
    *fault(
        "postgresql",
        "a dictionary settles ties",
        [BLIND],
        exact_constant=spelt('{} COLLATE "und-x-icu"'),
        exact_string=spelt('{} COLLATE "und-x-icu"'),
    ),
    *fault("mariadb", "'' is NULL", ["literals", COUNTS], "SET sql_mode = 'EMPTY_STRING_IS_NULL'"),
    *fault("mariadb", "no emoji", [COUNTS], "SET character_set_results = utf8mb3"),
    *fault("mariadb", "decimal division", ["64-bit floats", LENSES], types=types(double="DECIMAL")),
    *fault("mariadb", "backslashes escape", ["literals", COUNTS], mangled=CONTROL),
    *fault(
        "mariadb",
        "case is ignored",
        ["exact text", COUNTS, LIVE],
        to_text=spelt("CONVERT({} USING utf8mb4)"),
    ),
    *fault("mariadb", "|| is OR", ["literals", COUNTS], concat=spelt("({} || {})")),
    *fault("clickhouse", "0 for NULL", ["NULL for an absent row"], nullable=spelt("{}")),
]


def made_wrong(db, setting=None, **spellings):
    if setting:
        with db.session.transaction():
            db.session.control(setting)
    db.session.dialect = type("Naive", (type(db.session.dialect),), spellings)()
    return db


@pytest.mark.parametrize(
    ("any_engine", "setting", "spellings", "caught_by"), FAULTS, indirect=["any_engine"]
)
def test_a_silent_fault_is_found(any_engine, setting, spellings, caught_by):
    result = made_wrong(any_engine.connect(), setting, **spellings).check()
    assert not result.passed
    assert {each.name for each in result.failures if each.status == "wrong"} >= caught_by


@only_on("duckdb", "postgresql")
def test_a_refusal_hides_no_other_check(engine):
    result = made_wrong(engine.connect(), ln=Sql("NO_SUCH_LOG")).check()
    assert {each.name: each.status for each in result.failures} == dict.fromkeys(
        ["natural logarithms", LENSES, BLIND], "refused"
    )
    assert all("no_such_log" in each.reason.lower() for each in result.failures)
    assert "Refused: natural logarithms" in str(result)


@only_on("sqlite")
def test_a_guard_that_is_bad_sql_does_not_pass_for_one_that_stops(engine):
    result = made_wrong(engine.connect(), raise_error=spelt("NO_SUCH({})")).check()
    guards = [each.status for each in result.findings if each.name.startswith("a guard")]
    assert guards == ["refused", "skipped"]


@only_on("sqlite")
def test_a_notebook_shows_what_was_found(engine):
    page = made_wrong(engine.connect(), ln=Sql("LOG10")).check()._repr_html_()
    assert "ln 100: expected 4.60517018599, found 2." in page


@only_on("mariadb")
def test_the_command_says_what_was_expected_and_found(engine, cli):
    setting = {"init_command": "SET sql_mode = 'EMPTY_STRING_IS_NULL'"}
    url = sa.make_url(engine.url).update_query_dict(setting).render_as_string(hide_password=False)
    done = cli("check", url)
    assert done.status == 1
    assert "Wrong: literals.\n- empty text: expected '', found NULL." in done.out
    assert done.err.endswith(" checks failed on mariadb.\n")

    done = cli("check", url, "--format", "json")
    (literals,) = [each for each in done.json["checks"] if each["check"] == "literals"]
    assert (done.status, done.json["passed"], literals["result"]) == (1, False, "wrong")
    assert literals["mismatches"] == [{"case": "empty text", "expected": "", "found": None}]
