"""The model's rules: the floor, missing values, exact categories, bins, splits and decisions."""

import logging
import math
import random
from datetime import date
from decimal import Decimal

import duckdb
import pytest
from conftest import with_keys
from pytest import approx
from samples import MIXED_COLUMNS, T, chances, exact, flat, mixed, moment
from scripted_figures import script_figures

import nbsql
from nbsql.query.sampling import LARGE

NUMERIC = {"x": "number", "y": "text"}


def fit(engine, columns, rows, **options):
    name = engine.table(f"t{len(engine.tables())}", columns, rows)
    return engine.connect().fit(name, target="y", **options)


def edges(engine, xs, **options):
    rows = [(x, "ab"[n % 2]) for n, x in enumerate(xs)]
    return fit(engine, NUMERIC, rows, **options).parameters.edges["x"]


def test_the_floor_is_capped_in_a_large_class(engine):
    rows = [("common", "a")] * 2000 + [("common", "b")] * 3999 + [("rare", "b"), ("own", "a")]
    for smoothing, unseen in ("floor", 1 / 4000), ("fixed-floor", 0.001):
        model = fit(engine, "v y", rows, smoothing=smoothing)
        scores = model.predict_one({"v": "rare"}).scores
        assert math.exp(scores["a"]) == approx(2001 / 6001 * unseen)
    assert fit(engine, "v y", rows).predict_one({"v": "own"}).probabilities == approx(
        exact(rows, ["own"])
    )


def test_a_class_without_values_uses_the_pooled_ones(engine):
    rows = [*T, (None, "S", "c"), (None, "L", "c"), ("red", "S", None)]
    model = fit(engine, "color size y", rows)
    for row in model.predict("t0", probabilities=True):
        expected = exact(rows, row[:2])
        assert (row.p_a, row.p_b, row.p_c) == approx([expected[label] for label in "abc"])


def test_missing_can_be_a_category(engine):
    rows = [(None, None, "a")] * 3 + [("u", 1.5, "b")] * 2
    columns = {"v": "text", "x": "number", "y": "text"}
    assert fit(engine, columns, rows).predict_one({}).probability == approx(0.6)
    model = fit(engine, columns, rows, missing="category")
    assert [row.probability for row in model.predict("t0", where="v IS NULL")] == approx(
        [0.6 / (0.6 + 0.4e-6)] * 3
    )


def test_notices_name_unlabelled_rows_and_unseen_features(engine, caplog):
    with caplog.at_level(logging.WARNING, "nbsql"):
        model = fit(engine, "color size y", [*T, ("red", "S", None), ("red", "S", None)])
        engine.table("new", "color size", [("RED", "S"), ("BLUE", "L"), ("red", "L")])
        model.predict("new")
    assert "2 rows that have no label" in caplog.messages[0]
    assert "Most values of 'color' " in caplog.messages[1]


def test_equal_numbers_are_one_category_whatever_their_type(engine):
    rows = [(1, "a"), (1, "a"), (2.5, "b"), (0.00001, "c"), (1e15, "d")]
    model = fit(engine, NUMERIC, rows, categorical="x")
    keys = {key for key, _ in model.parameters.counts.of("x")}
    assert keys == {"1", "2.5", "0.00001", "1000000000000000"}
    engine.table("decimals", {"x": "DECIMAL(9, 2)"}, [(Decimal("1.00"),), (Decimal("2.50"),)])
    engine.table("integers", {"x": "integer"}, [(10**15,)])
    assert [row.predicted for row in sorted(model.predict("decimals"))] == ["a", "b"]
    assert [row.predicted for row in model.predict("integers")] == ["d"]
    assert model.predict_one({"x": Decimal("2.50")}).predicted == "b"


def test_columns_are_matched_by_name(engine):
    model = fit(engine, "color size y", T)
    engine.table("swapped", "SIZE color", [("S", "red")])
    (row,) = model.predict("swapped", probabilities=True)
    assert row.p_a == approx(exact(T, ["red", "S"])["a"])


@pytest.mark.parametrize(
    ("kind", "labels"),
    [
        ("integer", [9, 10]),
        ("number", [0.5, 2.0]),
        ("boolean", [False, True]),
        ("date", [date(2023, 9, 1), date(2024, 1, 1)]),
        ("text", ["B", "a"]),
    ],
)
def test_classes_keep_their_type_and_order(engine, kind, labels):
    model = fit(engine, {"v": "text", "y": kind}, [("u", label) for label in labels])
    model.predict("t0", into="scores")
    assert engine.sql("SELECT COUNT(*) FROM scores WHERE predicted = y") == [(1,)]
    assert model.predict_one({"v": "u"}).predicted == labels[1]
    (label,) = {row.predicted for row in model.predict("t0")}
    assert label == labels[1] or (engine.name, label) == ("sqlite", str(labels[1]))


def test_labels_that_cannot_be_column_names_as_they_are(engine):
    labels = ["Yes", "yes", "long " * 20 + "1", "long " * 20 + "2"]
    model = fit(engine, "v y", [(str(n), label) for n, label in enumerate(labels)])
    model.predict("t0", into="scores", probabilities=True)
    rows = sorted(engine.sql("SELECT * FROM scores"))
    assert [row[2] for row in rows] == labels
    assert [row[4:].index(max(row[4:])) for row in rows] == [0, 3, 1, 2]


def test_quantile_bins_hold_equal_shares(engine):
    assert edges(engine, [n * 1.0 for n in range(100)], bins=4) == approx(
        [24.5, 49.5, 74.5], abs=1e-3
    )


def test_few_values_get_a_bin_each(engine):
    for binning in "quantile", "width":
        found = edges(engine, [0.0] * 97 + [1.0, 2.0, 100.0], binning=binning)
        assert found == approx([0.5, 1.5, 51], abs=1e-2)


def test_a_common_value_leaves_the_other_bins_to_the_rest(engine):
    found = edges(engine, [0.0] * 900 + [n + 1.0 for n in range(90)])
    assert found == approx([n + 0.5 for n in range(0, 90, 10)], abs=1e-3)


def test_an_edge_belongs_to_the_lower_bin_and_outer_bins_are_open(engine):
    model = fit(engine, NUMERIC, [(1, "low"), (9, "up")], edges={"x": [5]})
    engine.table("new", {"x": "number"}, [(-1e300,), (5,), (5.000001,), (1e300,)])
    assert [row.predicted for row in sorted(model.predict("new"))] == ["low", "low", "up", "up"]
    assert model.predict_one({"x": 5}).predicted == "low"


@pytest.mark.parametrize("binning", ["quantile", "width"])
def test_shifting_or_rescaling_changes_nothing(engine, binning):
    draw = random.Random(1)
    rows = [(n, draw.randrange(41), draw.choice("ab")) for n in range(120)]
    results = []
    for name, scale, shift in ("plain", 1, 0), ("scaled", 0.1, 0), ("moved", 1, 1e9):
        engine.table(
            name, {"id": "integer", **NUMERIC}, [(n, x * scale + shift, y) for n, x, y in rows]
        )
        results.append(
            engine.connect().evaluate(name, target="y", id="id", folds=4, binning=binning)
        )
    assert [each.log_loss for each in results] == approx([results[0].log_loss] * 3, abs=1e-12)


def test_timestamps_are_binned(engine):
    model = fit(
        engine,
        {"at": "timestamp", "y": "text"},
        [(moment(n), "ab"[n > 11]) for n in range(24)],
        bins=2,
    )
    assert [row.predicted for row in sorted(model.predict("t0"))] == ["a"] * 12 + ["b"] * 12
    assert model.predict_one({"at": "2024-01-01T13:00+02:00"}).predicted == "a"


@pytest.mark.parametrize("binning", ["quantile", "width"])
def test_a_large_table_keeps_rare_values_and_extremes(embedded, binning):
    embedded.sql(
        "CREATE TABLE big AS"
        " WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 399)"
        " SELECT (a.i * 400 + b.i) % 1000 * 1.0 AS x, CAST(a.i = 7 AND b.i = 7 AS INTEGER) AS flag,"
        " b.i % 2 AS y FROM n a, n b"
    )
    db = embedded.connect()
    found = db.fit("big", target="y", binning=binning).parameters.edges
    assert LARGE < 400 * 400
    assert found["flag"] == approx([0.5], abs=1e-3)
    assert found["x"] == approx(
        [99.9 * n for n in range(1, 10)], abs=10 if binning == "quantile" else 1e-3
    )
    assert db.fit("big", target="y", binning=binning).parameters.edges == found
    assert db.evaluate("big", target="y", folds=3, binning=binning).rows == 400 * 400


def test_identifiers_are_left_out(engine, caplog):
    draw = random.Random(0)
    columns = {
        "n": "integer",
        "user_id": "integer",
        "income": "integer",
        "email": "text",
        "y": "text",
    }
    unique = draw.sample(range(10**6), 60)
    rows = [(n, unique[n] + 1, unique[n], f"user{n}", "ab"[n % 2]) for n in range(60)]
    assert fit(engine, columns, rows).features == ["income"]
    assert all(f"'{name}'" in caplog.text for name in ("n", "user_id", "email"))
    assert fit(engine, columns, rows, features="n,email").features == ["n", "email"]


@with_keys
def test_a_primary_key_is_left_out(engine):
    columns = {"k": "INTEGER PRIMARY KEY", "v": "text", "y": "text"}
    assert fit(engine, columns, [(1, "u", "a"), (2, "u", "b")]).features == ["v"]


def test_splits_follow_the_key_and_the_seed_but_not_the_order(engine):
    rows = mixed(90)
    engine.table("forward", MIXED_COLUMNS, rows)
    engine.table("backward", MIXED_COLUMNS, rows[::-1])
    db = engine.connect()

    def loss(name, seed):
        return db.evaluate(name, target="class", id="id", seed=seed).log_loss

    assert loss("forward", 1) == approx(loss("backward", 1), abs=1e-12) != loss("forward", 2)


def test_identical_rows_split_independently_and_repeatably(engine):
    engine.table("same", "v y", [("u", "a")] * 40 + [("w", "b")] * 40)
    engine.sql("CREATE VIEW seen AS SELECT * FROM same")
    db = engine.connect()
    for name in "same", "seen":
        first, second = (db.evaluate(name, target="y", holdout=0.5) for _ in range(2))
        assert first.confusion == second.confusion
        assert (first.rows, first.accuracy) == (40, 1)


@pytest.mark.parametrize("split", [{"folds": 4}, {"holdout": 0.3, "repeats": 3}])
@pytest.mark.parametrize(
    "options", [{}, {"missing": "category", "binning": "width"}, {"gaussian": "amount"}]
)
def test_splits_learned_together_equal_the_script(engine, split, options):
    """The script learns each split's bins and counts from its own training rows, the slow way."""
    engine.table("t", MIXED_COLUMNS, mixed(80))
    options = {"target": "class", "id": "id", "cutoff": 0.3, "positive": "yes", **split, **options}
    db = engine.connect()
    live = db.evaluate("t", **options)
    (figures,) = engine.select(nbsql.emit.evaluate("t", source=db, **options))
    assert figures == approx(script_figures(live), abs=1e-9)


def test_a_held_out_row_is_never_learned_from(engine):
    rows = [(n, f"v{n}", n * 1.0, "ab"[n % 2]) for n in range(20)]
    engine.table("t", {"id": "integer", "v": "text", **NUMERIC}, rows)
    result = engine.connect().evaluate("t", target="y", id="id", folds=20, bins=20)
    assert result.accuracy == 0


@pytest.mark.parametrize(
    "options", [{}, {"smoothing": "none"}, {"gaussian": "amount", "missing": "category"}]
)
@pytest.mark.parametrize(
    "decision", [{}, {"threshold": 0.8}, {"cutoff": 0.2}, {"cutoff": 0.9, "threshold": 0.5}]
)
def test_the_fast_form_equals_the_articles_vertical_form(engine, options, decision, monkeypatch):
    engine.table("t", MIXED_COLUMNS, mixed(60))
    engine.table("new", MIXED_COLUMNS, mixed(30, seed=3))
    db = engine.connect()
    model = db.fit("t", target="class", id="id", **options)
    asked = {"id": "id", "probabilities": True, "scores": True, **decision}
    with monkeypatch.context() as patch:
        patch.setattr("nbsql.pipeline.decision.lookups_for", lambda *_: [])
        vertical = model.predict("new", **asked)
    fast = model.predict("new", **asked)
    assert "Inputs" in vertical.sql and "Inputs" not in fast.sql
    expected = flat(sorted(vertical))
    assert flat(sorted(fast)) == approx(expected, abs=1e-9)
    followed = engine.select(nbsql.emit.predict("new", source=db, **asked))
    assert flat(sorted(followed)) == approx(expected, abs=1e-9)


def test_a_feature_with_many_values_is_looked_up_by_a_join(engine):
    rows = [(n, f"v{n % 300}", "ab"[n % 7 < 3]) for n in range(900)]
    model = fit(engine, {"id": "integer", "v": "text", "y": "text"}, rows, id="id")
    result = model.predict("t0", id="id", probabilities=True)
    assert "JOIN" in result.sql
    expected = [model.predict_one({"v": row[1]}).probabilities.values() for row in rows]
    assert flat(chances(result)) == approx(flat(expected))


def test_cutoff_and_threshold(engine):
    model = fit(engine, "color size y", T, smoothing="laplace")

    def predicted(
        **options,
    ):  # P(b) is 25/241 for a small red one, and 225/369 for a large blue one
        rows = model.predict("t0", where="y = 'b' OR (color = 'red' AND size = 'S')", **options)
        return "".join(row.predicted or "?" for row in sorted(rows))

    assert [predicted(), predicted(cutoff=0.1), predicted(cutoff=0.9)] == ["bba", "bbb", "aaa"]
    assert predicted(threshold=0.85) == "??a"
    with pytest.raises(nbsql.Error, match="no effect"):
        predicted(threshold=0.5)


def test_every_class_ruled_out_gives_null(engine):
    model = fit(engine, "u v y", [("p", "p", "a"), ("q", "q", "b")], smoothing="none")
    engine.table("new", "u v", [("p", "q")])
    assert list(model.predict("new", probabilities=True)) == [("p", "q", None, None, None, None)]
    assert model.predict_one({"u": "p", "v": "q"}).predicted is None


def test_given_and_uniform_priors(engine):
    assert fit(engine, "color size y", T, priors="uniform").predict_one({}).probability == 0.5
    assert fit(engine, "color size y", T, priors="a=0.3,b=0.7").predict_one(
        {}
    ).probabilities == approx({"a": 0.3, "b": 0.7})
    with pytest.raises(nbsql.Error, match="exactly the classes"):
        fit(engine, "color size y", T, priors={"a": 0.3, "c": 0.7})


def test_explained_weights_add_up_to_the_lead(engine):
    engine.table("t", MIXED_COLUMNS, mixed(60))
    db = engine.connect()
    model = db.fit("t", target="class", id="id", gaussian="amount")
    model.explain("t", id="id", into="reasons")
    sums = dict(engine.sql("SELECT id, SUM(weight) FROM reasons GROUP BY id"))
    for row in model.predict("t", id="id", scores=True):
        first, second, _ = sorted(row[3:], reverse=True)
        assert sums[row.id] == approx(first - second)
    top = list(model.explain("t", id="id", top=2))
    assert len(top) == 120
    assert flat(engine.select(nbsql.emit.explain("t", source=db, id="id", top=2))[:1]) == approx(
        list(top[0])
    )


def test_a_weight_is_the_same_as_repeating_the_row(engine):
    draw = random.Random(4)
    rows = [
        (draw.choice("uvw"), draw.random(), draw.random(), draw.choice("ab"), n % 4)
        for n in range(40)
    ]
    columns = {"v": "text", "x": "number", "z": "number", "y": "text"}
    weighted = fit(engine, columns | {"w": "integer"}, rows, weight="w", gaussian="z")
    repeated = fit(engine, columns, [row[:4] for row in rows for _ in range(row[4])], gaussian="z")
    assert weighted.parameters.counts.freq == repeated.parameters.counts.freq
    ours, theirs = (
        chances(m.predict("t0", id="x", probabilities=True)) for m in (weighted, repeated)
    )
    assert flat(ours) == approx(flat(theirs))


@pytest.mark.parametrize("weight", [-1.0, math.inf, None])
def test_a_bad_weight_is_refused(engine, weight):
    with pytest.raises(nbsql.Error, match=r"^The --weight column has"):
        fit(
            engine,
            {"v": "text", "y": "text", "w": "number"},
            [("u", "a", 1.0), ("u", "b", weight)],
            weight="w",
        )


def test_vertical_rows_can_hold_numbers_and_be_evaluated(engine):
    rows = [(n, str(n % 3), n * 0.5, "ab"[n > 14]) for n in range(30)]
    engine.table("wide", {"id": "integer", "v": "text", **NUMERIC}, rows)
    cells = [
        (row[0], name, str(cell)) for row in rows for name, cell in zip("vxy", row[1:], strict=True)
    ]
    engine.table("tall", {"id": "integer", "a": "text", "val": "text"}, cells)
    db, long = engine.connect(), {"long": "id,a,val"}
    wide, tall = (
        db.fit("wide", target="y", id="id"),
        db.fit("tall", target="y", numeric="x", **long),
    )
    assert tall.parameters.counts.freq == wide.parameters.counts.freq
    expected = approx(flat(sorted(wide.predict("wide", id="id"))))
    assert flat(sorted(wide.predict("tall", **long))) == expected
    assert flat(sorted(tall.predict("wide", id="id"))) == expected
    assert (
        flat(
            sorted(
                engine.select(
                    nbsql.emit.predict("tall", dialect=engine.name, model="nb_tall", **long)
                )
            )
        )
        == expected
    )
    for options in {"numeric": "x"}, {"exclude": "x"}:
        losses = [
            db.evaluate(name, target="y", folds=3, **own, **options).log_loss
            for name, own in (("wide", {"id": "id"}), ("tall", long))
        ]
        assert losses[0] == approx(losses[1])
    assert len(list(tall.explain("tall", **long))) == 90


def test_a_large_table_is_sampled_alike_whatever_the_sign_of_its_keys():
    connection = duckdb.connect()
    edges = []
    for shift in 0, -(2**31 - 1):  # keys that are equal modulo this prime share a draw
        connection.execute(
            f"CREATE OR REPLACE TABLE t AS SELECT i + {shift} AS id, hash(i) % 1000000 AS x,"
            " i % 2 AS y FROM range(100000) r(i)"
        )
        edges.append(nbsql.connect(connection).fit("t", target="y", id="id").parameters.edges)
    assert edges[0] == edges[1]
    assert len(edges[0]["x"]) == 9
