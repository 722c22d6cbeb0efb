"""scikit-learn's models, as pipelines for the columns at hand. None has a parameter search."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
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

TARGET = "class"

Steps = Callable[[list[str], list[str]], list[Any]]  # from the numbers' and the others' names


class Score(NamedTuple):
    accuracy: float
    log_loss: float


def score(steps: Steps, train: pd.DataFrame, test: pd.DataFrame) -> Score:
    rows = train.drop(columns=TARGET).dropna(axis="columns", how="all")
    numbers = list(rows.select_dtypes("number"))
    model = make_pipeline(*steps(numbers, [name for name in rows if name not in numbers]))
    chances = model.fit(rows, train[TARGET]).predict_proba(test[rows.columns])
    is_actual = test[TARGET].to_numpy()[:, None] == model.classes_
    is_right = is_actual[np.arange(len(test)), chances.argmax(axis=1)]
    return Score(is_right.mean(), -np.log((chances * is_actual).sum(axis=1).clip(1e-15)).mean())


def baseline(numbers: list[str], categories: list[str]) -> list[Any]:
    return [DummyClassifier()]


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


def logistic_on_words(numbers: list[str], texts: list[str]) -> list[Any]:
    words = [(CountVectorizer(token_pattern=r"[^\W_]+", binary=True), name) for name in texts]
    return [make_column_transformer(*words), LogisticRegression(max_iter=1000)]


def boosting(numbers: list[str], categories: list[str], stops_early: bool = False) -> list[Any]:
    codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
    columns = make_column_transformer((codes, categories), ("passthrough", numbers))
    trees = HistGradientBoostingClassifier(
        categorical_features=[True] * len(categories) + [False] * len(numbers),
        l2_regularization=1,  # without some, a class of a few rows makes it diverge
        early_stopping=stops_early,
        max_iter=1000 if stops_early else 100,
        random_state=0,
    )
    return [columns, trees]


def stopped_boosting(numbers: list[str], categories: list[str]) -> list[Any]:
    return boosting(numbers, categories, stops_early=True)
