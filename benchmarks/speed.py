"""Times nbsql beside the other ways to do the same job, and prints Markdown tables.

usage: speed.py [PART ...]
A part is a row's name, an engine, extras, tuned, reasons, drift or devices.
The servers come from NBSQL_TEST_URLS: see `make bench`.
"""

import importlib
import json
import logging
import os
import sys
import tempfile
import time
from pathlib import Path

import duckdb
import rivals
import tables

import nbsql

URLS = json.loads(os.environ.get("NBSQL_TEST_URLS", "{}"))
MILLION = 1_000_000
CASES = {
    "duckdb 10M": {"rows": 10 * MILLION, "part": 1},
    "duckdb 1M": {"rows": MILLION, "usual": True, "part": 1},
    "postgresql 1M": {"rows": MILLION, "usual": True, "part": 1},
    "sqlite 1M": {"rows": MILLION, "usual": True},
    "mariadb 300k": {"rows": 300_000},
    "clickhouse 5M": {"rows": 5 * MILLION, "part": 100},
    "clickhouse 5M, LowCardinality": {"rows": 5 * MILLION, "through": "dictionary", "part": 100},
    "duckdb 10M, 5 numeric": {"rows": 10 * MILLION, "numeric": 5},
    "postgresql 1M, 5 numeric": {"rows": MILLION, "numeric": 5},
    "sqlite 1M, 5 numeric": {"rows": MILLION, "numeric": 5},
    "clickhouse 5M, 5 numeric": {"rows": 5 * MILLION, "numeric": 5, "part": 100},
    "duckdb 10M, 100,000 values": {"rows": 10 * MILLION, "largest": 100_000},
    "duckdb 1M, 100 classes": {"rows": MILLION, "classes": 100, "part": 50},
    "duckdb 10M, 100 classes": {"rows": 10 * MILLION, "classes": 100, "part": 500, "fast": False},
    "duckdb 100k, 1,000 columns": {"rows": 100_000, "columns": 1000},
    "duckdb 1M, 1,000 columns": {"rows": MILLION, "columns": 1000, "part": 100, "fast": False},
    "duckdb 10M, view": {"rows": 10 * MILLION, "through": "view"},
    "duckdb 10M, Parquet": {"rows": 10 * MILLION, "through": "parquet"},
}


def seconds(job):
    """The best of up to three runs. A slow job gets fewer."""
    times = []
    while len(times) < 3 and sum(times) < 6:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def load(engine, folder, query, through=None):
    if engine == "clickhouse":
        db = rivals.ClickHouse(folder, by_dictionary=through == "dictionary")
        db.write("t", duckdb.sql(query).to_arrow_table())
        db.sql("OPTIMIZE TABLE t FINAL")  # or parts would be merged while the clock runs
        return db
    db = rivals.Database(engine, URLS.get(engine) or f"{engine}:///{folder}/bench.{engine}")
    if engine != "duckdb":
        db.write("t", duckdb.sql(query).to_arrow_table())
        db.sql(
            {"postgresql": "VACUUM ANALYZE t", "mariadb": "ANALYZE TABLE t"}.get(engine, "SELECT 1")
        )
    elif through == "parquet":
        db.sql(
            f"COPY ({query}) TO '{folder}/t.parquet'", f"CREATE VIEW t AS FROM '{folder}/t.parquet'"
        )
    elif through == "view":
        db.sql(
            f"CREATE TABLE base AS {query}",
            "CREATE VIEW t AS FROM base WHERE id >= 0",
            "CHECKPOINT",
        )
    else:
        db.sql(f"CREATE TABLE t AS {query}", "CHECKPOINT")
    return db


def check_agreement(db, least):
    """Rivals smooth and bin a little differently, so a few close calls may differ."""
    same = "AVG(CASE WHEN o.predicted = r.predicted THEN 1e0 ELSE 0 END)"
    ours, theirs = (f"(SELECT * FROM {t} WHERE id < 20000 LIMIT 20000)" for t in ("ours", "theirs"))
    [(share,)] = db.sql(f"SELECT {same} FROM {ours} o JOIN {theirs} r ON r.id = o.id")
    if share < least:
        sys.exit(f"The predictions agree on only {share:.2%} of the rows.")


def compare(engine, folder, rows, fast=True, usual=False, through=None, part=10, **shape):
    """Seconds to fit and to score, by way. The article scores one `part` of the rows."""
    query, categories, numbers = tables.wide(rows, **shape)
    db = load(engine, folder, query, through)
    options = {"target": "y", "id": "id", "replace": True}

    def fit():
        with nbsql.connect(db.url) as ours:
            return ours.fit("t", **options)

    def score():
        with nbsql.connect(db.url) as ours:
            ours.predict("t", id="id", into="ours", replace=True)

    times = {"nbsql": (seconds(fit), seconds(score))}
    least = 0.9 if shape else 0.999
    for name, way in {
        "fast pull": fast and rivals.FastPull,
        "usual pull": usual and rivals.UsualPull,
    }.items():
        if way:
            rival = way(db, "t", categories, numbers)
            times[name] = seconds(rival.fit), seconds(rival.score)
            check_agreement(db, least)
    article = rivals.Article(db, "t", categories, fit().parameters.edges)
    article.prepare(rows // part)
    times["article"] = seconds(article.fit), seconds(article.score) * part
    check_agreement(db, 0.7 if "largest" in shape else 0.999)  # its floor has no cap
    scan = ", ".join(
        f"COUNT(NULLIF({name}, {other}))"
        for names, other in ((categories, "''"), (numbers, 0))
        for name in names
    )
    times["scan"] = (seconds(lambda: db.sql(f"SELECT {scan} FROM t")),) * 2
    db.connection.close()
    return times


def main(parts):
    logging.disable()
    results = {}
    for name, case in CASES.items():
        engine = name.split()[0]
        available = engine in ("duckdb", "sqlite", "clickhouse", *URLS)
        if available and (not parts or name in parts or engine in parts):
            with tempfile.TemporaryDirectory() as folder:
                results[name] = compare(engine, folder, **case)
            print(name, results[name], file=sys.stderr)
    ways = ["fast pull", "usual pull", "article"]
    for side, title in enumerate(["Fit", "Score into a table"] if results else []):
        print(f"\n| {title} | nbsql | {' | '.join(ways)} | one scan |\n|---|{'--:|' * 5}")
        for name, times in results.items():
            ours = times["nbsql"][side]
            cells = [
                f"{times[w][side]:.3g} s, **{times[w][side] / ours:.1f}×**" if w in times else ""
                for w in ways
            ]
            print(f"| {name} | {ours:.2f} s | {' | '.join(cells)} | {times['scan'][side]:.2f} s |")
    for name in "extras", "tuned", "reasons", "drift":
        if not parts or name in parts:
            print_jobs(importlib.import_module(name).MEASURES)
    if not parts or "devices" in parts:
        import devices

        print("\n| Device | Job | With | Without | Times faster |\n|---|---|--:|--:|--:|")
        for device, job, ours, theirs in measured(devices.MEASURES):
            print(
                f"| {device} | {job} | {ours:.2f} s | {theirs:.2f} s | **{theirs / ours:.1f}×** |"
            )


def print_jobs(measures):
    print("\n| Job | nbsql | Beside | | Times better |\n|---|--:|---|--:|--:|")
    for job, ours, other, theirs in measured(measures):
        print(
            f"| {job} | {ours:.3g} | {other} | {theirs:.3g} | **{theirs / ours:.3g}×** |",
            flush=True,
        )


def measured(measures):
    for measure in measures:
        with tempfile.TemporaryDirectory() as folder:
            yield from measure(Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
