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
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    KBinsDiscretizer,
    OneHotEncoder,
    OrdinalEncoder,
    StandardScaler,
)

import nbsql

SETS = """adult bank bank-additional breast-cancer car credit-a credit-g diabetes glass hypothyroid
ionosphere iris kr-vs-kp letter mushroom nursery penguins segment sick soybean spambase splice
telco-churn tic-tac-toe titanic vehicle vote"""
IDENTIFIERS = ["Instance_name", "customerID", "PassengerId", "Name", "Ticket", "Cabin"]
PARTS = ["folds", "adult", "shuffled"]
TARGET, FOLDS, SHUFFLED_ROWS = "class", 5, 5000

Split = tuple[pd.DataFrame, pd.DataFrame]
Method = Callable[[pd.DataFrame, pd.DataFrame], tuple[float, float]]


def ours(train: pd.DataFrame, test: pd.DataFrame, **options: str) -> tuple[float, float]:
    with duckdb.connect() as connection:
        connection.from_df(train).create("train")
        connection.from_df(test).create("test")
        result = nbsql.connect(connection).evaluate("train", target=TARGET, test="test", **options)
    return result.accuracy, result.log_loss


def theirs(steps: Callable[..., list[Any]], train: pd.DataFrame, test: pd.DataFrame) -> Any:
    rows = train.drop(columns=TARGET).dropna(axis="columns", how="all")
    numbers = list(rows.select_dtypes("number"))
    model = make_pipeline(*steps(numbers, [name for name in rows if name not in numbers]))
    chances = model.fit(rows, train[TARGET]).predict_proba(test[rows.columns])
    is_actual = test[TARGET].to_numpy()[:, None] == model.classes_
    right = is_actual[np.arange(len(test)), chances.argmax(axis=1)]
    return right.mean(), -np.log((chances * is_actual).sum(axis=1).clip(1e-15)).mean()


def categorical_nb(numbers: list[str], categories: list[str]) -> list[Any]:
    bins = make_pipeline(SimpleImputer(strategy="median"), KBinsDiscretizer(10, encode="ordinal"))
    codes = make_pipeline(
        OrdinalEncoder(
            handle_unknown="use_encoded_value", unknown_value=-2, encoded_missing_value=-1
        ),
        FunctionTransformer(lambda code: code + 2),
    )
    return [make_column_transformer((bins, numbers), (codes, categories)), CategoricalNB()]


def logistic(numbers: list[str], categories: list[str]) -> list[Any]:
    scaled = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    one_hot = OneHotEncoder(handle_unknown="ignore")
    columns = make_column_transformer((scaled, numbers), (one_hot, categories))
    return [columns, LogisticRegression(max_iter=1000)]


def boosting(numbers: list[str], categories: list[str]) -> list[Any]:
    codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
    columns = make_column_transformer((codes, categories), ("passthrough", numbers))
    flags = [True] * len(categories) + [False] * len(numbers)
    # Without some L2, a class of a few rows makes the boosting diverge.
    trees = HistGradientBoostingClassifier(
        categorical_features=flags, l2_regularization=1, early_stopping=False, random_state=0
    )
    return [columns, trees]


METHODS: dict[str, Method] = {
    "baseline": partial(theirs, lambda *_: [DummyClassifier()]),
    "naive": ours,
    "supervised": partial(ours, binning="supervised"),
    "tan": partial(ours, binning="supervised", method="tan"),
    "tuned": partial(ours, method="tuned"),
    "CategoricalNB": partial(theirs, categorical_nb),
    "logistic": partial(theirs, logistic),
    "boosting": partial(theirs, boosting),
}


def read(folder: Path, name: str) -> pd.DataFrame:
    rows = pd.read_csv(folder / f"{name}.csv", keep_default_na=False, na_values=[""])
    return rows.drop(columns=IDENTIFIERS, errors="ignore")


def folds(rows: pd.DataFrame) -> Iterator[Split]:
    fold = np.random.default_rng(0).permutation(len(rows)) % FOLDS
    return ((rows[fold != number], rows[fold == number]) for number in range(FOLDS))


def shuffled(rows: pd.DataFrame) -> list[Split]:
    rows = rows.sample(min(len(rows), SHUFFLED_ROWS), random_state=0)
    labels = np.random.default_rng(1).permutation(rows[TARGET].to_numpy())
    return [next(folds(rows.assign(**{TARGET: labels})))]


def report(title: str, splits: dict[str, list[Split]], methods: list[str]) -> None:
    def line(name: str, cells: list[str]) -> None:
        print(f"| {name:15} |", " | ".join(f"{cell:>13}" for cell in cells), "|", flush=True)

    def figures(scores: Any) -> list[str]:
        return [f"{100 * accuracy:.2f} / {loss:.3f}" for accuracy, loss in scores]

    print(f"\n{title}: accuracy % / log loss\n")
    line("set", methods)
    line("---", ["---:"] * len(methods))
    scores, seconds = [], dict.fromkeys(methods, 0.0)
    for name, pairs in splits.items():
        scores.append(row := [])
        for method in methods:
            start = time.perf_counter()
            row.append(np.mean([METHODS[method](*pair) for pair in pairs], axis=0))
            seconds[method] += time.perf_counter() - start
        line(name, figures(row))
    line("mean", figures(np.mean(scores, axis=0)))
    line("seconds in all", [f"{each:.0f}" for each in seconds.values()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--sets", nargs="+", default=SETS.split())
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    parser.add_argument("--parts", nargs="+", default=PARTS, choices=PARTS)
    asked = parser.parse_args()
    logging.getLogger("nbsql").setLevel(logging.ERROR)
    warnings.filterwarnings("ignore", module="sklearn.preprocessing")  # of bins that coincide

    sets = {name: read(asked.folder, name) for name in asked.sets}
    if "folds" in asked.parts:
        splits = {name: list(folds(rows)) for name, rows in sets.items()}
        report(f"{FOLDS} folds", splits, asked.methods)
    if "adult" in asked.parts:
        train, test = (read(asked.folder, name).dropna() for name in ("adult", "adult-test"))
        report("The official split, complete rows", {"adult": [(train, test)]}, asked.methods)
    if "shuffled" in asked.parts:
        splits = {name: shuffled(rows) for name, rows in sets.items()}
        report(
            f"Shuffled labels, one fold of {SHUFFLED_ROWS} rows at most",
            splits,
            ["baseline", "tuned"],
        )


if __name__ == "__main__":
    main()
