"""nbsql drift as a nightly job runs it, and its result in Python."""

import pytest
from drift_samples import loans, spoilt

import nbsql

COLUMNS = ["feature", "psi", "missing", "missing_when_fitted", "unseen"]


@pytest.fixture
def files(cli):
    loans(1000).to_csv("loans.csv", index=False)
    loans(500, seed=1).to_csv("usual.csv", index=False)
    spoilt(loans(500, seed=1)).drop(columns="y").to_csv("odd.csv", index=False)
    assert cli("fit", "loans.csv", "--target", "y", "--id", "id").status == 0


def test_an_alarm_comes_after_the_figures_and_names_the_columns(cli, files):
    calm = cli("drift", "usual.csv", "--fail-over", "0.25")
    assert (calm.status, calm.err, list(calm.rows[0])) == (0, "", COLUMNS)
    assert cli("drift", "odd.csv").status == 0

    alarm = cli(
        "drift", "odd.csv", "--fail-over", "0.25", "--exclude", "Opened", "--format", "json"
    )
    assert alarm.status == 3
    assert [row["feature"] for row in alarm.json][:2] == ["plan", "amount"]
    assert "units" in alarm.err
    last = alarm.err.splitlines()[-1]
    assert "'plan'" in last and "'amount'" in last and "opened" not in alarm.out + alarm.err


def test_the_table_says_it_in_words(cli, files):
    shown = " ".join(cli("drift", "odd.csv", "--format", "table").out.split())
    assert shown.startswith("In 500 rows, 3 of 5 columns have shifted from training: 3 by a lot.")
    assert "'plan' is missing in every row" in shown


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--fail-over", "-1"], 2, "0 or more"),
        (["--fail-over", "nan"], 2, "0 or more"),
        (["--id", "id"], 2, "--id does not apply"),
        (["--bins", "5"], 2, "not to drift"),
        (["--exclude", "amont"], 1, "Did you mean 'amount'?"),
        (["--where", "id < 0"], 1, "has no rows"),
        (["--query", "SELECT amount FROM usual"], 1, "no column 'gain'"),
    ],
)
def test_mistakes_are_named(cli, files, arguments, status, message):
    outcome = cli("drift", "usual.csv", *arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_in_python(cli, files):
    model = nbsql.load("loans.nbsql.json")
    drift = model.drift("odd.csv")
    assert list(drift.to_pandas().columns) == drift.to_polars().columns == COLUMNS
    assert drift.to_polars().rows() == list(drift)
    assert drift[0] == drift["plan"]
    assert "plan" in str(drift) and "<table" in drift._repr_html_()
    with pytest.raises(nbsql.Error, match="'plan'") as alarm:
        model.drift("odd.csv", fail_over=0.25)
    assert list(alarm.value.drift) == list(drift)


def test_texts_that_are_all_empty_have_gone_missing(cli, tmp_path):
    (tmp_path / "notes.csv").write_text("note,y\n" + "too slow,left\nall is well,stayed\n" * 50)
    cli("fit", "notes.csv", "--target", "y", "--text", "note")
    outcome = cli("drift", "notes.csv", "--query", "SELECT '' AS note FROM notes", "--fail-over", 1)
    assert outcome.status == 3
    assert "'note' is missing in every row" in outcome.err


@pytest.mark.parametrize("verb", ["drift", "predict", "evaluate"])
def test_vertical_rows_without_long_get_that_mend(cli, tmp_path, verb):
    (tmp_path / "rows.csv").write_text("id,name,value\n1,x,a\n1,y,p\n2,x,b\n2,y,q\n")
    cli("fit", "rows.csv", "--target", "y", "--long", "id,name,value")
    assert "add --long" in cli(verb, "rows.csv", "--model", "rows.nbsql.json").err
