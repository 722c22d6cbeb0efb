"""A script's lines are short enough to read, and wrapping them changes nothing."""

import random
import re

import duckdb
import pytest
from pytest import approx
from samples import AWKWARD, MIXED_COLUMNS, flat, mixed

import nbsql
from nbsql import emit
from nbsql.engines import engine_names
from nbsql.query.sql import Sql
from nbsql.query.wrapping import wrapped

COLUMNS = {"id": "integer", "city": "text", "zip": "text", "age": "integer", "x": "number"}
COLUMNS |= {"day": "date", "y": "text"}


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    connection = duckdb.connect()
    connection.execute(
        "CREATE TABLE t AS SELECT i AS id, 'city ' || i % 100 AS city, 'z' || i % 140 AS zip,"
        " i % 70 AS age, i / 7 AS x, DATE '2020-01-01' + (i % 900)::INT AS day, 'c' || i % 5 AS y"
        " FROM range(1500) r(i)"
    )
    path = tmp_path_factory.mktemp("model") / "m.json"
    nbsql.connect(connection).fit("t", target="y", id="id", model=path, method="tan", bins=30)
    return path


@pytest.mark.parametrize("dialect", engine_names())
def test_no_line_of_any_script_is_over_160_characters(dialect, model_file):
    rows = {"dialect": dialect, "id": "id", "columns": COLUMNS}
    blind = {**rows, "target": "y", "gaussian": "x"}
    into = {"into": "scores", "replace": True}
    scripts = [
        emit.fit("t", **blind),
        emit.evaluate("t", folds=5, group="zip", cutoff=0.3, **blind),
        emit.update("t", model="m", **blind),
        emit.forget("t", model="m", **blind),
        emit.predict("t", model="m", **blind, **into),
        emit.explain("s.t", model="s.m", view="s.v", replace=True, **blind),
        emit.predict("t", model=model_file, probabilities=True, **rows, **into),
        emit.explain("t", model=model_file, **rows),
        emit.export(dialect=dialect, model="m"),
    ]
    for script in scripts:
        lines = script.splitlines()
        assert max(lines, key=len)[160:] == ""
        assert not [line for line in lines if line.endswith(" -")]  # SQL*Plus would drop it


@pytest.mark.parametrize("dialect", engine_names())
def test_each_lookup_names_its_column_and_an_integer_needs_no_guard(dialect, model_file):
    script = emit.predict("t", dialect=dialect, model=model_file, id="id", columns=COLUMNS)
    for name in "city", "zip", "age", "x", "day":
        assert f"+ /* {name} */ " in script
    assert "-1e+308" not in script
    if dialect != "sqlite":  # whose cells can be of any type
        guarded = re.findall(r"ABS\((.*?)\) <\s+[\w(']*?1e\+?308", script)
        assert guarded and not [x for x in guarded if "age" in x.lower()]


def test_a_wrapped_script_gives_the_live_scores(engine):
    rng = random.Random(0)
    long_values = [
        f"{value} WHEN , ( -- /* '{'x ' * n}" + "." for n, value in enumerate(AWKWARD * 4)
    ]
    rows = [(row[0], rng.choice(long_values), *row[2:]) for row in mixed(500)]
    engine.table("t", MIXED_COLUMNS, rows)
    db = engine.connect()
    model = db.fit("t", target="class", id="id", features=list(MIXED_COLUMNS)[1:-1])
    live = sorted(model.predict("t", id="id"))
    script = emit.predict("t", source=db, id="id", inline=True, into="scores")
    assert engine.run_script(script)[0]
    assert flat(sorted(engine.sql("SELECT * FROM scores"))) == approx(flat(live), abs=1e-9)


def test_no_line_ends_in_a_sign_that_sqlplus_acts_on():
    words = [letter * 170 for letter in "abc"]
    lines = wrapped(Sql("{} / {} - {}".format(*words))).split("\n")
    assert [line.strip() for line in lines] == [words[0], f"/ {words[1]}", f"- {words[2]}"]


@pytest.mark.parametrize("opening", ["", "-- from a file\n", "/* a note */ "])
def test_the_users_own_sql_and_one_long_value_stay_whole(opening):
    where = opening + "city <> '" + "long  " * 50 + "' -- why\nAND age > 1"
    query = f"{opening}SELECT * FROM t WHERE {where}"
    blind = {"dialect": "duckdb", "columns": COLUMNS, "target": "y"}
    assert where in emit.fit("t", where=where, **blind)
    assert query in emit.fit(query=query, **blind)
