"""--calendar, held to a model of plain categories that Python's datetime made of the same rows."""

import csv
import random
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta, timezone

import duckdb
import pytest
import sqlalchemy as sa
import tsql_parser
from conftest import only_on
from pytest import approx

import nbsql
from nbsql import emit
from nbsql.engines.mssql import ENGINE
from nbsql.model.choosing import calendar_features
from nbsql.model.spec import MISSING, Feature
from nbsql.query.sql import Sql

COLUMNS = {"id": "integer", "seen": "timestamp", "born": "date", "y": "text"}
AS_TEXT = COLUMNS | {"seen": "text", "born": "text"}
PARTS = ["seen (month)", "seen (weekday)", "seen (hour)", "born (month)", "born (weekday)"]
KEYED = {"target": "y", "id": "id"}
OPTIONS = {**KEYED, "calendar": "seen,born"}
AWKWARD = [
    datetime(1969, 12, 31, 23, 59, 59),
    datetime(1970, 1, 1),
    datetime(1900, 2, 28, 23, 30),
    datetime(2000, 2, 29, 12),
    datetime(2024, 3, 10, 2, 30),  # a time that New York skipped
    datetime(2024, 12, 31, 23, 59, 59),
]


def visits(count=90):
    draw = random.Random(1)
    start = datetime(1950, 1, 1)
    moments = AWKWARD + [start + timedelta(seconds=draw.randrange(3 * 10**9)) for _ in range(count)]
    rows = []
    for id, seen in enumerate(moments[:count]):
        born = date(1965, 1, 1) + timedelta(days=41 * id)
        is_late = seen.hour > 15 or born.isoweekday() == 7 or draw.random() < 0.1
        label = "late" if is_late else "early"
        rows.append((id, None if id % 11 == 10 else seen, None if id % 13 == 12 else born, label))
    return rows


ROWS = visits()
TEXT_ROWS = [(id, seen and f"{seen}.9999", born and str(born), y) for id, seen, born, y in ROWS]


def parts_of(seen, born):
    numbers = [seen.month, seen.isoweekday(), seen.hour] if seen else [None] * 3
    numbers += [born.month, born.isoweekday()] if born else [None] * 2
    return [None if number is None else str(number) for number in numbers]


PART_COLUMNS = {"id": "integer", **dict.fromkeys(PARTS, "text"), "y": "text"}
PART_ROWS = [(id, *parts_of(seen, born), y) for id, seen, born, y in ROWS]


@pytest.fixture
def reference():
    """The table t, with each part as a column of text."""
    connection = duckdb.connect()
    parts = ", ".join(f'"{name}" TEXT' for name in PARTS)
    connection.execute(f"CREATE TABLE t (id INTEGER, {parts}, y TEXT)")
    connection.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?)", PART_ROWS)
    with nbsql.connect(connection) as db:
        yield db


def counts(model):
    return model.parameters.counts.freq


def keys(model, name):
    by_value = model.parameters.counts.of(name)
    return {value: sum(by_class.values()) for (value, _), by_class in by_value.items()}


def probabilities(rows):
    """From rows of id, predicted and probability."""
    return {(int(row[0]), row[1]): float(row[2]) for row in rows}


def scored(model, table="t", **options):
    return approx(probabilities(model.predict(table, id="id", **options)), abs=1e-9)


def scored_alone(model, rows):
    found = {row[0]: model.predict_one(dict(zip(COLUMNS, row, strict=True))) for row in rows}
    return {(id, each.predicted): each.probability for id, each in found.items()}


def in_long_form(rows):
    named = ((row[0], zip(list(COLUMNS)[1:], row[1:], strict=True)) for row in rows)
    return [(id, name, value) for id, cells in named for name, value in cells if value]


@pytest.mark.parametrize("missing", ["skip", "category"])
def test_counts_and_scores_are_those_of_pythons_parts(any_engine, reference, missing):
    any_engine.table("t", COLUMNS, ROWS)
    model = any_engine.connect().fit("t", model="m.json", missing=missing, **OPTIONS)
    theirs = reference.fit("t", missing=missing, **KEYED)
    assert counts(model) == counts(theirs)
    assert probabilities(model.predict("t", id="id")) == scored(theirs)
    assert scored_alone(model, ROWS) == scored(theirs)


def test_evaluate_and_explain(engine, reference):
    engine.table("t", COLUMNS, ROWS)
    db = engine.connect()
    ours = db.evaluate("t", folds=3, **OPTIONS)
    assert ours.log_loss == approx(reference.evaluate("t", folds=3, **KEYED).log_loss)
    assert db.evaluate("t", test="t", **OPTIONS).rows == len(ROWS)

    def margins(model):
        totals = Counter()
        for row in model.explain("t", id="id"):
            totals[row.id] += row.weight
        return dict(totals)

    model = db.fit("t", model="m.json", **OPTIONS)
    assert margins(model) == approx(margins(reference.fit("t", **KEYED)))


@pytest.mark.parametrize(
    "options",
    [
        {"holdout": 0.3, "repeats": 2},
        {"test_where": "id > 60"},
        {"folds": 3, "group": "id", "missing": "category"},
        {"folds": 3, "method": "tan"},
        {"folds": 3, "binning": "supervised"},
    ],
)
def test_each_split_and_method(engine, options):
    engine.table("t", COLUMNS, ROWS)
    engine.table("parts", PART_COLUMNS, PART_ROWS)
    db = engine.connect()
    ours = db.evaluate("t", **OPTIONS, **options)
    assert ours.log_loss == approx(db.evaluate("parts", **KEYED, **options).log_loss)


def test_parts_serve_in_pairs(any_engine):
    moments = [datetime(1969, 6, 2) + timedelta(hours=12 * n) for n in range(140)]
    rows = [
        (id, seen, None, str((seen.hour == 0) == (seen.isoweekday() < 4)))
        for id, seen in enumerate(moments)
    ]
    any_engine.table("t", COLUMNS, rows)
    model = any_engine.connect().fit("t", model="m.json", method="tan", **OPTIONS)
    assert {"seen (hour)", "seen (weekday)"} in [
        set(pair.features) for pair in model.parameters.spec.pairs
    ]
    assert set(scored_alone(model, rows)) == {(row[0], row[-1]) for row in rows}
    assert scored_alone(model, rows) == scored(model)


def test_update_forget_and_views(engine, reference):
    engine.table("t", COLUMNS, ROWS)
    db = engine.connect()
    model = db.fit("t", where="id < 40", **OPTIONS)
    model.predict("t", id="id", view="live")
    model.update("t", where="id >= 40")
    assert probabilities(engine.sql("SELECT * FROM live")) == scored(reference.fit("t", **KEYED))
    model.forget("t", where="id < 20")
    assert counts(db.model("nb_t")) == counts(reference.fit("t", where="id >= 20", **KEYED))


def test_dates_held_as_text(writing_engine, reference):
    writing_engine.table("t", AS_TEXT, [*TEXT_ROWS, (99, "NA", "", None)])
    model = writing_engine.connect().fit("t", model="m.json", **OPTIONS)
    theirs = reference.fit("t", **KEYED)
    assert counts(model) == counts(theirs)
    assert probabilities(model.predict("t", id="id", where="id < 99")) == scored(theirs)
    assert scored_alone(model, TEXT_ROWS) == scored(theirs)


def test_a_few_dates_in_text_and_a_stray(engine):
    rows = [(n, f"2024-01-0{n % 3 + 1}", "ab"[n % 2]) for n in range(6)]
    engine.table("t", {"id": "integer", "born": "text", "y": "text"}, rows)
    db = engine.connect()
    model = db.fit("t", calendar="born", **KEYED)
    assert list(model.parameters.spec.by_name) == ["born (month)", "born (weekday)"]
    assert keys(model, "born (weekday)") == {"1": 2, "2": 2, "3": 2}
    engine.insert("t", [(7, "soon", "a")])
    with pytest.raises(nbsql.Error, match=r"'born'.*'soon'"):
        db.fit("t", calendar="born", **KEYED)
    with pytest.raises(nbsql.Error, match=r"'born'.*'soon'"):
        list(model.predict("t"))


def test_long_rows(engine, reference):
    long = {"long": "id,a,v"}
    engine.table("t", {"id": "integer", "a": "text", "v": "text"}, in_long_form(TEXT_ROWS))
    db, theirs = engine.connect(), reference.fit("t", **KEYED)
    options = {"target": "y", "calendar": "seen,born", **long}
    model = db.fit("t", **options)
    assert counts(model) == counts(theirs)
    assert probabilities(model.predict("t", **long)) == scored(theirs)
    assert scored_alone(model, ROWS) == scored(theirs)
    ours = db.evaluate("t", folds=3, **options)
    assert ours.log_loss == approx(reference.evaluate("t", folds=3, **KEYED).log_loss)

    script = emit.predict("t", dialect=engine.name, model="nb_t", **options)
    assert probabilities(engine.select(script)) == scored(theirs)
    with pytest.raises(Exception, match="does not declare"):
        engine.select(emit.predict("t", dialect=engine.name, model="nb_t", **long))


def test_long_rows_with_chosen_features_and_an_attribute_named_like_a_part(embedded, caplog):
    rows = in_long_form(TEXT_ROWS) + [(row[0], "born (month)", "x") for row in ROWS]
    embedded.table("t", {"id": "integer", "a": "text", "v": "text"}, rows)
    db, options = embedded.connect(), {"target": "y", "long": "id,a,v", "calendar": "born"}
    months = Counter(str(born.month) for _, _, born, _ in ROWS if born)
    model = db.fit("t", exclude="seen", **options)
    assert keys(model, "born (month)") == {"x": len(ROWS)}
    assert keys(model, "born (month 2)") == months
    model = db.fit("t", features="born", **options)
    assert len(list(model.predict("t", long="id,a,v"))) == len(ROWS)
    assert keys(model, "born (month)") == {}
    assert "No row has" not in caplog.text


def test_blind_scripts(engine, reference):
    theirs = reference.fit("t", missing="category", **KEYED)
    engine.table("t", COLUMNS, ROWS)
    blind = {"dialect": engine.name, "columns": COLUMNS, **OPTIONS}
    learning = {**blind, "missing": "category"}
    assert engine.run_script(emit.fit("t", where="id < 40", **learning))[0]
    assert engine.run_script(emit.update("t", model="nb_t", where="id >= 40", **learning))[0]
    assert counts(engine.connect().model("nb_t")) == counts(theirs)
    assert probabilities(engine.select(emit.predict("t", model="nb_t", **blind))) == scored(theirs)
    [figures] = engine.select(emit.evaluate("t", folds=3, **blind))
    assert figures[3] == approx(reference.evaluate("t", folds=3, **KEYED).log_loss)


@pytest.mark.parametrize(
    ("fitted", "declared"),
    [
        ({}, {"calendar": None}),
        ({}, {"calendar": "seen"}),
        ({}, {"columns": COLUMNS | {"seen": "date"}}),
        ({"calendar": "seen"}, {}),
    ],
)
def test_a_blind_script_that_is_told_otherwise_fails(engine, fitted, declared):
    engine.table("t", COLUMNS, ROWS)
    engine.connect().fit("t", **OPTIONS | fitted)
    blind = {"dialect": engine.name, "columns": COLUMNS, **OPTIONS} | declared
    with pytest.raises(Exception, match="does not declare"):
        engine.select(emit.predict("t", model="nb_t", **blind))


def test_connected_scripts_take_the_options_of_the_fit(engine, reference):
    engine.table("t", COLUMNS, ROWS)
    options = {"source": engine.url, "model": "nb_t", "features": "seen,born", **OPTIONS}
    assert engine.run_script(emit.fit("t", where="id < 40", **options))[0]
    assert engine.run_script(emit.update("t", where="id >= 40", **options))[0]
    rows = engine.select(emit.predict("t", **options))
    assert probabilities(rows) == scored(reference.fit("t", **KEYED))
    for wrong in {"calendar": "id"}, {"exclude": "born"}, {"numeric": "born"}:
        with pytest.raises(nbsql.Error, match="contradicts"):
            emit.predict("t", source=engine.url, model="nb_t", **KEYED | wrong)


def test_files_frames_and_typed_rows(cli, reference):
    pandas = pytest.importorskip("pandas")
    theirs = reference.fit("t", **KEYED)
    with open("t.csv", "w", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *TEXT_ROWS])
    assert cli("fit", "t.csv", "--target=y", "--id=id", "--calendar=seen,born").status == 0
    assert counts(nbsql.load("t.nbsql.json")) == counts(theirs)
    rows = cli("predict", "t.csv", "--id=id").rows
    assert probabilities(list(row.values()) for row in rows) == scored(theirs)
    _, seen, born, _ = ROWS[0]
    [typed] = cli(
        "predict", "--model=t.nbsql.json", "--row", f"seen={seen}", "--row", f"born={born}"
    ).rows
    [first] = theirs.predict("t", id="id", where="id = 0")
    assert float(typed["probability"]) == approx(first.probability)

    frame = pandas.DataFrame(ROWS, columns=list(COLUMNS))
    frame["seen"] = frame["seen"].dt.tz_localize("UTC").dt.tz_convert("Asia/Kolkata")
    model = nbsql.connect(frame).fit(**OPTIONS)
    assert counts(model) == counts(theirs)
    assert scored_alone(model, list(frame.itertuples(index=False))) == scored(theirs)


@only_on("duckdb", "sqlite", "postgresql", "spark", "trino")
def test_the_sessions_zone_changes_nothing(engine):
    """In Tokyo it is already Monday, in April."""
    zoned = datetime(2024, 4, 1, 5, 30, tzinfo=timezone(timedelta(hours=9)))
    plain = datetime(2024, 3, 10, 2, 30)
    as_zoned = {
        "sqlite": f"'{zoned}'",
        "spark": f"TIMESTAMP '{zoned}'",
        "trino": f"TIMESTAMP '{zoned}'",
    }.get(engine.name, f"TIMESTAMPTZ '{zoned}'")
    as_plain = f"TIMESTAMP_NTZ '{plain}'" if engine.name == "spark" else engine.literal(plain)
    query = " UNION ALL ".join(f"SELECT {as_zoned} AS z, {as_plain} AS p, '{y}' AS y" for y in "ab")
    if engine.name == "duckdb":
        connection = duckdb.connect()
    else:
        connection = sa.create_engine(engine.url, poolclass=sa.NullPool).connect()
    if engine.name != "sqlite":
        run = connection.execute if engine.name == "duckdb" else connection.exec_driver_sql
        run("SET TIME ZONE 'America/New_York'")
    with connection, nbsql.connect(connection) as db:
        model = db.fit(query=query, target="y", calendar="z,p", model="m.json")
    found = [list(keys(model, name)) for name in model.parameters.spec.by_name]
    assert found == [["3"], ["7"], ["20"], ["3"], ["7"], ["2"]]


def test_one_row_is_read_in_utc_to_the_ends_of_the_calendar(embedded):
    embedded.table("t", COLUMNS, ROWS)
    model = embedded.connect().fit("t", **OPTIONS)

    def scores(seen):
        return model.predict_one({"seen": seen}).scores

    assert scores("2024-04-01 05:30+09:00") == scores(datetime(2024, 3, 31, 20, 30, tzinfo=UTC))
    assert scores(datetime.max) == scores("1999-12-31 23:00")
    assert scores("0001-01-01 00:30+01:00") == scores("2000-12-31 23:30")


def test_the_last_instant_of_a_day_stays_in_it(engine):
    kind = "DATETIME(6)" if engine.mysql else "timestamp"
    last = datetime(1961, 4, 30, 23, 59, 59, 999999)
    engine.table("t", {"seen": kind, "y": "text"}, [(last, "a"), (last.replace(year=9995), "b")])
    model = engine.connect().fit("t", target="y", calendar="seen")
    assert [keys(model, name) for name in PARTS[:3]] == [{"4": 2}, {"7": 2}, {"23": 2}]


@only_on("duckdb", "postgresql", "mariadb", "mysql")
def test_infinite_and_zero_dates_are_missing(engine):
    engine.table("t", COLUMNS, ROWS[:9])
    if engine.mysql:
        zeros = "'0000-00-00', '0000-00-00'"
        engine.sql("SET sql_mode = ''", f"INSERT INTO t VALUES (99, {zeros}, 'late')")
    else:
        engine.sql("INSERT INTO t VALUES (99, 'infinity', '-infinity', 'late')")
    model = engine.connect().fit("t", missing="category", **OPTIONS)
    assert [keys(model, name)[MISSING] for name in PARTS] == [1] * 5
    assert scored_alone(model, [*ROWS[:9], (99, None, None, "late")]) == scored(model)


def test_a_timestamp_model_reads_a_date_as_its_midnight(any_engine):
    any_engine.table("t", COLUMNS, ROWS)
    days = [(id, seen and seen.date(), born, y) for id, seen, born, y in ROWS[:20]]
    any_engine.table("days", COLUMNS | {"seen": "date"}, days)
    model = any_engine.connect().fit("t", model="m.json", **OPTIONS)
    assert scored_alone(model, days) == scored(model, "days")


@only_on("duckdb", "sqlite", "postgresql", "mariadb", "mysql", "trino")
def test_a_time_of_day_gives_its_hour(engine):
    clocks = [time(n * 5 % 24, n * 59 % 60) for n in range(30)]
    engine.table("t", {"id": "integer", "seen": "TIME", "y": "text"}, [])
    prefix = "" if engine.name == "sqlite" else "TIME "
    rows = [f"({id}, {prefix}'{at}', '{'ab'[at.hour > 9]}')" for id, at in enumerate(clocks)]
    engine.sql(f"INSERT INTO t VALUES {', '.join(rows)}")
    model = engine.connect().fit("t", calendar="seen", model="m.json", **KEYED)
    assert list(model.parameters.spec.by_name) == ["seen (hour)"]
    assert keys(model, "seen (hour)") == Counter(str(at.hour) for at in clocks)
    alone = scored_alone(model, [(id, at, None, None) for id, at in enumerate(clocks)])
    assert alone == scored(model)
    script = emit.predict("t", dialect=engine.name, model="m.json", id="id")
    assert probabilities(engine.select(script)) == approx(alone)


def test_a_time_of_day_in_a_file(cli):
    clocks = {"12:05 AM": "night", "1:30 PM": "day", "13:59:59": "day", "23:10": "night"}
    with open("t.csv", "w", newline="") as file:
        csv.writer(file).writerows([("seen", "y"), *clocks.items()])
    assert cli("fit", "t.csv", "--target=y", "--calendar=seen").status == 0
    assert keys(nbsql.load("t.nbsql.json"), "seen (hour)") == {"0": 1, "13": 2, "23": 1}
    assert [row["predicted"] for row in cli("predict", "t.csv").rows] == list(clocks.values())
    [typed] = cli("predict", "--model=t.nbsql.json", "--row", "seen=13:20").rows
    assert typed["predicted"] == "day"


def test_a_unique_date_is_no_identifier_even_as_the_key(embedded):
    days = [date(2024, 1, 1) + timedelta(days=n) for n in range(70)]
    rows = [(day, "ab"[day.isoweekday() > 5]) for day in days]
    embedded.table("t", {"born": "DATE PRIMARY KEY", "y": "text"}, rows)
    model = embedded.connect().fit("t", target="y", calendar="born")
    assert keys(model, "born (weekday)") == dict.fromkeys("1234567", 10)


def test_parts_are_not_named_like_columns():
    born = Feature("born", "born", "date", "bins")
    assert calendar_features(born, {"born (month)", "born (month 2)"}) == [
        Feature("born (month 3)", "born", "date", "month"),
        Feature("born (weekday)", "born", "date", "weekday"),
    ]
    assert calendar_features(Feature("age", "age", "number", "bins"), ()) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"calendar": "id"}, "dates or times, which 'id'"),
        ({"calendar": "plan"}, "dates or times, which 'plan'"),
        ({"calendar": "y"}, "target 'y'"),
        ({"calendar": "bron"}, "bron"),
        *(
            ({"calendar": "born", other: "born"}, "two treatments of the column 'born'")
            for other in ("categorical", "numeric", "gaussian", "text")
        ),
        ({"calendar": "born", "edges": "born=1970-01-01"}, "two treatments of the column 'born'"),
    ],
)
def test_refusals_name_the_column(embedded, options, message):
    embedded.table("t", COLUMNS | {"plan": "text"}, [(*row, str(row[0] % 2)) for row in ROWS])
    with pytest.raises(nbsql.Error, match=message):
        embedded.connect().fit("t", target="y", **options)


def vendor_scripts(dialect):
    blind = {"dialect": dialect, "columns": COLUMNS, **OPTIONS}
    return [
        emit.fit("t", **blind),
        emit.update("t", model="m", **blind),
        emit.predict("t", model="m", **blind),
        emit.evaluate("t", folds=3, **blind),
    ]


@pytest.mark.server
@pytest.mark.skipif(not tsql_parser.available(), reason="make test-engines installs the parser")
def test_microsofts_parser_accepts_the_parts():
    assert [tsql_parser.errors(script) for script in vendor_scripts("mssql")] == [[]] * 4


@pytest.mark.parametrize("first_day", range(1, 8))
def test_sql_servers_first_day_of_the_week_changes_nothing(first_day):
    """DATEPART is stood in for by its documented rule: the day DATEFIRST names is 1."""
    weekday = ENGINE.dialect.weekday(Sql("x"))
    for day in range(1, 8):
        arithmetic = weekday.replace("DATEPART(WEEKDAY, x)", str((day - first_day) % 7 + 1))
        arithmetic = arithmetic.replace("@@DATEFIRST", str(first_day))
        assert duckdb.sql(f"SELECT {arithmetic}").fetchall() == [(day,)]
