"""Times `drift` beside a naive fit of the same rows. Each yields (job, ours, other, theirs)."""

from functools import partial

import tables
from speed import MILLION, URLS, load, seconds

import nbsql

OPTIONS = {"target": "y", "id": "id", "replace": True}
ROWS = {"duckdb": 10 * MILLION, "postgresql": MILLION, "sqlite": MILLION}
NEW_IDS = "SELECT * REPLACE ('new_' || id AS c0) FROM t"


def on_engine(engine, folder):
    query, _, _ = tables.wide(ROWS[engine], numeric=5)
    plain = load(engine, folder, query)
    table = f"{engine} {ROWS[engine] // MILLION}M"
    with nbsql.connect(plain.url) as db:
        fit = seconds(lambda: db.fit("t", model="naive", **OPTIONS))
        drift = seconds(lambda: db.drift("t", model="naive"))
        yield f"{table}: drift (s)", drift, "naive fit", fit
    plain.connection.close()


def harder_cases(folder):
    query, _, _ = tables.wide(MILLION, numeric=5)
    plain = load("duckdb", folder, query)
    with nbsql.connect(plain.url) as db:
        model = db.fit("t", **OPTIONS)
        usual = seconds(lambda: model.drift("t"))
        flooded = seconds(lambda: model.drift(query=NEW_IDS))
        yield "duckdb 1M: drift with a million new ids (s)", flooded, "without them", usual

        tuned = db.fit("t", model="tuned", method="tuned", **OPTIONS)
        fine = seconds(lambda: tuned.drift("t"))
        yield "duckdb 1M: drift of a tuned model (s)", fine, "of a naive one", usual
    plain.connection.close()


MEASURES = [partial(on_engine, name) for name in ROWS if name != "postgresql" or name in URLS]
MEASURES.append(harder_cases)
