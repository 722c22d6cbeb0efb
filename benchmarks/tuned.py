"""Times `--method tuned` beside boosting and naive. Each yields (job, ours, other, theirs)."""

from functools import partial

import numpy as np
import tables
from sklearn.ensemble import HistGradientBoostingClassifier
from speed import MILLION, URLS, load, seconds

import nbsql

OPTIONS = {"target": "y", "id": "id", "replace": True}
ROWS = {"duckdb": 10 * MILLION, "postgresql": MILLION, "sqlite": MILLION}


def pull_into_boosting(plain, categories, numbers):
    """With scikit-learn's defaults, which stop early on a table of this size."""
    rows = plain.arrow(f"SELECT id, {', '.join(categories + numbers)}, y FROM t")

    def codes(name):
        return rows[name].combine_chunks().dictionary_encode().indices.to_numpy()

    columns = [codes(name) for name in categories] + [rows[name].to_numpy() for name in numbers]
    trees = HistGradientBoostingClassifier(categorical_features=list(range(len(categories))))
    trees.fit(np.column_stack(columns), codes("y"))


def on_engine(engine, folder):
    query, categories, numbers = tables.wide(ROWS[engine], numeric=5)
    plain = load(engine, folder, query)
    table = f"{engine} {ROWS[engine] // MILLION}M"
    with nbsql.connect(plain.url) as db:
        fit = seconds(lambda: db.fit("t", model="tuned", method="tuned", **OPTIONS))
        boosting = seconds(lambda: pull_into_boosting(plain, categories, numbers))
        yield f"{table}: fit (s)", fit, "fast pull and boosting", boosting

        file = str(folder / "tuned.json")
        unstaged = seconds(lambda: db.fit("t", model=file, method="tuned", **OPTIONS))
        yield f"{table}: fit with SELECTs only (s)", unstaged, "with temporary tables", fit

        db.fit("t", model="naive", **OPTIONS)
        score = partial(db.predict, "t", id="id", into="ours", replace=True)
        tuned, naive = (seconds(partial(score, model=name)) for name in ("tuned", "naive"))
        yield f"{table}: score (s)", tuned, "naive", naive
    plain.connection.close()


MEASURES = [partial(on_engine, name) for name in ROWS if name != "postgresql" or name in URLS]
