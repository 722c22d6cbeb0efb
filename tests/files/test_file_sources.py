"""Rows may be compressed, piped, or spread over Parquet files."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import tarfile
import threading
import zipfile
from datetime import time, timedelta
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from saved_files import KINDS, ROWS, SAVED, load

import nbsql
from nbsql.files.data_path import DataPath

FRAME = pd.DataFrame({"color": ["red", "red", "blue", "blue"], "y": ["a", "a", "b", "b"]})
COMPRESS = {
    ".gz": gzip.compress,
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
    ".zst": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def saved_as(format):
    if format == "csv":
        return FRAME.to_csv(index=False).encode()
    if format == "jsonl":
        return FRAME.to_json(orient="records", lines=True).encode()
    if format == "parquet":
        return FRAME.to_parquet()
    book = io.BytesIO()
    FRAME.to_excel(book, index=False, engine="xlsxwriter")
    return book.getvalue()


@pytest.fixture(autouse=True)
def nothing_is_left_behind(tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    yield
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("suffix", COMPRESS)
@pytest.mark.parametrize("how", ["clean", "title", "utf-16", "cp1252", "sections"])
def test_a_compressed_file_reads_as_the_plain_one(tmp_path, suffix, how):
    plain = SAVED[how] if isinstance(SAVED[how], bytes) else SAVED[how].encode()
    (tmp_path / f"t.csv{suffix}").write_bytes(COMPRESS[suffix](plain))
    assert load(tmp_path / f"t.csv{suffix}") == (KINDS, ROWS)


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize("compress", [gzip.compress, bytes])
def test_the_model_of_a_compressed_file_has_its_stem(cli, format, compress):
    Path(f"t.{format}.gz").write_bytes(compress(saved_as(format)))
    assert cli("fit", f"t.{format}.gz", "--target", "y").status == 0
    rows = cli("predict", f"t.{format}.gz", "--model", "t.nbsql.json").rows
    assert [row["predicted"] for row in rows] == list(FRAME.y)


def test_bad_compressed_files_are_refused_with_the_cause(cli):
    Path("ragged.csv.gz").write_bytes(gzip.compress(b"a,y\n1,x\n2,z\n3,x,x\n"))
    Path("cut.csv.gz").write_bytes(gzip.compress(saved_as("csv"))[:-9])
    Path("empty.csv.gz").write_bytes(gzip.compress(b""))
    with zipfile.ZipFile("t.csv.zip", "w") as archive:
        archive.writestr("t.csv", saved_as("csv"))
    with tarfile.open("t.tar.gz", "w:gz") as archive:
        archive.add("cut.csv.gz")
    causes = {
        "ragged.csv.gz": "Row 4 of ragged.csv.gz",
        "cut.csv.gz": "Cannot decompress",
        "empty.csv.gz": "is empty",
        "t.csv.zip": "Unpack",
        "t.tar.gz": "Unpack",
    }
    for name, cause in causes.items():
        outcome = cli("fit", name, "--target", "y")
        assert outcome.status == 1 and cause in outcome.err


def run(folder, *arguments, **streams):
    command = [sys.executable, "-m", "nbsql", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, **streams)


@pytest.mark.parametrize("source", ["-", "/dev/stdin"])
def test_stdin(tmp_path, source):
    fitted = run(tmp_path, "fit", source, "--target", "y", input=gzip.compress(saved_as("csv")))
    assert fitted.returncode == 0, fitted.stderr
    assert nbsql.load(tmp_path / "stdin.nbsql.json").predict_one({"color": "red"}).predicted == "a"


def test_output_cannot_replace_the_file_behind_stdin(cli, tmp_path):
    Path("t.csv").write_bytes(saved_as("csv"))
    cli("fit", "t.csv", "--target", "y")
    with open("t.csv") as file:
        outcome = run(tmp_path, "predict", "-", "--output", "t.csv", "--replace", stdin=file)
    assert (outcome.returncode, Path("t.csv").read_bytes()) == (1, saved_as("csv"))


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet", "xlsx"])
@pytest.mark.parametrize("compress", [bytes, COMPRESS[".zst"]])
def test_a_pipe_of_any_format(cli, format, compress):
    reading, writing = os.pipe()
    os.write(writing, compress(saved_as(format)))
    os.close(writing)
    with nbsql.connect(f"/dev/fd/{reading}") as db:
        rows = db.fit(target="y").predict().to_pandas()
    os.close(reading)
    assert list(rows.predicted) == list(FRAME.y)
    assert Path("stdin.nbsql.json").exists()


def test_a_named_pipe(cli):
    os.mkfifo("t.csv")
    threading.Thread(target=Path("t.csv").write_bytes, args=[saved_as("csv")], daemon=True).start()
    assert cli("fit", "t.csv", "--target", "y").status == 0
    assert nbsql.load("t.nbsql.json").classes == ["a", "b"]


@pytest.fixture
def sales(cli):
    FRAME.assign(year=[2023, 2023, 2024, 2024]).to_parquet("sales.parquet", partition_cols=["year"])
    Path("sales.parquet/_temporary").mkdir()
    for name in ("_SUCCESS", "year=2023/.part.parquet.crc", "_temporary/part.parquet"):
        Path("sales.parquet", name).write_text("not rows")


@pytest.mark.parametrize("ending", ["", "/", "/*", "/*/*.parquet", "/**/*.parquet", "/year=202?"])
def test_parquet_folders_and_patterns(cli, sales, ending):
    source = "sales.parquet" + ending
    assert cli("fit", source, "--target", "y").status == 0
    assert nbsql.load("sales.nbsql.json").kinds == {"color": "text", "year": "integer"}
    assert [row["predicted"] for row in cli("predict", source).rows] == list(FRAME.y)

    member = next(Path("sales.parquet/year=2023").glob("*.parquet"))
    for output in (member, member.with_name("new.parquet")):
        outcome = cli("predict", source, "--output", output, "--replace")
        assert outcome.status == 1 and "cannot replace" in outcome.err
    for output in ("scores.parquet", member.with_name("scores.csv")):
        assert cli("predict", source, "--output", output).status == 0


def test_which_new_files_would_join_the_rows(sales):
    beside = Path("sales.parquet/new.parquet")
    assert DataPath.of("sales.parquet").holds(beside)
    assert DataPath.of("sales.parquet").holds(Path("sales.parquet/year=2025/new.parquet"))
    assert DataPath.of("sales.parquet/**/*.parquet").holds(beside)
    assert not DataPath.of("sales.parquet/*/*.parquet").holds(beside)


def test_parquet_columns_are_matched_by_name(cli):
    Path("a[1]").mkdir()
    pq.write_table(pa.table({"x": [1], "y": ["a"]}), "a[1]/0.parquet")
    pq.write_table(pa.table({"y": ["b"], "z": [True], "x": [2.5]}), "a[1]/000001_0")
    for source in ("a[1]", "a[1]/0*"):
        assert load(source)[1] == [(1, "a", None), (2.5, "b", True)]

    pq.write_table(pa.table({"X": [1], "x": [2], "y": ["a"]}), "a[1]/2.parquet")
    assert "differ only by case" in cli("fit", "a[1]", "--target", "y").err


def test_folders_and_patterns_that_cannot_be_read(cli):
    for folder in ("empty", "texts", "delta/_delta_log"):
        Path(folder).mkdir(parents=True)
    Path("texts/a.csv").write_bytes(saved_as("csv"))
    causes = {
        "empty": "no file in empty",
        "none/*.parquet": "No file matches",
        "texts": "Only Parquet",
        "texts/*.csv": "Only Parquet",
        "delta": "Delta table",
    }
    for source, cause in causes.items():
        outcome = cli("fit", source, "--target", "y")
        assert outcome.status == 1 and cause in outcome.err
    FRAME.to_parquet("texts/b.parquet")
    assert "Skipped 'a.csv'" in cli("fit", "texts", "--target", "y").err


def test_parquet_columns_keep_their_forms(cli):
    columns = {
        "small": pa.array([0.1], pa.float32()),
        "clock": [time(10, 30)],
        "wait": pa.array([timedelta(hours=36)], pa.duration("ns")),
        "code": pa.array([7]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns), "t.parquet")
    with nbsql.connect("t.parquet") as db:
        found = db.reader.source(
            nbsql.options.RowOptions(), nbsql.sources.reading.Reading()
        ).columns
    assert [column.form for column in found] == ["float32", "time", "duration", None]
    assert [column.categorical for column in found] == [False, False, False, True]
    assert load("t.parquet")[1][0][2] == timedelta(hours=36)
    assert load("t.parquet", {"wait": "integer"})[1][0][2] == 36 * 3600 * 10**9
