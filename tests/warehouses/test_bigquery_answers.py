"""BigQuery's SQL gives DuckDB's answers on Google's reference evaluator, live and by script."""

from contextlib import closing
from datetime import UTC, date, datetime, time
from decimal import Decimal

import engines
import pytest
import tricky_text
from pytest import approx
from samples import LENS_COLUMNS, LENSES, MIXED_COLUMNS, PAIRED, mixed, paired
from scripted_figures import script_figures

import nbsql
from nbsql.engines import named_dialect

pytest_plugins = ["bigquery_stand_in"]
pytestmark = pytest.mark.stand_in

# No column there can have a double quote or a backslash in its name.
MIXED = {name.replace('"a\\b"', "<a-b>"): kind for name, kind in MIXED_COLUMNS.items()}
OPTIONS = {"target": "class", "id": "id"}


class Both:
    """The same tables on the stand-in and on DuckDB."""

    def __init__(self, bigquery, duckdb):
        self.engines = self.bigquery, self.duckdb = bigquery, duckdb

    def table(self, name, columns, rows):
        for engine in self.engines:
            engine.table(name, columns, rows)

    def mixed_tables(self):
        self.table("train", MIXED, mixed(48))
        self.table("fresh", MIXED, mixed(16, seed=1))

    def connect(self):
        return [engine.connect() for engine in self.engines]

    def fit(self, table, **options):
        return [db.fit(table, **options) for db in self.connect()]


@pytest.fixture
def both(bigquery, tmp_path):
    with closing(engines.Engine("duckdb", tmp_path)) as duckdb:
        yield Both(bigquery, duckdb)


def without_shown_values(row):
    """Each engine spells those in its own way, such as 0 or 0.0."""
    if not hasattr(row, "keys"):
        return row
    return tuple(row[name] for name in row.keys() if not name.endswith("value"))  # noqa: SIM118


def assert_alike(ours, theirs, tolerance=1e-9):
    def ordered(rows):
        cells = [without_shown_values(row) for row in rows]
        return sorted(cells, key=lambda row: [str(c) for c in row if type(c) is not float])

    expected = [approx(row, abs=tolerance) for row in ordered(theirs)]
    assert expected
    assert ordered(ours) == expected


def assert_score_alike(models, table, tolerance=1e-9, **options):
    options = {"id": "id", "probabilities": True, **options}
    assert_alike(*(model.predict(table, **options) for model in models), tolerance)


def test_the_mixed_table_scores_and_explains_alike(both):
    both.mixed_tables()
    models = both.fit("train", **OPTIONS)
    assert_score_alike(models, "fresh", reasons=2, top=2)
    assert_alike(*(model.explain("fresh", id="id", where="id < 4") for model in models))
    assert_alike(*(model.drift("fresh") for model in models))


def test_other_options_score_alike_from_a_file_without_writing(both):
    both.mixed_tables()
    options = {"missing": "category", "gaussian": "amount", "binning": "width", **OPTIONS}
    ours, theirs = both.connect()
    models = ours.fit("train", model="m.json", **options), theirs.fit("train", **options)
    assert_score_alike(models, "fresh")
    assert all(sql.startswith(("WITH", "SELECT", "--")) for sql in both.bigquery.statements)


def test_a_file_from_duckdb_finds_its_numbers_and_dates_as_categories(both):
    both.mixed_tables()
    ours, theirs = both.connect()
    model = theirs.fit("train", model="m.json", categorical="amount,day", **OPTIONS)
    assert_score_alike([ours.model("m.json"), model], "train", where="id < 20")


def test_blind_scripts_fit_score_and_export_alike(both):
    both.mixed_tables()
    bigquery, blind = both.bigquery, {"dialect": "bigquery", "columns": MIXED, **OPTIONS}
    theirs = both.duckdb.connect().fit("train", **OPTIONS)
    bigquery.sql(nbsql.emit.fit("train", **blind))
    bigquery.sql(nbsql.emit.predict("fresh", model="nb_train", into="scores", **blind))
    assert_alike(bigquery.sql("SELECT * FROM scores"), theirs.predict("fresh", id="id"))

    lines = bigquery.sql(nbsql.emit.export(dialect="bigquery", model="nb_train"))
    (bigquery.folder / "saved.csv").write_text("line\n" + "\n".join(line for (line,) in lines))
    assert_score_alike([both.duckdb.connect().model("saved.csv"), theirs], "fresh")


def test_evaluation_is_alike_live_and_by_script(both):
    both.table("t", PAIRED, paired(24))
    options = {"target": "y", "id": "id", "folds": 2, "bins": 3, "seed": 5}
    ours, theirs = (db.evaluate("t", **options) for db in both.connect())
    assert ours.confusion == theirs.confusion
    assert ours.log_loss == approx(theirs.log_loss, abs=1e-9)
    script = nbsql.emit.evaluate("t", dialect="bigquery", columns=PAIRED, **options)
    assert both.bigquery.sql(script) == [approx(script_figures(theirs), abs=1e-9)]


def test_a_test_condition_splits_alike(both):
    both.table("t", PAIRED, paired(20))
    options = {"target": "y", "features": "a,x", "gaussian": "x", "test_where": "t.id > 12"}
    ours, theirs = (db.evaluate("t", **options) for db in both.connect())
    assert ours.log_loss == approx(theirs.log_loss, abs=1e-9)


def test_tan_is_alike_live_and_by_a_connected_script(both):
    both.table("t", PAIRED, paired(60))
    options = {"target": "y", "id": "id", "method": "tan", "bins": 3}
    ours, theirs = both.connect()
    expected = theirs.fit("t", **options)
    assert expected.parameters.spec.pairs
    both.bigquery.sql(nbsql.emit.fit("t", source=both.bigquery.url, model="scripted", **options))
    for model in ours.fit("t", **options), ours.model("scripted"):
        assert_score_alike([model, expected], "t", where="id < 20")


def test_tuned_learns_alike(both):
    both.table("t", PAIRED, paired(70))
    models = both.fit("t", target="y", id="id", method="tuned")
    assert models[0].parameters.learned
    assert_score_alike(models, "t", tolerance=1e-4, where="id < 20")


@pytest.mark.parametrize("text_model", ["multinomial", "bernoulli"])
def test_words_are_alike(both, text_model):
    texts = ["Ünï_CÖDE, İstanbul x² 42 42", "ΣΟΦΟΣ 中文 हिन्दी it's STRAßE x", None, ""]
    rows = [(number, text, "abba"[number]) for number, text in enumerate(texts)]
    both.table("notes", {"id": "integer", "body": "text", "y": "text"}, rows)
    ours, theirs = both.fit("notes", target="y", id="id", text="body", text_model=text_model)
    assert ours.parameters.counts.of("body") == theirs.parameters.counts.of("body")
    assert_score_alike([ours, theirs], "notes")


def test_vertical_rows_are_alike(both):
    names = list(LENS_COLUMNS)[1:]
    cells = [(row[0], *cell) for row in LENSES for cell in zip(names, row[1:], strict=True)]
    both.table("tall", {"id": "integer", "a": "text", "v": "text"}, cells)
    models = both.fit("tall", long="id,a,v", target="lens")
    assert_score_alike(models, "tall", long="id,a,v", id=None)


def test_no_date_or_time_follows_the_projects_zone(bigquery):
    """The stand-in's is eight hours behind UTC."""
    bigquery.sql("""
        CREATE TABLE t AS
        SELECT TIMESTAMP '2024-01-01 02:00:00.25+00' AS zoned,
          DATETIME '2024-01-01 02:00:00.25' AS plain, '2024-01-01T02:00' AS written,
          TIME '02:00:00' AS clock, DATE '2024-01-01' AS day, 'a' AS y
        UNION ALL SELECT '2024-03-10 23:30:00+00', '2024-03-10 23:30:00',
          '2024-03-10 23:30:00.123456789', '23:30:00', '2024-03-10', 'b'
        UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, 'b'
    """)
    db = bigquery.connect()
    parts = db.fit("t", target="y", model="parts.json", calendar="zoned,plain,written,clock,day")
    seen = {
        name: {
            label: value
            for (value, _), by_class in parts.parameters.counts.of(name).items()
            for label in by_class
        }
        for name in parts.parameters.spec.by_name
    }
    expected = {"month": ("1", "3"), "weekday": ("1", "7"), "hour": ("2", "23")}
    assert len(seen) == 12
    for name, values in seen.items():
        [part] = [part for part in expected if part in name]
        assert (values["a"], values["b"]) == expected[part], name

    bins = db.fit(
        "t", target="y", model="bins.json", features="zoned,plain", gaussian="zoned,plain"
    )
    row = {
        "zoned": datetime(2024, 1, 1, 2, 0, 0, 250_000, UTC),
        "plain": datetime(2024, 1, 1, 2, 0, 0, 250_000),
    }
    [scored] = bins.predict("t", where="y = 'a'", scores=True)
    assert scored.score_a == approx(bins.predict_one(row).scores["a"], abs=1e-9)


def test_each_type_is_counted_or_carried(bigquery, caplog):
    bigquery.sql("""
        CREATE TABLE t AS
        SELECT n, CAST(n AS NUMERIC) / 4 AS price, CAST(n AS BIGNUMERIC) / 8 AS big,
          TIME(n, 0, 0) AS clock, IF(n = 1, CAST('nan' AS FLOAT64), n) AS x,
          IF(n < 3, 'early', 'late') AS note,
          [n, n] AS list, STRUCT(n AS a) AS record, JSON '{"a": 1}' AS document, b'ab' AS blob,
          DATE(2024, 1, 1 + DIV(n, 3)) AS y
        FROM UNNEST([1, 2, 3, 4]) AS n
    """)
    model = bigquery.connect().fit("t", target="y", text="note", categorical="big")
    assert model.features == ["n", "price", "big", "clock", "x", "note"]
    assert all(name in caplog.text for name in ("list", "record", "document", "blob"))
    assert {value for value, _ in model.parameters.counts.of("big")} == {
        "0.125",
        "0.25",
        "0.375",
        "0.5",
    }
    row = max(model.predict("t"), key=lambda row: row.n)
    assert row[:-1] == (
        *(4, Decimal(1), Decimal("0.5"), time(4), 4.0, "late"),
        *([4, 4], {"a": 4}, {"a": 1}, b"ab", date(2024, 1, 2), date(2024, 1, 2)),
    )


def test_nbsql_check_passes(bigquery):
    assert bigquery.connect().check().failures == []


def test_the_evaluator_reads_back_each_name_and_value(bigquery):
    import googlesql

    dialect = named_dialect("bigquery")
    values = tricky_text.quoted_values(dialect, tricky_text.values(200))
    assert bigquery.sql(f"SELECT {', '.join(values.values())}") == [tuple(values)]

    names = tricky_text.quoted_names(dialect, tricky_text.names(200))
    columns, _ = googlesql.evaluate(f"SELECT 1 AS {', 1 AS '.join(names.values())}", {})
    assert [column.name for column in columns] == list(names)
