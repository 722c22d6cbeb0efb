"""Snowflake's SQL, through its real drivers, gives DuckDB's answers on fakesnow."""

from datetime import UTC, datetime, time, timedelta, timezone

import engines
import pytest
from pytest import approx
from samples import LENS_COLUMNS, LENSES, MIXED_COLUMNS, flat, mixed
from scripted_figures import script_figures

import nbsql
from nbsql import emit

pytest_plugins = ["snowflake_stand_in"]
pytestmark = [pytest.mark.stand_in, pytest.mark.xdist_group("snowflake")]

LEARNING = {"target": "class", "id": "id"}
BLIND = {"dialect": "snowflake", "columns": MIXED_COLUMNS, **LEARNING}


@pytest.fixture
def duck(tmp_path_factory):
    engine = engines.Engine("duckdb", tmp_path_factory.mktemp("reference"))
    yield engine
    engine.close()


def with_table(engines, name, columns, rows):
    for engine in engines:
        engine.table(name, columns, rows)
    return [engine.connect() for engine in engines]


@pytest.fixture
def both(snowflake, duck):
    """Connections to the stand-in and to DuckDB, each with the mixed tables."""
    for engine in snowflake, duck:
        engine.table("fresh", MIXED_COLUMNS, mixed(40, seed=1))
    return with_table([snowflake, duck], "train", MIXED_COLUMNS, mixed(240))


def cells(rows):
    """In the order of the rows' first cells."""
    return flat(sorted(map(tuple, rows), key=lambda row: row[0]))


def alike(rows):
    return approx(cells(rows), abs=1e-9)


def scored(model, table="fresh", **options):
    return model.predict(table, id="id", probabilities=True, **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"missing": "category", "gaussian": "order", "categorical": "amount,day"},
        {"method": "tan"},
        {"method": "tuned"},
    ],
    ids=["naive", "other options", "tan", "tuned"],
)
def test_each_method_scores_the_mixed_table_alike(both, options):
    ours, theirs = (db.fit("train", **LEARNING, **options) for db in both)
    assert cells(scored(both[0].model(ours.name))) == alike(scored(theirs))


def test_blind_scripts_fit_score_evaluate_and_export(snowflake, both):
    theirs = both[1].fit("train", **LEARNING)
    snowflake.run_statements(emit.fit("train", **BLIND))
    assert cells(scored(both[0].model("nb_train"))) == alike(scored(theirs))

    snowflake.run_statements(emit.predict("fresh", model="nb_train", into="scores", **BLIND))
    assert cells(snowflake.sql("SELECT * FROM scores")) == alike(theirs.predict("fresh", id="id"))

    [figures] = snowflake.select(emit.evaluate("train", folds=2, **BLIND))
    live = both[1].evaluate("train", folds=2, **LEARNING)
    assert figures == approx(script_figures(live), abs=1e-9)

    lines = snowflake.select(emit.export(dialect="snowflake", model="nb_train"))
    (snowflake.folder / "saved.csv").write_text("\n".join(flat(lines)))
    assert cells(scored(both[1].model("saved.csv"))) == alike(scored(theirs))


@pytest.mark.parametrize("method", ["tan", "tuned"])
def test_connected_scripts_fit_and_score(snowflake, duck, method):
    _, theirs = with_table([snowflake, duck], "lenses", LENS_COLUMNS, LENSES * 4)
    rows, learning = {"source": snowflake.url}, {"target": "lens", "exclude": "id"}
    snowflake.run_statements(emit.fit("lenses", method=method, **rows, **learning))
    script = emit.predict("lenses", model="nb_lenses", probabilities=True, **rows)
    expected = theirs.fit("lenses", method=method, **learning).predict("lenses", probabilities=True)
    assert cells(snowflake.select(script)) == alike(expected)


def test_evaluations_explanations_and_reasons_agree(both):
    ours, theirs = (db.evaluate("train", folds=2, seed=5, **LEARNING) for db in both)
    assert ours.confusion == theirs.confusion
    assert ours.log_loss == approx(theirs.log_loss, abs=1e-9)

    def in_capitals(rows):
        """As Snowflake has the features' names."""
        return sorted([c.upper() if isinstance(c, str) else c for c in row] for row in rows)

    ours, theirs = (db.fit("train", model=f"{n}.json", **LEARNING) for n, db in enumerate(both))
    rows = {"table": "fresh", "id": "id", "where": "id < 6"}

    def weights(model):
        return {(*row[:3], row.feature.upper()): row.weight for row in model.explain(**rows)}

    assert weights(ours) == approx(weights(theirs), abs=1e-9)
    reasons = [in_capitals(model.predict(**rows, reasons=2)) for model in (ours, theirs)]
    assert cells(reasons[0]) == alike(reasons[1])


def test_words_are_split_without_unicode_classes(snowflake, duck):
    texts = ["Ünï_CÖDE, İstanbul x² 42 42", "ΣΟΦΟΣ 中文 हिन्दी it's STRAßE 😀 ٣ 𐐀", None]
    rows = list(zip(range(3), texts, "abb", strict=True))
    dbs = with_table([snowflake, duck], "t", {"id": "integer", "Body": "text", "y": "text"}, rows)
    for text_model in "multinomial", "bernoulli":
        options = {"target": "y", "id": "id", "text": "Body", "text_model": text_model}
        ours, theirs = (db.fit("t", model=f"{n}.json", **options) for n, db in enumerate(dbs))
        assert ours.parameters.counts.of("Body") == theirs.parameters.counts.of("Body")
        assert cells(scored(ours, "t")) == alike(scored(theirs, "t"))


def test_vertical_rows_score_alike(snowflake, duck):
    names = list(LENS_COLUMNS)[1:]
    rows = [(row[0], *cell) for row in LENSES for cell in zip(names, row[1:], strict=True)]
    dbs = with_table([snowflake, duck], "tall", {"id": "integer", "a": "text", "v": "text"}, rows)
    ours, theirs = (
        db.fit("tall", long="id,a,v", target="lens").predict("tall", long="id,a,v") for db in dbs
    )
    assert cells(ours) == alike(theirs)


def test_each_type_of_time_is_read_in_utc(snowflake):
    zone = timezone(timedelta(hours=-7))
    start = datetime(2024, 1, 1, 20, 30, tzinfo=zone)
    moments = [start + timedelta(hours=7 * n) for n in range(12)]
    in_utc = [moment.astimezone(UTC).replace(tzinfo=None) for moment in moments]
    types = {"ntz": "TIMESTAMP_NTZ", "ltz": "TIMESTAMP_LTZ", "tz": "TIMESTAMP_TZ", "iso": "VARCHAR"}
    rows = [
        (str(utc), str(local), str(local), utc.isoformat(timespec="minutes"), str(utc.time()), y)
        for utc, local, y in zip(in_utc, moments, "ab" * 6, strict=True)
    ]
    snowflake.table("t", {**types, "clock": "TIME", "y": "text"}, rows)
    model = snowflake.connect().fit("t", target="y", calendar=",".join(types), model="m.json")

    def counted(attribute):
        return {int(value) for value, _ in model.parameters.counts.of(attribute)}

    for name in map(str.upper, types):
        assert counted(f"{name} (hour)") == {moment.hour for moment in in_utc}
        assert counted(f"{name} (weekday)") == {moment.isoweekday() for moment in in_utc}
    for row in model.predict("t"):
        assert isinstance(row.CLOCK, time)
        assert row.probability == approx(model.predict_one(dict(row)).probability, abs=1e-9)


def test_nbsql_check_passes(snowflake):
    assert nbsql.check(snowflake.url).failures == []
