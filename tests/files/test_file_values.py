"""Missing marks, truth values, times and names reach the model as the file meant them."""

from pathlib import Path

import duckdb
import pandas as pd
import pytest
from saved_files import load

import nbsql
from nbsql.files.data_file import DataFile
from nbsql.files.data_path import DataPath
from nbsql.files.options import FileOptions

FORMATS = ["csv", "jsonl", "xlsx", "parquet"]


def save(columns, format="csv"):
    frame, path = pd.DataFrame(columns), Path(f"t.{format}")
    if format == "csv":
        frame.to_csv(path, index=False)
    elif format == "jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif format == "xlsx":
        frame.to_excel(path, index=False)
    else:
        frame.to_parquet(path)
    return path


def write(text):
    Path("t.csv").write_text(text)
    return Path("t.csv")


@pytest.mark.parametrize("format", FORMATS)
def test_null_names_cells_in_every_column(cli, format):
    columns = {"c": ["p", "?", "q", "?"], "n": [1.5, 2, -999, -999], "y": ["a", "b", "a", "gone"]}
    path = save(columns, format)
    rows = [("p", 1.5, "a"), (None, 2, "b"), ("q", None, "a"), (None, None, None)]
    assert load(path, null=["?", -999, "gone"])[1] == rows
    assert cli("fit", path, "--target", "y", "--null", "?,-999,gone").status == 0
    assert nbsql.load("t.nbsql.json").classes == ["a", "b"]
    scored = cli("predict", path, "--null", "?,-999,gone").rows
    assert [row["c"] for row in scored] == (
        columns["c"] if format != "parquet" else ["p", "", "q", ""]
    )


def test_null_leaves_a_column_its_kind(cli):
    path = write("x,y\n" + "unknown,a\n" * 2000 + "1,b\n2,b\n")
    assert load(path, null="unknown")[0]["x"] == "integer"


@pytest.mark.parametrize("mark", ["NA", "?", "nan", "None"])
@pytest.mark.parametrize(
    "classes", [[0, 1], ["0.0", "1.0"], ["False", "True"], ["no", "yes"], ["N", "Y"], ["1.5", "2"]]
)
def test_a_mark_among_numbers_or_truth_values_is_no_class(cli, classes, mark):
    path = save({"x": ["p", "q", "p"] * 3, "y": [*classes, mark] * 3})
    outcome = cli("fit", path, "--target", "y")
    assert nbsql.load("t.nbsql.json").classes == classes
    assert "3 rows" in outcome.err
    assert [row["y"] for row in cli("predict", path).rows][2] == mark


def test_the_labels_of_a_fitted_model_lose_their_marks_too(cli):
    path = save({"x": [1, 2, 3], "y": ["yes", "no", "NA"]})
    assert load(path, {"y": "text"}, "y")[1] == [(1, "yes"), (2, "no"), (3, None)]


def test_none_among_words_is_a_class(cli):
    path = save({"x": ["p", "none", "-"] * 3, "y": ["hard", "soft", "none"] * 3})
    assert "--null" not in cli("fit", path, "--target", "y").err
    assert nbsql.load("t.nbsql.json").classes == ["hard", "none", "soft"]


@pytest.mark.parametrize("title", ["", "Survey\n\n"])
@pytest.mark.parametrize("delimiter", [",", "\t", " "])
def test_a_bare_na_among_quoted_text_is_missing(cli, title, delimiter):
    text = '"land","y"\n"DE","a"\nNA,"b"\n"NA","b"\n"DE",NA\n"FR","a"\n'
    path = write(title + text.replace(",", delimiter))
    rows = [("DE", "a"), (None, "b"), ("NA", "b"), ("DE", None), ("FR", "a")]
    assert load(path)[1] == rows
    assert "--null" not in cli("fit", path, "--target", "y").err
    assert [row["land"] for row in cli("predict", path).rows] == ["DE", "NA", "NA", "DE", "FR"]


@pytest.mark.parametrize("mark", ["NA", "?"])
def test_a_mark_in_unquoted_text_is_a_category_with_a_notice(cli, mark):
    path = write("land,y\n" + '"Korea, South",a\nDE,b\n' * 2000 + f"{mark},a\n")
    assert load(path)[1][-1] == (mark, "a")
    said = cli("fit", path, "--target", "y").err
    assert "'land'" in said and repr(mark) in said and "--null" in said
    assert "--null" not in cli("fit", path, "--target", "y", "--null", mark).err


TABLE = (
    {"city": "text", "size": "number", "y": "text"},
    [("Bonn", 1.5, "a"), ("Rome", 22, "b"), ("Oslo", 3, "a")],
)
SPACED = {
    "single": "city size y\nBonn 1.5 a\nRome 22 b\nOslo 3 a\n",
    "left": "city   size  y  \nBonn   1.5   a  \nRome   22    b  \nOslo   3     a  \n",
    "right": "  city size   y\r\n  Bonn  1.5   a\r\n  Rome   22   b\r\n  Oslo    3   a\r\n",
    "uneven": "city size y\nBonn   1.5 a\n Rome 22    b \nOslo 3 a\n",
    "title": "Towns of Europe\n\ncity  size  y\nBonn   1.5  a\nRome    22  b\nOslo     3  a\n",
    "decimal comma": "city  size  y\nBonn   1,5  a\nRome  22,0  b\nOslo   3,0  a\n",
}


@pytest.mark.parametrize("how", SPACED)
def test_columns_aligned_with_spaces(cli, how):
    assert load(write(SPACED[how])) == TABLE


def test_an_aligned_cell_may_be_empty_or_hold_a_space(cli):
    path = write("home town  size  y\nNew York    1.5  a\nRome             b\n")
    assert load(path)[1] == [("New York", 1.5, "a"), ("Rome", None, "b")]


@pytest.mark.parametrize("header", ["name", "full name"])
def test_a_column_of_names_stays_one_column(cli, header):
    assert load(write(f"{header}\nAnn Lee\nBo Li\nCy Day\n"))[0] == {header: "text"}


@pytest.mark.parametrize("delimiter", [" ", "\t", ","])
@pytest.mark.parametrize("quote", ['"', ""])
@pytest.mark.parametrize("width", [2, 3])
def test_a_header_without_a_name_for_the_row_labels(cli, delimiter, quote, width):
    names = list(TABLE[0])[-width:]
    rows = [(number, *row[-width:]) for number, row in enumerate(TABLE[1], 1)]
    lines = [delimiter.join(f"{quote}{cell}{quote}" for cell in row) for row in [names, *rows]]
    kinds, found = load(write("\n".join(lines)))
    assert (list(kinds), found) == (["column1", *names], rows)


@pytest.mark.parametrize("cell", ["2024-01-31 10:30", "3 Jan 2024", "2 days"])
def test_a_column_of_dates_stays_one_column(cli, cell):
    assert list(load(write(f"signed up\n{cell}\n{cell}\n"))[0]) == ["signed up"]


def test_a_title_above_bare_rows_is_no_header(cli):
    kinds, rows = load(write("Sales, 2024\n1,2,a\n2,3,b\n3,3,b\n"))
    assert (list(kinds), len(rows)) == (["column1", "column2", "column3"], 3)


def test_a_header_that_is_just_short_is_refused(cli):
    outcome = cli("fit", write("x,z,y\np,1,2,a\np,3,4,b\nq,5,6,a\n"), "--target", "y")
    assert outcome.status == 1 and "one name fewer" in outcome.err


@pytest.mark.parametrize("format", FORMATS)
def test_names_that_differ_by_case(cli, format):
    path = save({"t": ["p", "p", "q", "q"], "T": ["u", "v"] * 2, "y": ["a", "b"] * 2}, format)
    with nbsql.connect(path) as db:
        model = db.fit(target="y", features="T")
    assert model.features == ["T"]
    assert [model.predict_one({"T": value}).predicted for value in "uv"] == ["a", "b"]


def test_a_model_may_know_a_column_by_its_name_in_sql(cli):
    path = write("t,T,y\np,u,a\np,v,b\n")
    assert cli("fit", path, "--query", "select T_2, y from t", "--target", "y").status == 0
    assert [row["predicted"] for row in cli("predict", path).rows] == ["a", "b"]


@pytest.mark.parametrize("cells", [["True", "False"], ["TRUE", "false"], ["true", "false"]])
def test_true_and_false_are_boolean(cli, cells):
    path = save({"flag": [*cells, "NA"], "word": ["yes", "no", "no"], "y": [*cells, cells[0]]})
    model = nbsql.connect(path).fit(target="y")
    assert model.kinds == {"flag": "boolean", "word": "text"}
    assert model.predict_one({"flag": False}).predicted == cells[1]
    assert [row["flag"] for row in cli("predict", path).rows] == [*cells, "NA"]
    assert [
        row["flag"] for row in cli("predict", save({"flag": cells, "word": "no"})).rows
    ] == cells


def test_a_boolean_feature_is_read_however_it_is_spelled(cli):
    cli("fit", write("flag,y\nTrue,a\nFalse,b\n"), "--target", "y")
    words = [*nbsql.data.columns.TRUE_WORDS, *nbsql.data.columns.FALSE_WORDS]
    rows = cli("predict", save({"flag": [word.upper() for word in words]})).rows
    assert "".join(row["predicted"] for row in rows) == "aaaaaaabbbbbbb"
    assert "not true or false" in cli("predict", write("flag\nyes\nmaybe\n")).err


def test_a_text_feature_goes_on_reading_text(cli):
    cli("fit", write("flag,y\nTrue,a\nFalse,b\nperhaps,b\n"), "--target", "y")
    assert cli("predict", write("flag\nTrue\n")).rows[0]["predicted"] == "a"


SECONDS = {
    "10:30": 37800,
    "9:05:01": 32701,
    "10:30:00.5": 37800.5,
    "36:00:00": 129600,
    "-0:30": -1800,
    "12:15 AM": 900,
    "1:00:30 pm": 46830,
    "1 days 02:00:00": 93600,
    "-1 days +23:00:00": -3600,
    "2 days, 0:00:01": 172801,
    "3 days": 259200,
    "NA": None,
}


def test_times_and_durations_are_seconds(cli):
    path = save({"x": list(SECONDS), "y": ["a", "b"] * 6})
    assert [row[0] for row in load(path)[1]] == list(SECONDS.values())
    assert nbsql.connect(path).fit(target="y").kinds == {"x": "number"}
    assert [row["x"] for row in cli("predict", path, "--format", "json").json] == list(SECONDS)
    assert nbsql.connect(path).fit(target="y", categorical="x").kinds == {"x": "text"}


def test_times_in_a_workbook(cli):
    with pytest.importorskip("xlsxwriter").Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["clock", "wait"])
        sheet.write(1, 0, 0.4375, book.add_format({"num_format": "hh:mm"}))
        sheet.write(1, 1, 1.5, book.add_format({"num_format": "[h]:mm:ss"}))
    assert load("t.xlsx")[1] == [(37800, 129600)]


def vertical(attributes, kinds=None, label=None, **reading):
    """The values of each attribute, as the view of a --long file has them."""
    lines = [f"{n};{name};{v}\n" for name, cells in attributes.items() for n, v in enumerate(cells)]
    path, connection = write("id;attribute;value\n" + "".join(lines)), duckdb.connect()
    file = DataFile(connection, DataPath.of(path), "t", FileOptions())
    file.columns(kinds or {}, label, long=["attribute", "value"], **reading)
    values = {}
    for name, value in connection.execute("SELECT attribute, value FROM t").fetchall():
        values.setdefault(name, []).append(value)
    return values


DAYS = range(10, 22)
ATTRIBUTES = {
    "income": [*(f"1.2{day},5" for day in DAYS), "NA"],
    "visits": [*map(str, DAYS), "?"],
    "joined": [f"{day}/01/2024" for day in DAYS],
    "seen": [f"2024-01-{day}T10:00+02:00" for day in DAYS],
    "few": ["1,5", "2,5", "NA"],
    "code": [f"0{day}" for day in DAYS],
    "y": ["1,0", "2,0", "NA"],
}
PLAIN = {
    "income": [*(f"12{day}.5" for day in DAYS), None],
    "visits": [*map(str, DAYS), None],
    "joined": [f"2024-01-{day}" for day in DAYS],
    "seen": [f"2024-01-{day} 08:00:00" for day in DAYS],
    "y": ["1,0", "2,0", None],
}


def test_vertical_numbers_and_dates_are_respelled_to_learn(cli):
    assert vertical(ATTRIBUTES, label="y") == ATTRIBUTES | PLAIN
    assert vertical(ATTRIBUTES, label="y", lenient=["income"])["income"] == ATTRIBUTES["income"]


def test_vertical_rows_to_score_follow_the_model(cli):
    changed = {"few": ["1.5", "2.5", None], "joined": PLAIN["joined"]}
    assert vertical(ATTRIBUTES, {"few": "number", "joined": "date"}) == ATTRIBUTES | changed


@pytest.mark.parametrize(
    ("cells", "mend"),
    [
        ([f"1.2{day}" for day in DAYS], "--decimal"),
        ([f"{month}/01/2024" for month in range(1, 13)], "--date-order"),
        ([*map(str, DAYS), "many"], "--categorical 'x'"),
    ],
)
def test_a_doubtful_attribute_is_refused_as_a_column_is(cli, cells, mend):
    with pytest.raises(nbsql.Error, match=f"attribute 'x'.*{mend}"):
        vertical({"x": cells}, label="y")
    assert vertical({"x": cells}, label="y", strict=False) == {"x": cells}


def test_many_attributes(cli):
    values = vertical({f"a{n}": [f"{day},5" for day in DAYS] for n in range(5000)}, label="y")
    assert values == {f"a{n}": [f"{day}.5" for day in DAYS] for n in range(5000)}
