"""The measurements that are not a plain fit and score. Each yields (job, ours, other, theirs)."""

import os
import subprocess
import sys
import time
import timeit
from importlib import resources

import duckdb
import pyarrow.csv
import rivals
import tables
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import CategoricalNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder
from speed import MILLION, load, seconds

import nbsql

OPTIONS = {"target": "y", "id": "id", "replace": True}
# Runs a command, and reports on stderr the peak of Python's own memory.
MEMORY = """
import sys, tracemalloc
from nbsql.cli import main
tracemalloc.start()
main(sys.argv[1:])
print(tracemalloc.get_traced_memory()[1] / 1e6, file=sys.stderr)
"""


def command(folder, *arguments):
    line = [sys.executable, "-m", "nbsql", *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return seconds(lambda: subprocess.run(line, cwd=folder, check=True, **quiet))


def small(folder):
    lenses = [resources.files("nbsql") / "lenses.csv", "--target", "lens", "--id", "id"]
    holdouts = command(folder, "evaluate", *lenses, "--holdout", 6, "--repeats", 100)
    yield (
        "Lenses: 100 holdouts, command (s)",
        holdouts,
        "`nbsql fit`",
        command(folder, "fit", *lenses),
    )

    query, names, _ = tables.wide(10_000)
    frame = duckdb.sql(query).df()
    model = nbsql.connect(frame).fit(**OPTIONS)
    pipeline = make_pipeline(OrdinalEncoder(), CategoricalNB()).fit(
        frame[names].to_numpy(), frame.y
    )
    row = frame[names].iloc[0].to_dict()
    cells = [list(row.values())]
    assert model.predict_one(row).predicted == pipeline.predict(cells)[0]
    ours = timeit.timeit(lambda: model.predict_one(row), number=1000) * 1000
    theirs = timeit.timeit(lambda: pipeline.predict_proba(cells), number=1000) * 1000
    yield "`predict_one` (µs)", ours, "scikit-learn's pipeline", theirs


def large(folder):
    query, names, _ = tables.wide(10 * MILLION)
    plain = load("duckdb", folder, query)
    db = nbsql.connect(plain.url)
    fit = seconds(lambda: db.fit("t", **OPTIONS))
    score = seconds(lambda: db.predict("t", model="nb_t", id="id", into="ours", replace=True))
    folds = seconds(lambda: db.evaluate("t", target="y", id="id", folds=10))
    yield "10M: 10-fold cross-validation (s)", folds, "one fit and one scoring", fit + score
    report = seconds(lambda: db.evaluate("t", target="y", id="id", report=folder / "page.html"))
    plain_run = seconds(lambda: db.evaluate("t", target="y", id="id"))
    yield "10M: evaluate with `--report` (s)", report, "without", plain_run
    plain.sql("CREATE TABLE more AS FROM t LIMIT 10000")
    yield (
        "10M: update with 10,000 rows (s)",
        seconds(lambda: db.update("more", model="nb_t")),
        "a refit",
        fit,
    )

    script = nbsql.emit.fit("t", source=db, **OPTIONS)
    yield "10M: emitted fit script (s)", seconds(lambda: plain.sql(script)), "Python API", fit
    for inline in False, True:
        script = nbsql.emit.predict(
            "t", source=db, id="id", into="ours", replace=True, inline=inline
        )
        job = f"10M: emitted predict script{', `--inline`' * inline} (s)"
        yield job, seconds(lambda script=script: plain.sql(script)), "Python API", score

    pull = rivals.FastPull(plain, "t", names, [])
    pull.fit()
    as_csv = seconds(lambda: pyarrow.csv.write_csv(pull.predictions(), os.devnull))

    db.close()
    plain.connection.close()

    rows = [plain.path, "--table", "t", "--id", "id", "--model", "nb_t"]
    yield (
        "10M: `nbsql fit`, command (s)",
        command(folder, "fit", *rows, "--target", "y"),
        "Python API",
        fit,
    )
    into = command(folder, "predict", *rows, "--into", "ours", "--replace")
    yield "10M: `nbsql predict --into`, command (s)", into, "Python API", score
    piped = command(folder, "predict", *rows)
    yield "10M: `nbsql predict` as CSV, command (s)", piped, "fast pull, Arrow's CSV writer", as_csv

    def peak(*where):
        line = [sys.executable, "-c", MEMORY, "predict", *rows, *where]
        return float(
            subprocess.run(
                line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True
            ).stderr
        )

    yield "10M to a pipe: Python's peak memory (MB)", peak(), "1M rows", peak("--where", "id < 1e6")

    with duckdb.connect(plain.path, config={"memory_limit": "150MB"}) as connection:
        start = time.perf_counter()
        nbsql.connect(connection).fit("t", **OPTIONS).predict(
            "t", id="id", into="ours", replace=True
        )
        limited = time.perf_counter() - start
    yield "10M: fit and score within 150 MB (s)", limited, "with no limit", fit + score


def text(folder):
    plain = load("duckdb", folder, tables.texts(MILLION))
    db, words = nbsql.connect(plain.url), CountVectorizer(token_pattern=r"[^\W_]+")

    def pull():
        rows = plain.arrow("SELECT body, y FROM t")
        MultinomialNB().fit(words.fit_transform(rows["body"].to_pylist()), rows["y"].to_numpy())

    ours = seconds(lambda: db.fit("t", text="body", **OPTIONS))
    yield "1M texts: fit (s)", ours, "pull, CountVectorizer, MultinomialNB", seconds(pull)
    assert {word for word, _ in db.model().parameters.counts.of("body")} == set(words.vocabulary_)


def vertical(folder):
    db = nbsql.connect(load("duckdb", folder, tables.vertical(5 * MILLION)).url)
    rows = {"long": "id,attribute,val", "replace": True}
    fits, scores = [], []
    for where in None, "id < 50000":
        fits.append(seconds(lambda where=where: db.fit("t", target="y", where=where, **rows)))
        scores.append(
            seconds(lambda where=where: db.predict("t", into="ours", where=where, **rows))
        )
    yield "5M vertical rows, 100,000 attributes: fit (s)", fits[0], "500,000 rows", fits[1]
    yield "The same: score (s)", scores[0], "500,000 rows", scores[1]


MEASURES = [small, large, text, vertical]
