"""Output files keep their values, run no formulas, and are written whole or not at all."""

import csv
import errno
import io
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import UUID

import duckdb
import pytest

import nbsql
from nbsql.errors import Error
from nbsql.files.csv_writer import write_csv
from nbsql.files.output import check_writable, write_file

SUFFIXES = [".csv", ".tsv", ".parquet", ".xlsx"]


def csv_cells(cells):
    stream = io.StringIO(newline="")
    assert write_csv(stream, ["x", "y"], [[], [(cell, 1) for cell in cells]]) == len(cells)
    stream.seek(0)
    return [row[0] for row in csv.reader(stream)][1:]


def test_csv_spells_each_type():
    cells = [True, None, Decimal("-1E+3"), b"\x01", {"é": [1]}, date(2024, 1, 2), -0.5]
    assert csv_cells(cells) == ["true", "", "-1000", "01", '{"é": [1]}', "2024-01-02", "-0.5"]


def test_csv_defuses_formulas_and_nothing_else():
    formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1"]
    assert csv_cells(formulas) == ["'" + formula for formula in formulas]
    plain = ["-5", "+1.5e3", "-", "+", "<=50K", "007", 'a,"b"\n=c', "a\rb"]
    assert csv_cells(plain) == plain


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
@pytest.mark.parametrize(
    "cell",
    [
        *("'plain é'", "''", "NULL::TEXT", "'a,b'", "'a' || chr(9)", "'\"'", "chr(10)", "chr(0)"),
        *("'=1+1'", "'-5'", "'-' || chr(0) || 'A1'", "'-a'::ENUM('-a')", "'a' COLLATE nocase"),
        *("-7", "-1e-7", "1e22", "'-inf'::DOUBLE", "-1.50", "false", "DATE '2024-01-02'"),
        *("TIMESTAMP '2024-01-02 03:04:05'", "'ab'::BLOB", "['a', 'b']"),
    ],
)
def test_rows_that_duckdb_joins_are_spelled_like_any_others(tmp_path, cell, suffix):
    connection = duckdb.connect()
    connection.sql(f"CREATE TABLE t AS SELECT i % 2 AS x, x AS y, {cell} AS c FROM range(4) r(i)")
    model = nbsql.connect(connection).fit("t", target="y", features="x")
    joined, apart = tmp_path / f"joined{suffix}", tmp_path / f"apart{suffix}"
    model.predict("t", output=joined, scores=True)
    rows = model.predict("t", scores=True)
    write_file(apart, rows.columns, rows.batches())
    assert joined.read_bytes() == apart.read_bytes()


def test_joined_rows_keep_their_order(tmp_path):
    connection = duckdb.connect()
    columns = "i AS id, i % 3 AS a, i % 7 AS b, (i % 2 + a) // 2 AS y"
    connection.sql(f"CREATE TABLE t AS SELECT {columns} FROM range(3000) r(i)")
    model = nbsql.connect(connection).fit("t", target="y", id="id")
    model.explain("t", id="id", output=tmp_path / "why.csv")
    with (tmp_path / "why.csv").open() as file:
        written = [(int(row["id"]), row["feature"]) for row in csv.DictReader(file)]
    assert written == [(row.id, row.feature) for row in model.explain("t", id="id")]


def test_parquet_keeps_types_that_show_late(tmp_path):
    row = ("007", "", 'a\r\n"b"', "=1", 2**62, 2**70, 0.1, Decimal("1.50"), True, b"\x00\xff")
    row += (date(2024, 1, 2), datetime(2024, 1, 2, 3), UUID(int=5), None)
    path, blank = tmp_path / "it's [1].parquet", (None,) * len(row)
    assert write_file(path, [f"c {at}" for at in range(len(row))], [[blank], [row]]) == 2
    found = duckdb.read_parquet(str(tmp_path / "*.parquet")).fetchall()
    assert found == [blank, row]
    assert list(tmp_path.iterdir()) == [path]


def test_parquet_widens_mixed_columns(tmp_path):
    path = tmp_path / "out.parquet"
    first, second = (1, 1, Decimal("1.5"), [1]), (2.5, "x", Decimal("0.125"), {"a": 1})
    write_file(path, list("abcd"), [[first], [second]])
    assert duckdb.read_parquet(str(path)).fetchall() == [
        (1.0, "1", Decimal("1.5"), "[1]"),
        (2.5, "x", Decimal("0.125"), '{"a": 1}'),
    ]


@pytest.mark.parametrize(
    ("cells", "type_name", "texts"),
    [
        (
            [date(2024, 1, 2), datetime(2024, 1, 2, 3)],
            "TIMESTAMP",
            ["2024-01-02 00:00:00", "2024-01-02 03:00:00"],
        ),
        (
            [datetime.fromisoformat("2024-01-02T03:00+02:00")],
            "TIMESTAMP WITH TIME ZONE",
            ["2024-01-02 01:00:00+00"],
        ),
        ([time(1, 2, 3)], "TIME", ["01:02:03"]),
        ([2**63, Decimal("0.5")], "DECIMAL(38,1)", [f"{2**63}.0", "0.5"]),
        (
            [Decimal("1E+3"), Decimal("1." + "1" * 30)],
            "DECIMAL(38,30)",
            ["1000." + "0" * 30, "1." + "1" * 30],
        ),
        ([10**40, 1], "VARCHAR", [str(10**40), "1"]),
        ([Decimal("NaN"), Decimal("1.5"), 2**60 + 1], "DOUBLE", ["nan", "1.5", str(float(2**60))]),
        ([True, 1], "VARCHAR", ["true", "1"]),
        ([{"a": [1]}], "JSON", ['{"a": [1]}']),
        ([memoryview(b"ab"), bytearray(b"c")], "BLOB", ["ab", "c"]),
        ([timedelta(hours=1)], "VARCHAR", ["1:00:00"]),
        ([None], "VARCHAR", [None]),
    ],
)
def test_the_type_of_a_parquet_column(tmp_path, cells, type_name, texts):
    path = tmp_path / "out.parquet"
    write_file(path, ["x"], [[(cell,)] for cell in cells])
    connection = duckdb.connect()
    connection.execute("SET TimeZone = 'UTC'")
    table = connection.read_parquet(str(path))
    assert str(table.types[0]) == type_name
    assert [text for (text,) in table.select("CAST(x AS VARCHAR)").fetchall()] == texts


def test_a_parquet_column_may_widen_in_a_later_row_group(tmp_path, monkeypatch):
    monkeypatch.setattr("nbsql.files.parquet_writer.ROW_GROUP_CELLS", 2)
    path = tmp_path / "out.parquet"
    write_file(path, ["a", "b"], [[(None, 1)], [(1, 2)], [(2.5, "x")]])
    assert lines_of(path) == [["a", "b"], [None, "1"], [1.0, "2"], [2.5, "x"]]


def test_xlsx_keeps_values_and_runs_nothing(tmp_path):
    calamine = pytest.importorskip("python_calamine")
    path = tmp_path / "out.xlsx"
    kept = ["=1+1", "{=A1}", "007", -5, 0.1, True, date(2024, 1, 2), datetime(2024, 1, 2, 3)]
    spelled = [2**62, float("inf"), datetime(2024, 1, 2, tzinfo=UTC), Decimal("NaN")]
    write_file(path, ["=x"], [[(cell,) for cell in kept + spelled]])
    rows = calamine.load_workbook(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0] for row in rows] == ["=x", *kept, *map(str, spelled)]


def test_xlsx_refuses_too_many_rows(tmp_path):
    with pytest.raises(Error, match="1,048,575 rows"):
        write_file(tmp_path / "out.xlsx", ["x"], [[(1,)] * 2**16] * 17)
    assert not list(tmp_path.iterdir())


def lines_of(path):
    """The header and the rows of an output file, read without nbsql."""
    if path.suffix == ".parquet":
        table = duckdb.read_parquet(str(path))
        return [table.columns, *map(list, table.fetchall())]
    if path.suffix == ".xlsx":
        book = pytest.importorskip("python_calamine").load_workbook(path)
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    with path.open(newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("batches", [[], [[]]])
def test_no_rows(tmp_path, suffix, batches):
    path = tmp_path / f"out{suffix}"
    assert write_file(path, ["x", "y, z"], batches) == 0
    assert lines_of(path) == [["x", "y, z"]]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, suffix, failure):
    def batches():
        yield [(1,)]
        raise failure

    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    with pytest.raises((KeyboardInterrupt, Error)):
        write_file(path, ["x"], batches())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_check_writable(tmp_path):
    with pytest.raises(Error, match=r"\.parquet"):
        check_writable(tmp_path / "out.doc")
    with pytest.raises(Error, match="no folder"):
        check_writable(tmp_path / "absent" / "out.csv")
