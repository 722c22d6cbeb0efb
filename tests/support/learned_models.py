"""Models with learned weights that are written by hand, so that no learner decides a test."""

from pathlib import Path

from nbsql.model.parameters import Counts, Learned, Parameters
from nbsql.model.spec import MISSING, NOTHING, PARENT_SEPARATOR, PRIOR, Feature, Spec, Term
from nbsql.storage.in_file import FileStorage


def learned_model(features, rows, weights, edges=None, classes=("no", "yes"), **settings):
    """`rows` has each feature's rows in one class, by key. `weights` has each term's, by its keys.

    A weight is a list with an entry for each class, or else just the last class's.
    """

    def by_class(weight):
        return weight if isinstance(weight, list) else [0.0] * (len(classes) - 1) + [weight]

    def cell(keys):
        value, *given = keys if isinstance(keys, tuple) else [keys]
        return value, PARENT_SEPARATOR.join(given) or NOTHING

    freq = {(PRIOR, NOTHING, NOTHING, label): 100.0 for label in classes}
    for name, by_key in rows.items():
        for key, count in by_key.items():
            freq |= {(name, key, NOTHING, label): float(count) for label in classes}
    cells = {PRIOR: {(NOTHING, NOTHING): by_class(-0.5)}}
    for term, by_keys in weights.items():
        name = term.name if isinstance(term, Term) else term
        cells[name] = {cell(keys): by_class(weight) for keys, weight in by_keys.items()}
    pairs = tuple(term for term in weights if isinstance(term, Term))
    settings |= {"method": "tuned", "missing": "category", "pairs": pairs}
    spec = Spec("t", "y", "text", tuple(features), **settings)
    return Parameters(spec, edges or {}, Counts(freq), Learned(cells))


def people():
    """Three binnings of age, of which two have weights, and one pair in both orders."""
    features = [
        Feature("age", "age", "integer", "bins"),
        Feature("age (coarse)", "age", "integer", "bins"),
        Feature("age (coarser)", "age", "integer", "bins"),
        Feature("sex", "sex", "text", "category"),
        Feature("town", "town", "text", "category"),
    ]
    edges = {"age": (29.5, 39.5, 49.5), "age (coarse)": (39.5,), "age (coarser)": (49.5,)}
    rows = {
        "age": {"1": 20, "2": 20, "3": 20, "4": 20, MISSING: 20},
        "age (coarse)": {"1": 40, "2": 40, MISSING: 20},
        "age (coarser)": {"1": 60, "2": 20, MISSING: 20},
        "sex": {"Female": 50, "Male": 50},
        "town": {"Ayr": 98, "Bath": 1, "Cork": 1},
    }
    weights = {
        "age": {"1": -2.0, "2": -1.0, "3": 1.0, "4": 2.0, MISSING: 0.25},
        "age (coarse)": {"1": -0.5, "2": 0.5},
        "sex": {"Female": [1.5, 0.5], "Male": [1.0, 2.0]},
        "town": {"Bath": 5.0},
        Term("age (coarse)", ("sex",)): {("1", "Male"): 1.5, (MISSING, "Male"): -0.75},
        Term("sex", ("age (coarser)",)): {("Male", "1"): 0.25},
        Term("town", ("sex", "age (coarser)")): {("Ayr", "Male", "1"): 0.125},
    }
    return learned_model(features, rows, weights, edges, unscored=("age (coarser)",))


def saved(model, path):
    FileStorage(Path(path)).save(model, False)
    return path
