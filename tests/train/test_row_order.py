"""A column's kind, and whether it is an identifier, are facts about all of its rows."""

import random
import sqlite3
from datetime import date, timedelta

import duckdb
import pandas as pd
import pytest
from engines import CONFORMING
from pytest import approx

import nbsql


def day(number):
    return str(date(2024, 1, 1) + timedelta(number))


def imported(rows, columns, declared="TEXT"):
    """As the sqlite3 client's .import leaves a CSV, unless another type is declared."""
    connection = sqlite3.connect(":memory:")
    names = columns.split()
    connection.execute(f"CREATE TABLE t ({', '.join(f'{name} {declared}' for name in names)})")
    connection.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(names))})", rows)
    return nbsql.connect(connection)


def lumpy_rows(draw, count):
    """Each column has a run of one kind of cell, which a sort brings to the top."""
    rows = []
    for number in range(count):
        amount = 0 if draw.random() < 0.35 else draw.randrange(1, 9000)
        rows.append(
            {
                "amount": amount,
                "price": draw.randrange(20)
                if draw.random() < 0.6
                else draw.randrange(2000, 4000) / 100,
                "code": f"{draw.randrange(1000, 1040)}"
                if draw.random() < 0.6
                else f"x{number % 9}",
                "zip": f"{draw.randrange(10, 40)}" if draw.random() < 0.99 else "099",
                "day": day(draw.randrange(12) if draw.random() < 0.98 else draw.randrange(90)),
                "email": "a@example.org" if draw.random() < 0.07 else f"u{number}@example.org",
                "often": "unknown" if draw.random() < 0.15 else f"u{number}",
                "late": f"ref{number}" if draw.random() < 0.03 else None,
                "counter": number,
                "y": "ab"[amount > 4000],
            }
        )
    return rows


def learned(model):
    parameters = model.parameters
    return parameters.spec.features, parameters.edges, parameters.counts.freq


def fit_in(place, rows):
    names, cells = " ".join(rows[0]), [list(row.values()) for row in rows]
    if place in ("imported", "untyped"):
        return imported(cells, names, "TEXT" if place == "imported" else "").fit("t", target="y")
    if place == "frame":
        return nbsql.connect(pd.DataFrame(rows, dtype=object)).fit(target="y")
    tall = [
        (row["counter"], name, None if cell is None else str(cell))
        for row in rows
        for name, cell in row.items()
    ]
    frame = pd.DataFrame(tall, columns=["id", "attribute", "val"])
    return nbsql.connect(frame).fit(target="y", long="id,attribute,val")


@pytest.mark.parametrize("place", ["imported", "untyped", "frame", "long"])
def test_a_table_sorted_by_any_column_gives_the_model_that_it_gives_shuffled(place):
    draw = random.Random(12)
    rows = lumpy_rows(draw, 3200)
    shuffled = fit_in(place, rows)
    assert {"amount", "price", "code", "zip", "day", "often"} == set(shuffled.features)
    for name in rows[0]:
        backwards = name != "amount" and draw.random() < 0.3
        rows.sort(key=lambda row, name=name: (row[name] is not None, row[name]), reverse=backwards)
        assert learned(fit_in(place, rows)) == learned(shuffled), name


def test_identifiers_do_not_depend_on_the_order(any_engine, caplog):
    count, common = (20_000, 1500) if any_engine.name in CONFORMING else (1200, 110)
    rows = [("unknown" if n < common else f"u{n}", f"c{n % 3}", "ab"[n % 2]) for n in range(count)]
    any_engine.table("t", "email v y", rows)
    assert any_engine.connect().fit("t", target="y", model="m.json").features == ["v"]
    assert "'email' as an identifier" in caplog.text


@pytest.mark.parametrize("share", [0.099, 0.101])
@pytest.mark.parametrize("through", ["t", "v"])
def test_the_line_between_a_category_and_an_identifier_is_exact_in_a_large_table(share, through):
    connection = duckdb.connect().execute(
        f"CREATE TABLE t AS SELECT IF(i < {share} * 450000, 'unknown', 'u' || i) AS email,"
        " i % 3 AS v, i % 2 AS y FROM range(450000) r(i); CREATE VIEW v AS FROM t"
    )
    features = nbsql.connect(connection).fit(through, target="y").features
    assert features == (["v"] if share < 0.1 else ["email", "v"])


def test_imported_numbers_that_start_with_a_run_of_zeros():
    draw = random.Random(0)
    amounts = [0] * 1600 + [draw.randrange(9000) for _ in range(4400)]
    db = imported([(amount, int(amount > 4000)) for amount in amounts], "amount y")
    assert db.fit("t", target="y").parameters.spec.by_name["amount"].treatment == "bins"
    assert db.evaluate("t", target="y", bins=100).accuracy > 0.99


@pytest.mark.parametrize("later", [12, 12_000])
@pytest.mark.parametrize("where", [None, "rowid > 5"])
def test_numbers_after_a_long_run_are_neither_categories_nor_identifiers(later, where, caplog):
    prices = ["0"] * 1100 + [f"{n}.5" for n in range(later)]
    db = imported([(price, n % 2) for n, price in enumerate(prices)], "price y")
    assert db.fit("t", target="y", where=where).kinds == {"price": "number"}
    assert not caplog.messages


def test_untyped_vertical_values_that_start_with_numbers():
    cells = [(n, "x", n % 50) for n in range(1200)]
    cells += [(n, "y", "ab"[n % 50 > 24]) for n in range(40)]
    model = imported(cells, "id a v", declared="").fit("t", target="y", long="id,a,v")
    assert (model.classes, model.kinds) == (["a", "b"], {"x": "integer"})


def test_a_few_ids_of_text_among_numbers_still_stay_together():
    ids = [*range(600), *(f"A{n}" for n in range(20))]
    rows = [(each, f"m{each}", random.Random(str(each)).choice("ab")) for each in ids] * 3
    result = imported(rows, "id mark y").evaluate("t", target="y", id="id", folds=3)
    assert result.accuracy == result.baseline_accuracy


def test_text_dates_in_date_order():
    connection = sqlite3.connect(":memory:")
    connection.execute("CREATE TABLE t (day TEXT, y INTEGER)")
    rows = [(day(n // 200), n > 3000) for n in range(6000)]
    connection.executemany("INSERT INTO t VALUES (?, ?)", rows)
    assert nbsql.connect(connection).fit("t", target="y").kinds == {"day": "date"}


@pytest.mark.parametrize("place", [0, 1500, 3000])
def test_a_stray_cell_is_named_wherever_it_is(place):
    rows = [(str(n % 500), "ab"[n % 2]) for n in range(3000)]
    rows.insert(place, ("12 kg", "a"))
    db = imported(rows, "x y")
    with pytest.raises(nbsql.Error, match="holds '12 kg'"):
        db.fit("t", target="y")
    assert db.fit("t", target="y", categorical="x").kinds == {"x": "text"}


def test_vertical_rows_give_the_model_of_wide_ones(any_engine):
    draw, rows = random.Random(1), []
    for number in range(60):
        income = draw.randrange(10_000, 90_000)
        joined = date(2024, 1, 1) + timedelta(income // 1000)
        rows.append((number, income, joined, f"u{number}@example.org", "ab"[income > 50_000]))
    columns = {"id": "integer", "income": "integer", "joined": "date", "email": "text", "y": "text"}
    if any_engine.name == "firebird":
        pytest.skip("standard SQL cannot parse a number")
    any_engine.table("wide", columns, rows)
    cells = [(r[0], name, str(c)) for r in rows for name, c in zip(columns, r, strict=True)]
    any_engine.table("tall", {"id": "integer", "a": "text", "v": "text"}, cells)
    db = any_engine.connect()
    wide = db.fit("wide", target="y", id="id", model="wide.json")
    tall = db.fit("tall", target="y", long="id,a,v", model="tall.json")
    assert tall.features == ["income", "joined"]
    assert tall.parameters.counts == wide.parameters.counts
    expected = approx([row.probability for row in sorted(wide.predict("wide", id="id"))])
    assert [row.probability for row in sorted(tall.predict("tall", long="id,a,v"))] == expected


def test_vertical_attributes_obey_the_options_and_name_their_strays():
    cells = [(n, a, v) for n in range(60) for a, v in (("x", str(n * n)), ("y", "ab"[n > 29]))]
    frame = pd.DataFrame(cells, columns=["id", "a", "v"])
    options = {"target": "y", "long": "id,a,v"}
    assert nbsql.connect(frame).fit(numeric="x", **options).kinds == {"x": "number"}
    assert nbsql.connect(frame).fit(categorical="x", **options).kinds == {"x": "text"}
    frame.loc[len(frame)] = (1, "x", "12 kg")
    with pytest.raises(nbsql.Error, match="attribute 'x' of data holds '12 kg'"):
        nbsql.connect(frame).fit(**options)


def test_a_sample_of_blocks_does_not_miss_a_sorted_identifier():
    db = nbsql.connect(
        duckdb.connect().execute(
            "CREATE TABLE t AS SELECT IF(i < 209000, 'unknown', 'u' || i) AS email,"
            " IF(i < 2000000, NULL, 'r' || i) AS late, 'v' || i % 3 AS v, i % 2 AS y"
            " FROM range(2100000) r(i)"
        )
    )
    assert db.fit("t", target="y").features == ["v"]
