"""Times each speed device with and without it. Each measure yields (device, job, with, without)."""

from dataclasses import replace
from unittest.mock import patch

import tables
from speed import MILLION, load, seconds

import nbsql
from nbsql.engines.duckdb import DuckDB
from nbsql.files.output import write_file

OPTIONS = {"target": "y", "id": "id", "replace": True}


def sqlite_helpers(folder):
    db = nbsql.connect(load("sqlite", folder, tables.wide(MILLION)[0]).url)
    jobs = {
        "Fit 1M rows": lambda: db.fit("t", **OPTIONS),
        "Score 1M rows": lambda: db.predict("t", id="id", into="ours", replace=True),
    }
    for name, job in jobs.items():
        with_helpers = seconds(job)
        with patch.object(db.session, "cores", 1):
            yield "SQLite's helper connections", name, with_helpers, seconds(job)


def staged_counts(folder):
    db = nbsql.connect(load("duckdb", folder, tables.wide(10 * MILLION, largest=100_000)[0]).url)

    def fit():
        db.fit("t", **OPTIONS)

    job = "Fit 10M rows, 100,000 values"
    with_both = seconds(fit)
    with patch.object(DuckDB, "tuning", replace(DuckDB.tuning, stages_counts=False)):
        yield "Counts staged in DuckDB", job, with_both, seconds(fit)
    with patch("nbsql.train.staged_counts.MOST_UNPACKED", float("inf")):
        yield "Their copy packed in Arrow", job, with_both, seconds(fit)


def output_files(folder):
    db = nbsql.connect(load("duckdb", folder, tables.wide(2 * MILLION)[0]).url)
    model = db.fit("t", **OPTIONS)
    for device, name in ("CSV lines joined by DuckDB", "a.csv"), ("DuckDB's COPY", "a.parquet"):
        path = folder / name

        def by_duckdb(path=path):
            path.unlink(missing_ok=True)
            model.predict("t", id="id", output=path)

        def cell_by_cell(path=path):
            rows = model.predict("t", id="id")
            write_file(path, rows.columns, rows.batches())

        yield device, f"Write 2M rows as `{path.suffix}`", seconds(by_duckdb), seconds(cell_by_cell)


MEASURES = [sqlite_helpers, staged_counts, output_files]
