"""Accuracy and log loss of nbsql's methods beside scikit-learn's, on the same folds.

DATA_FOLDER holds one CSV file for each set, with its target in the column `class`.
"""

import argparse
import logging
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import duckdb
import numpy as np
import pandas as pd
import peers
import unseen
from peers import TARGET, Score

import nbsql

SETS = """adult bank bank-additional breast-cancer car credit-a credit-g diabetes glass hypothyroid
ionosphere iris kr-vs-kp letter mushroom nursery penguins segment sick soybean spambase splice
telco-churn tic-tac-toe titanic vehicle vote"""
IDENTIFIERS = ["Instance_name", "customerID", "PassengerId", "Name", "Ticket", "Cabin"]
FOLDS = 5
SHUFFLED_ROWS = 5000

Split = tuple[pd.DataFrame, pd.DataFrame]


def ours(train: pd.DataFrame, test: pd.DataFrame, **options: str) -> Score:
    with duckdb.connect() as connection:
        connection.from_df(train).create("train")
        connection.from_df(test).create("test")
        result = nbsql.connect(connection).evaluate("train", target=TARGET, test="test", **options)
    return Score(result.accuracy, result.log_loss)


METHODS: dict[str, Callable[[pd.DataFrame, pd.DataFrame], Score]] = {
    "baseline": partial(peers.score, peers.baseline),
    "naive": ours,
    "supervised": partial(ours, binning="supervised"),
    "tan": partial(ours, binning="supervised", method="tan"),
    "tuned": partial(ours, method="tuned"),
    "naive words": partial(ours, text="text"),
    "tuned words": partial(ours, text="text", method="tuned"),
    "CategoricalNB": partial(peers.score, peers.categorical_nb),
    "logistic": partial(peers.score, peers.logistic),
    "logistic words": partial(peers.score, peers.logistic_on_words),
    "boosting": partial(peers.score, peers.boosting),
    "stopped": partial(peers.score, peers.stopped_boosting),
}


class Part(NamedTuple):
    title: str
    splits: dict[str, list[Split]]
    methods: list[str]


def read(folder: Path, name: str) -> pd.DataFrame:
    rows = pd.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])
    return rows.drop(columns=IDENTIFIERS, errors="ignore")


def folds(rows: pd.DataFrame) -> Iterator[Split]:
    fold = np.random.default_rng(0).permutation(len(rows)) % FOLDS
    return ((rows[fold != number], rows[fold == number]) for number in range(FOLDS))


def unseen_tables(folder: Path) -> Part:
    splits = {table.name: list(folds(unseen.read(table, TARGET))) for table in unseen.TABLES}
    methods = ["naive", "tuned", "logistic", "boosting", "stopped"]
    return Part(f"Unseen tables, {FOLDS} folds", splits, methods)


def known_sets(folder: Path) -> Part:
    splits = {name: list(folds(read(folder, name))) for name in SETS.split()}
    methods = ["naive", "supervised", "tan", "tuned", "CategoricalNB", "logistic", "boosting"]
    return Part(f"The sets that nbsql was tuned on, {FOLDS} folds", splits, methods)


def official_adult(folder: Path) -> Part:
    train, test = (read(folder, name) for name in ("adult", "adult-test"))
    splits = {"all rows": [(train, test)], "complete rows": [(train.dropna(), test.dropna())]}
    return Part("Adult's official split", splits, ["naive", "tuned", "logistic", "boosting"])


def shuffled_labels(folder: Path) -> Part:
    splits = {}
    for name in SETS.split():
        rows = read(folder, name)
        rows = rows.sample(min(len(rows), SHUFFLED_ROWS), random_state=0)
        labels = np.random.default_rng(1).permutation(rows[TARGET].to_numpy())
        splits[name] = list(folds(rows.assign(**{TARGET: labels})))
    title = f"Shuffled labels, {FOLDS} folds of {SHUFFLED_ROWS} rows at most"
    return Part(title, splits, ["baseline", "tuned"])


def texts(folder: Path) -> Part:
    splits = {"sms-spam": list(folds(read(folder, "sms-spam")))}
    for name in "banking77", "trec":
        splits[name] = [(read(folder, name), read(folder, f"{name}-test"))]
    return Part("Text", splits, ["naive words", "tuned words", "logistic words"])


def rare_class(folder: Path) -> Part:
    """Ten numbers and five categories, whose true model is a logistic regression."""
    random, size = np.random.default_rng(0), 2_000_000
    columns, log_odds = {}, np.zeros(size)
    for number in range(10):
        columns[f"x{number}"] = values = random.normal(size=size)
        log_odds += values * random.normal(scale=0.5)
    for number, cardinality in enumerate([2, 3, 5, 10, 20]):
        codes = random.integers(cardinality, size=size)
        columns[f"c{number}"] = np.array([f"v{code}" for code in range(cardinality)])[codes]
        log_odds += random.normal(scale=0.5, size=cardinality)[codes]
    odds = np.exp(log_odds) / np.exp(log_odds).mean() / 2000
    rows = pd.DataFrame({**columns, TARGET: random.random(size) < odds / (1 + odds)})
    splits = {"1 in 2,000": [(rows[: size // 2], rows[size // 2 :])]}
    return Part("A million rows with a rare class", splits, ["baseline", "tuned", "logistic"])


PARTS = {
    "unseen": unseen_tables,
    "known": known_sets,
    "adult": official_adult,
    "shuffled": shuffled_labels,
    "text": texts,
    "rare": rare_class,
}


def print_line(name: str, cells: list[str]) -> None:
    print(f"| {name:15} |", " | ".join(f"{cell:>15}" for cell in cells), "|", flush=True)


def figures(accuracy: float, log_loss: float) -> str:
    decimals = 5 if log_loss < 0.01 else 3
    return f"{100 * accuracy:.2f} / {log_loss:.{decimals}f}"


def report(part: Part) -> None:
    print(f"\n{part.title}: accuracy % / log loss\n")
    print_line("set", part.methods)
    print_line("---", ["---:"] * len(part.methods))
    scores, seconds = [], dict.fromkeys(part.methods, 0.0)
    for name, splits in part.splits.items():
        row = []
        for method in part.methods:
            start = time.perf_counter()
            row.append(np.mean([METHODS[method](*split) for split in splits], axis=0))
            seconds[method] += time.perf_counter() - start
        print_line(name, [figures(*score) for score in row])
        scores.append(row)
    means = np.mean(scores, axis=0)
    print_line("mean", [f"{100 * accuracy:.2f} / {loss:.4f}" for accuracy, loss in means])
    print_line("seconds in all", [f"{each:.0f}" for each in seconds.values()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--parts", nargs="+", default=list(PARTS), choices=PARTS)
    parser.add_argument("--methods", nargs="+", choices=METHODS, help="in place of each part's own")
    asked = parser.parse_args()
    logging.getLogger("nbsql").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="sklearn.preprocessing")  # of bins that coincide

    for name in asked.parts:
        part = PARTS[name](asked.folder)
        report(part._replace(methods=asked.methods or part.methods))


if __name__ == "__main__":
    main()
