"""Times `--reasons` and `explain` beside plain scoring. Each yields (job, ours, other, theirs)."""

from functools import partial

import tables
from speed import MILLION, URLS, load, seconds

import nbsql

ROWS = {"duckdb": 2 * MILLION, "postgresql": MILLION}
MODELS = {"categories": ("naive", 0), "5 numeric": ("naive", 5), "tan, 5 numeric": ("tan", 5)}


def on_engine(engine, name, folder):
    method, numeric = MODELS[name]
    query, _, _ = tables.wide(ROWS[engine], numeric=numeric, classes=2)
    plain = load(engine, folder, query)
    table = f"{engine} {ROWS[engine] // MILLION}M, {name}"
    with nbsql.connect(plain.url) as db:
        model = db.fit("t", target="y", id="id", method=method, replace=True)

        def written(verb, **options):
            def job():
                plain.sql("DROP TABLE IF EXISTS ours")
                verb("t", id="id", into="ours", **options)

            return seconds(job)

        scoring = written(model.predict)
        reasons = written(model.predict, reasons=3)
        yield f"{table}: --reasons 3 (s)", reasons, "scoring", scoring
        copy = "DROP TABLE IF EXISTS copied", "CREATE TABLE copied AS SELECT * FROM ours"
        copying = seconds(lambda: plain.sql(*copy))
        yield f"{table}: the same (s)", reasons, "copying its result", copying
        yield f"{table}: explain --top 3 (s)", written(model.explain, top=3), "scoring", scoring
    plain.sql("DROP TABLE ours", "DROP TABLE copied")  # a server is shared with the other parts
    plain.connection.close()


MEASURES = [
    partial(on_engine, engine, name)
    for engine in ROWS
    for name in MODELS
    if engine != "postgresql" or engine in URLS
]
