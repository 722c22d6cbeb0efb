"""A warehouse's survey asks all of its questions at once, and must reach the usual answers."""

import random

import pandas as pd
import pytest
from conftest import only_on
from metered import sent_by
from readings import readings

import nbsql

pytestmark = only_on("clickhouse")


def test_identifiers_and_unlabelled_rows_get_the_same_notices(engine, caplog):
    columns = {"n": "integer", "code": "text", "size": "integer", "kind": "text", "y": "text"}
    rows = [(n, f"c{n}", n * n % 37, "abc"[n % 3], ["a", "b", None][n % 5 % 3]) for n in range(90)]
    engine.table("t", columns, rows)
    theirs = nbsql.connect(pd.DataFrame(rows, columns=list(columns))).fit(target="y")
    expected, ours = list(caplog.messages), engine.connect().fit("t", target="y")
    assert len(expected) == 3
    assert caplog.messages == expected * 2
    assert ours.parameters.counts.freq == theirs.parameters.counts.freq


def test_a_stray_is_named_and_clean_text_costs_no_reading(engine):
    engine.table("t", "x y", [(str(n / 4), "ab"[n % 2]) for n in range(40)])
    db = engine.connect()
    sent = sent_by(engine, lambda: db.fit("t", target="y", numeric="x"))
    assert readings(sent, "t", "clickhouse") == 3
    engine.insert("t", [("1,5", "a")])
    with pytest.raises(nbsql.Error, match="holds '1,5', which is not a number"):
        db.fit("t", target="y", numeric="x")


def test_more_columns_than_one_statement_counts(engine):
    draw = random.Random(0)
    columns = dict.fromkeys([f"c{n}" for n in range(205)], "text") | {"y": "text"}
    rows = [[*draw.choices("ab", k=204), f"id{n}", "pq"[n % 2]] for n in range(60)]
    engine.table("t", columns, rows)
    model = engine.connect().fit("t", target="y", model="m.json")
    assert list(model.parameters.spec.by_name) == list(columns)[:204]


@pytest.mark.parametrize("id", ["id", None])
def test_a_large_table_gets_the_usual_bins_in_three_readings(engine, id):
    engine.sql(
        "CREATE TABLE t ORDER BY tuple() AS SELECT toInt64(number) AS id,"
        " cityHash64(number) % 1000003 / 7 AS amount, toInt64(cityHash64(number, 1) % 80) AS age,"
        " toInt64(IF(number % 40000 = 7, number, 0)) AS rare, toString(number % 2) AS y"
        " FROM numbers(120000)"
    )
    frame = pd.DataFrame(
        engine.sql("SELECT * FROM t"), columns=["id", "amount", "age", "rare", "y"]
    )
    expected = nbsql.connect(frame).fit(target="y", id="id").parameters.edges
    db = engine.connect()
    engine.received()
    edges = db.fit("t", target="y", id=id).parameters.edges
    received = engine.received()
    whole_tables = sum(each.rows_read // 120_000 for each in received)
    assert whole_tables == 3  # as the engine itself counts
    # Other engines would draw anew at each mention, and keep few rows.
    assert sum(each.sql.count("randCanonical") for each in received) == (0 if id else 1)
    assert len(edges["rare"]) == 3
    for name, span in {"amount": 143_000, "age": 80, "rare": 0}.items():
        tolerance = 1e-9 if id else 0.04 * span + 1e-9  # without a key the sample is another
        assert edges[name] == pytest.approx(expected[name], abs=tolerance)
    alone = db.fit("t", target="y", id=id, features="amount").parameters.edges
    assert alone["amount"] == pytest.approx(expected["amount"], abs=1e-9 if id else 6000)
