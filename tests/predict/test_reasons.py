"""predict --reasons and explain, against exact fractions, in each form of the SQL."""

import math
import random
import re
from collections import defaultdict
from fractions import Fraction
from statistics import NormalDist

import pandas as pd
import pytest
import sqlglot
import tsql_parser
from conftest import only_on
from learned_models import people, saved
from pytest import approx
from samples import MIXED_COLUMNS, mixed
from test_deciding import CLASSES, COLUMNS, RULES, chances_of, expected, rows_of

import nbsql

NONE = [None, None, None]
PEOPLE = {"id": "integer", "age": "integer", "sex": "text", "town": "text"}


def in_articles_form(monkeypatch, verb, *arguments, **options):
    with monkeypatch.context() as patch:
        patch.setattr("nbsql.pipeline.fast.picks.lookups_for", lambda *_: [])
        rows = verb(*arguments, **options)
    assert "Inputs" in rows.sql
    return rows


def by_id(rows):
    return [list(row) for row in sorted(map(tuple, rows), key=lambda row: row[0])]


def alike(rows):
    def near(cell):
        return approx(cell, rel=1e-9, abs=1e-9) if isinstance(cell, float) else cell

    return [list(map(near, row)) for row in rows]


def cells_of(weights, values, count):
    """The reasons that follow from each column's weight."""
    above_zero = [name for name in sorted(weights) if weights[name] > 1e-9]
    above_zero.sort(key=lambda name: -round(weights[name], 9))
    cells = [cell for name in above_zero for cell in (name, values[name], weights[name])]
    return (cells + NONE * count)[: 3 * count]


def exact_weights(rows, row, one, other):
    def share(label, place):
        own = [each for each in rows if each[3] == label]
        return Fraction(sum(each[place] == row[place] for each in own), len(own))

    return {name: math.log(share(one, at) / share(other, at)) for at, name in enumerate("ab", 1)}


def distinct(rows):
    return list({row[1:3]: row for row in rows}.values())


@pytest.fixture(params=[CLASSES, ["bad", "good"]], ids=["four", "two"])
def fitted(engine, request):
    """The training rows, the rules to try, and each verb live and as two kinds of script."""
    rows = rows_of(request.param)
    engine.table("t", COLUMNS, rows)
    engine.table("fresh", COLUMNS, distinct(rows))
    db = engine.connect()
    model = db.fit("t", target="y", id="id", model="m")
    blind = {"dialect": engine.name, "columns": COLUMNS, "model": "m", "target": "y"}

    def forms(verb, **options):
        yield by_id(getattr(model, verb)("fresh", id="id", **options))
        script = getattr(nbsql.emit, verb)
        yield by_id(engine.select(script("fresh", source=db, id="id", **options)))
        yield by_id(engine.select(script("fresh", id="id", **blind, **options)))

    return rows, RULES if len(request.param) > 2 else RULES[1::2], forms


def test_reasons_under_each_rule(fitted):
    rows, rules, forms = fitted
    for rule in [*rules, {"positive": "good", "cost": {("bad", "good"): 20}}]:
        answers = []
        for row in distinct(rows):
            chances = chances_of(rows, *row[1:3])
            predicted, probability, *_ = expected(chances, **rule)
            one, cells = rule.get("positive", predicted), NONE * 3
            if one:
                other = max(chances.keys() - {one}, key=lambda label: (chances[label], label))
                values = {"a": row[1], "b": row[2]}
                cells = cells_of(exact_weights(rows, row, one, other), values, 3)
            answers.append([row[0], predicted, probability.expected, *cells])
        for found in forms("predict", reasons=3, **rule):
            assert found == alike(by_id(answers))


def test_explain_agrees_with_predict_under_each_rule(fitted):
    rows, rules, forms = fitted
    for rule, top in zip(rules, [None, 2, 2, None, 1], strict=False):
        answers = []
        for row in distinct(rows):
            chances = chances_of(rows, *row[1:3])
            predicted, _, other, *_ = expected(chances, **rule)
            one = expected(chances, **rule | {"threshold": 0})[0]
            sizes = [sum(each[3] == label for each in rows) for label in (one, other)]
            weights = {"(prior)": math.log(Fraction(*sizes))} | exact_weights(rows, row, one, other)
            values = {"(prior)": None, "a": row[1], "b": row[2]}
            for name in sorted(weights, key=lambda name: -round(abs(weights[name]), 9))[:top]:
                answers.append([row[0], predicted, other, name, values[name], weights[name]])
        for found in forms("explain", top=top, **rule):
            assert found == alike(by_id(answers))


def test_a_pair_is_shared_and_coarse_copies_add_up(any_engine, monkeypatch):
    rows = [(1, 39, "Male", "Ayr"), (2, None, "Male", "Bath"), (3, 60, None, "Elsewhere")]
    any_engine.table("t", PEOPLE, rows)
    model = any_engine.connect().model(saved(people(), "m.json"))
    third = 0.125 / 3
    answers = [
        ["sex", "Male", 1 + 1.75 / 2 + third, "town", "Ayr", third, *NONE],
        ["town", "Bath", 5.0, "sex", "Male", 1 - 0.75 / 2, *NONE],
        ["age", "60", 2.5, *NONE, *NONE],
    ]
    asked = {"id": "id", "reasons": 3}
    fast = model.predict("t", **asked)
    assert "Inputs" not in fast.sql
    for found in fast, in_articles_form(monkeypatch, model.predict, "t", **asked):
        assert [row[3:] for row in by_id(found)] == alike(answers)
    top = [(row.id, row.feature) for row in model.explain("t", id="id", top=1)]
    assert sorted(top) == [(1, "age | sex"), (2, "town"), (3, "age")]


@pytest.mark.parametrize(
    "options",
    [
        {"method": "tan", "missing": "category"},
        {"method": "tuned", "calendar": "day"},
        {"gaussian": "amount,order"},
        {"smoothing": "none"},
    ],
    ids=["tan", "tuned", "gaussian", "unsmoothed"],
)
def test_both_forms_agree_on_awkward_rows(engine, options, monkeypatch):
    engine.table("t", MIXED_COLUMNS, mixed(150))
    engine.table("fresh", MIXED_COLUMNS, mixed(30, seed=3))
    model = engine.connect().fit("t", target="class", id="id", **options)
    for verb, asked in [
        (model.predict, {"reasons": 4, "top": 3, "probabilities": True}),
        (model.explain, {"top": 4, "cutoff": 0.2}),
    ]:
        fast = verb("fresh", id="id", **asked)
        vertical = in_articles_form(monkeypatch, verb, "fresh", id="id", **asked)
        assert "Inputs" not in fast.sql
        assert by_id(fast) == alike(by_id(vertical))


def test_ties_go_by_name_and_the_users_own_values_come_back(engine, monkeypatch):
    names = ["b", "é", "Z", "a b", "reason_1"]
    rows = [(n, *[("x  " if n % 3 else "y")] * 5, "pq"[n % 3 == 0]) for n in range(12)]
    engine.table("t", {"id": "integer", **dict.fromkeys([*names, "k"], "text")}, rows)
    model = engine.connect().fit("t", target="k", id="id")
    vertical = in_articles_form(monkeypatch, model.predict, "t", reasons=5)
    for found in model.predict("t", reasons=5), vertical:
        row = by_id(found)[1]
        assert row[-15::3] == ["Z", "a b", "b", "reason_1", "é"]
        assert row[-14::3] == ["x  "] * 5
    assert "reason_1_input" in vertical.to_pandas().columns


def test_far_outliers_keep_their_order(embedded):
    draw = random.Random(0)
    rows = [(n, *(draw.gauss(0, 1 + n % 2) for _ in "ab"), "pq"[n % 2]) for n in range(40)]
    columns = {"id": "integer", "a": "number", "b": "number", "y": "text"}
    embedded.table("t", columns, rows)
    embedded.table("fresh", columns, [(1, 1e7, 1e8, None)])
    model = embedded.connect().fit("t", target="y", id="id", gaussian="a,b")

    def log_density(place, x, label):
        bell = NormalDist.from_samples(row[place] for row in rows if row[3] == label)
        return -(bell.zscore(x) ** 2) / 2 - math.log(bell.stdev)

    (row,) = model.predict("fresh", id="id", reasons=2)
    assert (row.predicted, row.reason_1, row.reason_2) == ("q", "b", "a")
    assert row.reason_1_weight == approx(log_density(2, 1e8, "q") - log_density(2, 1e8, "p"))


def test_a_column_that_rules_the_other_class_out_is_first_and_has_no_weight(embedded):
    rows = [(1, "p", "s", "x"), (2, "p", "s", "x"), (3, "q", "s", "y"), (4, "q", "t", "y")]
    embedded.table("t", COLUMNS, rows)
    embedded.table("fresh", COLUMNS, [(1, "p", "s", None), (2, "p", "t", None)])
    model = embedded.connect().fit("t", target="y", id="id", smoothing="none")
    assert by_id(model.predict("fresh", id="id", reasons=2)) == alike(
        [[1, "x", 1, "a", "p", None, "b", "s", math.log(2)], [2, None, None, *NONE, *NONE]]
    )


@only_on("duckdb", "sqlite", "postgresql")
@pytest.mark.parametrize("text_model", ["multinomial", "bernoulli"])
def test_words_add_up_under_their_column(engine, text_model):
    texts = ["Win cash, win now!", "cash now", "lunch now?", "Lunch at noon", None]
    rows = [(n, texts[n % 5], "uv"[n % 2], "xy"[n % 5 < 2]) for n in range(15)]
    engine.table("t", COLUMNS, rows)
    model = engine.connect().fit("t", target="y", id="id", text="a", text_model=text_model)
    weights = defaultdict(lambda: defaultdict(float))
    for line in model.explain("t", id="id"):
        if line.feature != "(prior)":
            weights[line.id][line.feature] += line.weight
    answers = [cells_of(weights[id], {"a": a, "b": b}, 2) for id, a, b, _ in rows]
    assert [row[3:] for row in by_id(model.predict("t", id="id", reasons=2))] == alike(answers)
    assert answers[0][:2] == ["a", texts[0]]


def test_vertical_rows_get_the_reasons_of_wide_ones(engine):
    rows = rows_of(CLASSES)
    cells = [(row[0], *cell) for row in rows for cell in zip("aby", row[1:], strict=True)]
    engine.table("wide", COLUMNS, rows)
    engine.table("tall", {"id": "integer", "k": "text", "v": "text"}, cells)
    db, long = engine.connect(), {"long": "id,k,v"}
    answers = alike(by_id(db.fit("wide", target="y", id="id").predict("wide", id="id", reasons=2)))
    model = db.fit("tall", target="y", **long)
    blind = {"dialect": engine.name, "model": "nb_tall", **long}
    assert by_id(model.predict("tall", reasons=2, **long)) == answers
    assert by_id(model.predict("wide", id="id", reasons=2)) == answers
    assert by_id(engine.select(nbsql.emit.predict("tall", reasons=2, **blind))) == answers
    explained = engine.select(nbsql.emit.explain("tall", **blind))
    assert {row[3] for row in explained} == {"(prior)", "a", "b"}


def test_tables_and_views_hold_the_same_reasons(engine):
    engine.table("t", MIXED_COLUMNS, mixed(60))
    model = engine.connect().fit("t", target="class", id="id")
    for verb, asked in (model.predict, {"reasons": 2}), (model.explain, {"top": 1}):
        live = alike(by_id(verb("t", id="id", **asked)))
        for place in {"into": f"{verb.__name__}_rows"}, {"view": f"{verb.__name__}_view"}:
            verb("t", id="id", **asked, **place)
            assert by_id(engine.sql(f"SELECT * FROM {next(iter(place.values()))}")) == live


@only_on("sqlite")
def test_a_table_too_wide_for_the_fast_form_has_reasons(engine):
    columns = {f"c{n}": "text" for n in range(451)} | {"y": "text"}
    engine.table("t", columns, [["p"] * 450 + [label, label] for label in "uv"])
    rows = engine.connect().fit("t", target="y", model="m.json").predict("t", reasons=1)
    assert [row[-3:-1] for row in map(tuple, rows)] == [("c450", "u"), ("c450", "v")]
    assert "Inputs" in rows.sql


def test_files_typed_rows_and_frames(cli, tmp_path):
    (tmp_path / "t.csv").write_text("price,kind,y\n" + "1.50,a,low\n9.00,b,high\n1.50,b,low\n" * 2)
    cli("fit", "t.csv", "--target", "y")
    first = cli("predict", "t.csv", "--reasons", 1).rows[0]
    assert (first["price"], first["reason_1"], first["reason_1_value"]) == ("1.50", "price", "1.50")

    row = "--row", "kind=b", "--positive", "high"
    (typed,) = cli("predict", "--model", "t.nbsql.json", *row, "--reasons", 2).rows
    assert (typed["reason_1"], typed["reason_1_value"], typed["reason_2"]) == ("kind", "b", "")
    assert float(typed["reason_1_weight"]) == approx(math.log(2))

    frame = pd.DataFrame({"price": [9, None, 1.5], "kind": ["b", "a", None]}, index=[7, 5, 6])
    scored = nbsql.load("t.nbsql.json").predict(frame, reasons=1).to_pandas()
    assert scored["reason_1"].to_dict() == {7: "price", 5: "kind", 6: "price"}


def vendor_scripts(dialect, tmp_path):
    known = {"dialect": dialect, "id": "id", "model": saved(people(), tmp_path / "m.json")}
    blind = {"dialect": dialect, "id": "id", "model": "m", "columns": PEOPLE}
    return [
        script
        for options in (known, blind)
        for script in (
            nbsql.emit.predict("t", reasons=2, cutoff=0.3, **options),
            nbsql.emit.predict("t", reasons=2, positive="no", **options),
            nbsql.emit.explain("t", top=2, cost="no:yes=3", **options),
        )
    ]


@pytest.mark.parametrize(("dialect", "reader"), [("mssql", "tsql"), ("oracle", "oracle")])
def test_vendor_scripts_parse_and_have_no_long_line(dialect, reader, tmp_path):
    for script in vendor_scripts(dialect, tmp_path):
        assert max(map(len, script.splitlines())) <= 160
        query = script[script.index("WITH\n") : script.rindex(";")]
        sqlglot.parse_one(re.sub(r"(?<=\d)d\b", "", query), read=reader)


@pytest.mark.server
@pytest.mark.skipif(not tsql_parser.available(), reason="make test-engines installs the parser")
def test_microsofts_parser_accepts_reasons(tmp_path):
    assert not any(map(tsql_parser.errors, vendor_scripts("mssql", tmp_path)))
