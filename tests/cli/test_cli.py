"""The command line, as a user types it."""

import math
import re
import shlex
import socket
from pathlib import Path

import click
import pytest
from conftest import ROOT
from pytest import approx
from samples import LENS_COLUMNS, LENSES, MIXED_COLUMNS, mixed

import nbsql
from nbsql.cli.commands import nbsql as commands

EMITTERS = commands.commands["emit"].commands
SUBJECT = (
    "--row age=presbyopic --row prescription=hypermetrope --row astigmatic=no --row tears=normal"
)


@pytest.fixture
def run(cli):
    return lambda line: cli(*shlex.split(line))


def test_the_life_of_a_model(engine, run, monkeypatch):
    engine.table("lenses", LENS_COLUMNS, LENSES)
    assert run(f"fit {engine.url} --table lenses --target lens --id id").status == 0
    monkeypatch.setenv("NBSQL_URL", engine.url)
    assert [row["model"] for row in run("models").rows] == ["nb_lenses"]
    rows = run("predict --table lenses --id id --probabilities --format json").json
    assert list(rows[0]) == ["id", "predicted", "probability", "p_hard", "p_none", "p_soft"]
    assert run("predict --table lenses --id id --into scores").status == 0
    assert len(engine.sql("SELECT * FROM scores")) == len(rows) == 24
    assert run("export lenses.json").status == run("drop --model nb_lenses").status == 0
    assert engine.tables() == ["lenses", "scores"]
    monkeypatch.delenv("NBSQL_URL")
    (row,) = run(f"predict --model lenses.json {SUBJECT} --scores").rows
    assert (row["predicted"], math.exp(float(row["score_soft"]))) == ("soft", approx(0.025))
    reasons = run(f"explain --model lenses.json {SUBJECT}").rows
    assert sum(float(row["weight"]) for row in reasons) == approx(
        math.log(0.025 / 0.0124444), abs=1e-5
    )


def test_a_typed_row_scores_as_the_same_row_of_a_table(embedded, run):
    embedded.table("t", MIXED_COLUMNS, mixed(80))
    run(f"fit {embedded.path} --table t --target class --model m.json")
    expected = run(f"predict {embedded.path} --table t --model m.json --where 'id < 9'").rows
    for defused in expected:
        row = {name: cell.removeprefix("'") for name, cell in defused.items()}
        cells = [
            f"--row {shlex.quote(f'{name}={row[name]}')}" for name in list(MIXED_COLUMNS)[2:-1]
        ]
        cells += [f"--row {shlex.quote('select=' + row['select'])}"]
        (typed,) = run(f"predict --model m.json {' '.join(cells)}").rows
        assert float(typed["probability"]) == approx(float(row["probability"]))
    assert "needs a number, not 'ten'" in run("predict --model m.json --row amount=ten").err
    assert "Did you mean 'amount'" in run("predict --model m.json --row amont=1").err


def test_a_data_file_keeps_its_values_and_its_model_beside_it(run):
    Path("shop.csv").write_text("code,price,ok\n007,1.50,yes\n012,2.00,no\n007,1.25,yes\n")
    Path("new.csv").write_text("price;code\n1,40;007\n")
    assert run("fit shop.csv --target ok").status == 0
    assert Path("shop.nbsql.json").exists()
    assert list(run("predict new.csv").rows[0].values())[:3] == ["1,40", "007", "yes"]
    assert run("evaluate shop.csv --target ok --test shop.csv --format json").json["accuracy"] == 1
    assert run("predict shop.csv --where 'price > 1.4' --output out.parquet").status == 0
    assert [row["price"] for row in run("predict shop.csv --query 'SELECT * FROM shop'").rows]
    assert "add --replace" in run("predict shop.csv --output out.parquet").err
    assert "cannot replace it" in run("predict shop.csv --output shop.csv --replace").err
    assert "--output" in run("predict shop.csv --into scores").err
    assert run("update shop.csv").status == 0
    assert nbsql.load("shop.nbsql.json").parameters.class_rows == {"no": 2, "yes": 4}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit {db}x --table lenses --target lens", "no file"),
        ("fit {url}x --table lenses --target lens", "no file"),
        ("fit {db} --table lense --target lens", "Did you mean 'lenses'"),
        ("fit {db} --table lenses --target lenz", "Did you mean 'lens'"),
        ("fit {db} --table lenses --target lens --exclude agee", "Did you mean 'age'"),
        ("fit {db} --table lenses --target lens --where 'id < 0'", "has no rows"),
        ("fit {db} --table lenses --target lens --where 'id = 1'", "only one class"),
        ("fit {db} --table lenses --target lens --where 'nope = 1'", "nope"),
        ("fit {db} --query 'SELECT age, id * 1.5 AS y FROM lenses' --target y", "continuous"),
        ("evaluate {db} --table lenses --target lens --test blank", "no labels"),
        ("evaluate {db} --table lenses --target lens --holdout 24", "needs more rows"),
        ("predict {db} --table lenses", "no model"),
        ("show --model missing.json", "missing.json"),
    ],
)
def test_a_failure_is_one_message_and_changes_nothing(embedded, run, line, message):
    embedded.table("lenses", LENS_COLUMNS, LENSES)
    embedded.table("blank", LENS_COLUMNS, [(*LENSES[0][:-1], None)])
    outcome = run(line.format(db=embedded.path, url=embedded.url))
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert message in outcome.err
    assert (embedded.tables(), list(Path().iterdir())) == (
        ["blank", "lenses"],
        [Path(embedded.path.name)],
    )


@pytest.mark.parametrize(
    "line",
    [
        "fit",
        "fit t.csv",
        "fit t.csv --target y --bins 1",
        "fit t.csv --target y --priors a=0.9,b=0.9",
        "evaluate t.csv --target y --folds 2 --holdout 1",
        "emit fit --dialect db9 --table t --target y --columns y:text",
        "emit fit --dialect sqlite --table t --target y --columns x:blob,y:text",
        "emit predict --dialect sqlite --table t --model m --columns x:text",
        "fit t.csv postgresql://me:hunter2@127.0.0.1/db",
    ],
)
def test_bad_usage_exits_2(run, line):
    Path("t.csv").write_text("x,y\nu,a\nv,b\n")
    outcome = run(line)
    assert (outcome.status, "hunter2" in outcome.err) == (2, False)


def test_a_refused_connection_shows_no_password(run):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        outcome = run(f"models postgresql://me:hunter2@127.0.0.1:{unused.getsockname()[1]}/db")
    assert (outcome.status, outcome.err.count("\n")) == (1, 1)
    assert re.search("refused|extra", outcome.err)
    assert "hunter2" not in outcome.err


def test_every_command_and_flag_is_documented():
    manual = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    for name in commands.commands:
        assert f"nbsql {name}" in manual
    for command in [*commands.commands.values(), *EMITTERS.values()]:
        flags = [each.opts[0] for each in command.params if isinstance(each, click.Option)]
        assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", manual)] == []


def test_emit_has_the_documented_commands_in_the_shell_and_in_python():
    page = (ROOT / "docs" / "dba.md").read_text()
    sentence = re.search(r"`nbsql emit` prints the SQL of (.*?)and changes nothing", page, re.S)
    documented = re.findall(r"`(\w+)`", sentence[1])
    assert len(documented) == 7
    assert sorted(EMITTERS) == sorted(documented) == sorted(nbsql.emit.__all__)


@pytest.mark.parametrize(
    ("name", "purpose"),
    [
        ("fit", "counts the rows"),
        ("predict", "Classifies rows"),
        ("explain", "each feature adds"),
        ("evaluate", "scores others"),
        ("update", "Adds rows"),
        ("forget", "Takes rows out"),
        ("export", "Prints a Naive Bayes model"),
    ],
)
def test_each_emit_command_prints_the_script_of_its_python_twin(run, name, purpose):
    options = {"dialect": "sqlite", "table": "t", "target": "y", "id": "id", "model": "m"}
    options["columns"] = "id:integer,x:text,y:text"
    if name == "evaluate":
        del options["model"]
    if name == "export":
        options = {"dialect": "sqlite", "model": "m"}
    flags = " ".join(f"--{option} {value}" for option, value in options.items())
    script = run(f"emit {name} {flags}").out
    assert script == getattr(nbsql.emit, name)(**options)
    assert purpose in script.splitlines()[0]


def help_sections(text):
    """The flags under each heading."""
    sections = re.findall(r"^(\w[\w ]*):\n((?:  .*\n)+)", text, re.M)
    return {
        heading: re.findall(r"^  (?:-h, )?(--[\w-]+)", lines, re.M) for heading, lines in sections
    }


def test_help_groups_its_options(run):
    sections = help_sections(run("predict --help").out)
    headings = ["Rows", "Model", "Decision", "Result", "Destination", "Data files", "General"]
    assert list(sections) == headings
    assert sections["Decision"] == ["--threshold", "--positive", "--cutoff", "--cost"]
    assert sections["Destination"] == ["--into", "--view", "--output", "--replace", "--append"]
    assert "--folds" in help_sections(run("evaluate --help").out)["Test rows"]
    scripted = help_sections(run("emit predict --help").out)
    assert scripted["Without a connection"] == ["--dialect", "--columns", "--classes"]
    assert scripted["Destination"] == ["--into", "--view", "--replace", "--append", "--dbt"]


def test_help_lists_every_flag_once(run):
    live = {name: each for name, each in commands.commands.items() if name != "emit"}
    scripted = {f"emit {name}": each for name, each in EMITTERS.items()}
    for name, command in (live | scripted).items():
        sections = help_sections(run(f"{name} --help").out)
        listed = [flag for flags in sections.values() for flag in flags]
        flags = [each.opts[0] for each in command.params if isinstance(each, click.Option)]
        assert listed == [*flags, "--help"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit absent.csv --target y --folds 3", "'folds' belongs to evaluate, not to fit"),
        ("fit absent.csv --target y --test-where x", "'test_where' belongs to evaluate"),
        ("fit absent.csv --target y --flods 3", "No such option"),
        ("explain absent.csv --reasons 2", "'reasons' belongs to predict, not to explain"),
        ("predict absent.csv --fail-over 0.2", "'fail_over' belongs to drift, not to predict"),
        ("predict absent.csv --replace", "--replace goes with --into, --view or --output"),
        ("predict --model absent.json --row x=1 --where x", "--where does not apply to --row"),
        ("predict --model absent.json --row x", "--row COL=VALUE"),
        ("predict --model absent.json --row x=1 --row x=2", "names a column twice"),
        ("show --model absent.json --delimiter ';'", "--delimiter only applies to a data file"),
        ("emit predict --dialect sqlite --output o.csv", "A script cannot write --output"),
        ("emit evaluate --dialect sqlite --report r.html", "A script cannot write --report"),
    ],
)
def test_a_flag_that_does_not_apply_is_refused_before_any_file_is_opened(run, line, message):
    outcome = run(line)
    assert outcome.status == 2
    assert message in outcome.err


def test_a_data_file_has_no_schemas(run):
    Path("t.csv").write_text("x,y\nu,a\nv,b\n")
    assert "--schema does not apply to a data file" in run("models t.csv --schema s").err


def test_the_public_tables_need_no_options(public_data, run):
    paths = [
        p
        for p in sorted((public_data / "clean").glob("*.csv"))
        if not re.match("sms|banking77|trec|adult-test", p.stem)
    ]
    outcomes = {
        path.stem: run(f"evaluate {path} --target class --folds 5 --format json") for path in paths
    }
    assert len(outcomes) == 27
    assert sum(each.json["accuracy"] for each in outcomes.values()) / 27 == approx(0.84, abs=0.01)
    assert re.findall(
        "Left out '(.*?)'", outcomes["titanic"].err + outcomes["telco-churn"].err
    ) == ["PassengerId", "Name", "customerID"]


@pytest.mark.parametrize("name", ["titanic", "telco-churn"])
def test_a_public_table_predicts_alike_from_a_file_and_a_database(public_data, engine, name):
    with nbsql.connect(public_data / "clean" / f"{name}.csv") as file:
        model = file.fit(target="class")
        expected = list(model.predict())
    kinds = {column: model.kinds.get(column, "text") for column in expected[0].keys()[:-2]}
    kinds |= {"PassengerId": "integer"} if name == "titanic" else {}
    convert = {"text": str, "integer": int, "number": float}
    rows = [
        [None if row[c] in (None, "") else convert[k](row[c]) for c, k in kinds.items()]
        for row in expected
    ]
    engine.table("t", kinds, rows)
    key = next(iter(kinds))
    ours = sorted(engine.connect().fit("t", target="class").predict("t", id=key))
    assert [row.probability for row in ours] == approx(
        [row.probability for row in sorted(expected)], abs=1e-9
    )


def test_the_public_texts(public_data, run):
    clean, options = public_data / "clean", "--target class --text text --format json"
    assert run(f"evaluate {clean}/sms-spam.csv --folds 5 {options}").json["accuracy"] >= 0.985
    assert (
        run(f"evaluate {clean}/banking77.csv --test {clean}/banking77-test.csv {options}").json[
            "accuracy"
        ]
        >= 0.86
    )
