"""Data files as people save them are read to the right values, or refused with the mend."""

from datetime import date, datetime

import duckdb
import pytest
from saved_files import KINDS, ROWS, SAVED, load

from nbsql.errors import Error, UsageError
from nbsql.files.data_file import DataFile
from nbsql.files.data_path import DataPath
from nbsql.files.options import FileOptions


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(tmp_path / name, *arguments, **options)

    return read


@pytest.fixture
def column(read):
    def column(cells, kind=None, **options):
        text = "x,y\n" + "".join(f'"{cell}",a\n' for cell in cells)
        kinds, rows = read(text, {"X": kind, "absent": "date"} if kind else {}, **options)
        return kinds["x"], [row[0] for row in rows]

    return column


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(read, how):
    assert read(SAVED[how]) == (KINDS, ROWS)


@pytest.mark.parametrize("how", ["title", "empty rows", "repeated header", "sections", "totals"])
def test_skipped_rows_get_a_notice(read, how, caplog):
    read(SAVED[how])
    assert "Skipped" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_the_file(read, encoding):
    _, rows = read(("a,b\n" + "x,1\n" * 80_000 + "£5 café,2\n").encode(encoding))
    assert (len(rows), rows[-1]) == (80_001, ("£5 café", 2))


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["1", "NA", " ", "?", "-20"], "integer", [1, None, None, None, -20]),
        (["1", "-", "null", "#N/A"], "integer", [1, None, None, None]),
        (["1.5", "-", "None"], "number", [1.5, None, None]),
        (["1.50", "nan", "1e3", ".5"], "number", [1.5, None, 1000, 0.5]),
        (["EU", "NA", "None", ""], "text", ["EU", "NA", "None", None]),
        (["true", "FALSE"], "boolean", [True, False]),
        (["2", "4", "more"] * 20, "text", ["2", "4", "more"] * 20),
        (["12345678901234567890", "1"], "text", ["12345678901234567890", "1"]),
        (["2024-01-31", "n/a"], "date", [date(2024, 1, 31), None]),
        (["31/01/2024", "1/2/24"], "date", [date(2024, 1, 31), date(2024, 2, 1)]),
        (["1/31/2024", "1/2/2024"], "date", [date(2024, 1, 31), date(2024, 1, 2)]),
        (["01.02.2024", "3 Jan 2024"], "date", [date(2024, 2, 1), date(2024, 1, 3)]),
        (["2024-01-31T10:00:00+02:00"], "timestamp", [datetime(2024, 1, 31, 8)]),
        (["2024-01-31 10:30", "?"], "timestamp", [datetime(2024, 1, 31, 10, 30), None]),
    ],
)
def test_kinds_and_values(column, cells, kind, values):
    assert column(cells) == (kind, values)


@pytest.mark.parametrize("cells", [["1.50", "2", "NA"], ["1", "?"], ["31/01/2024"]])
def test_cells_come_back_as_typed(column, cells):
    assert column(cells, typed=True)[1] == cells


def test_forced_kinds(column):
    assert column(["1", "2"], "text") == ("text", ["1", "2"])
    assert column(["1", "2.5"], "integer") == ("number", [1, 2.5])
    assert column(["007", "12"], "number") == ("number", [7, 12])
    assert column(["TRUE", "0", "NA"], "boolean") == ("boolean", [True, False, None])
    assert column(["", ""], "date") == ("date", [None, None])
    with pytest.raises(Error, match=r"'x'.*row 2 holds 'many'"):
        column(["1", "many"], "integer")


def test_labels_stay_as_typed_unless_plain_integers(column):
    assert column(["0", "1", ""], label="x") == ("integer", [0, 1, None])
    assert column(["1.0", "2.0"], label="x") == ("text", ["1.0", "2.0"])
    assert column(["1", "NA"], label="x") == ("integer", [1, None])


def test_a_stray_cell_is_named_however_far_down(column):
    cells = [*range(12_000), "14.6 9"]
    with pytest.raises(Error, match=r"row 12001 holds '14.6 9'.*--categorical"):
        column(cells)
    assert column(cells, strict=False)[0] == "text"


@pytest.mark.parametrize(
    ("text", "message", "options", "first"),
    [
        ("a;b\n1.234;x\n2.500;y\n", "--decimal", {"decimal": ","}, (1234, "x")),
        ('a,b\n"1,234",x\n5,y\n', "--decimal", {"decimal": "."}, (1234, "x")),
        ("a,b\n01/02/2024,x\n", "--date-order", {"date_order": "mdy"}, (date(2024, 1, 2), "x")),
        ('a,b\n1,"x\n2,y\n', "Row 2.*--quote none", {"quote": "none"}, (1, '"x')),
    ],
)
def test_an_ambiguous_file_names_the_option(read, text, message, options, first):
    with pytest.raises(Error, match=message):
        read(text)
    assert read(text, **options)[1][0] == first


@pytest.mark.parametrize("row", ["3,z,extra", "3"])
def test_a_ragged_row_is_refused(read, row):
    with pytest.raises(Error, match=r"Row 4 of data\.csv"):
        read(f"a,b\n1,x\n2,y\n{row}\n4,z\n")


def test_headers(read, caplog):
    text = "'1','a'\n'2','b'\n'3','a'\n"
    assert read(text) == ({"column1": "integer", "column2": "text"}, [(1, "a"), (2, "b"), (3, "a")])
    assert "--header" in caplog.text
    assert list(read(text, header=True)[0]) == ["1", "a"]
    assert list(read("0,1,2\n5,6,7\n8,9,1\n")[0]) == ["0", "1", "2"]
    assert list(read(',a,A,"it\'s ""b"""\n0,x,y,z\n')[0]) == ["column1", "a", "A", 'it\'s "b"']
    assert read("a,b\n") == ({"a": "text", "b": "text"}, [])
    assert read("note\nhello, you\nbye\n", delimiter="tab")[1] == [("hello, you",), ("bye",)]
    assert read("x,y\nq,r\na,b\n1,2\n", skip=2)[1] == [(1, 2)]


def test_quotes_in_a_tsv_need_not_pair_up(read):
    _, rows = read('y\ttext\nham\t"Hi\nspam\tsay "yes" now\n', name="sms.tsv")
    assert rows == [("ham", '"Hi'), ("spam", 'say "yes" now')]


def test_the_file_is_read_once(tmp_path):
    path = tmp_path / "a[1]*.csv"
    path.write_text("x,y\n1,a\n")
    connection = duckdb.connect()
    file = DataFile(connection, DataPath.of(path), "t", FileOptions())
    path.unlink()
    for kinds, value in (({}, 1), ({"x": "text"}, "1")):
        file.columns(kinds)
        assert connection.execute("FROM t").fetchall() == [(value, "a")]


def test_json_lines(read):
    text = '{"id": "007", "n": 1, "ok": true, "tags": [1]}\n{"n": "NA", "id": "8", "new": 1.5}\n'
    kinds, rows = read(text, name="rows.jsonl")
    assert list(kinds.values()) == ["text", "integer", "boolean", "other", "number"]
    assert rows == [("007", 1, True, "[1]", None), ("8", None, None, None, 1.5)]


def test_parquet_keeps_its_types_and_its_name_is_no_pattern(tmp_path):
    duckdb.sql("SELECT '1' AS a, 2 AS b").write_parquet(str(tmp_path / "x[1].parquet"))
    duckdb.sql("SELECT 'wrong' AS a").write_parquet(str(tmp_path / "x1.parquet"))
    assert load(tmp_path / "x[1].parquet") == ({"a": "text", "b": "integer"}, [("1", 2)])


def test_workbook(tmp_path):
    path = tmp_path / "book.xlsx"
    with pytest.importorskip("xlsxwriter").Workbook(path) as book:
        book.add_worksheet("Notes").write_row(0, 0, ["two\nlines", "b"])
        sheet = book.add_worksheet("Data")
        for at, row in enumerate([["Sales"], [], list(KINDS), *ROWS]):
            sheet.write_row(at, 1, row)
    with pytest.raises(Error, match="--sheet"):
        load(path)
    assert load(path, sheet="Notes", header=False)[1] == [("two\nlines", "b")]
    assert load(path, sheet="Data") == (KINDS, ROWS)


@pytest.mark.parametrize("name", ["x.csv", "x.parquet", "x.jsonl", "x.xlsx"])
@pytest.mark.parametrize("content", [b"", b"PK\x03\x04\x81\x00\x8d\xff" * 9])
def test_a_damaged_file_is_one_message(read, name, content):
    with pytest.raises(Error, match=name):
        read(content, name=name)


@pytest.mark.parametrize("option", ["delimiter", "quote", "decimal", "date_order", "encoding"])
def test_bad_options(option):
    with pytest.raises(UsageError, match=option.replace("_", "-")):
        FileOptions(**{option: "nonsense"})


@pytest.mark.parametrize(
    ("name", "rows", "columns"),
    [
        ("adult.test", 16281, 15),
        ("breast-cancer.csv", 286, 10),
        ("horse-colic.csv", 300, 28),
        ("sms.tsv", 5574, 2),
        ("spam.csv", 5572, 5),
    ],
)
def test_published_files(public_data, name, rows, columns):
    kinds, found = load(public_data / "as-published" / name)
    assert (len(found), len(kinds)) == (rows, columns)
