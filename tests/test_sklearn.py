"""nbsql.sklearn.Classifier, in scikit-learn's own tools and beside its own Naive Bayes."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_classifiers_train, parametrize_with_checks

import nbsql
from nbsql.api.keywords import ModelKeywords
from nbsql.sklearn import Classifier


def customers(rows=300, seed=0):
    random = np.random.default_rng(seed)
    left = random.random(rows) < 0.4
    frame = pd.DataFrame(
        {
            "plan": np.where(random.random(rows) < 0.3 + 0.4 * left, "basic", "gold"),
            "age": random.normal(45 - 10 * left, 10),
            "note": np.where(random.random(rows) < 0.2 + 0.5 * left, "too slow", "all is well"),
            "joined": pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(rows) % 50, "D"),
        },
        index=random.permutation(rows),
    )
    frame = frame.mask(random.random(frame.shape) < 0.1)
    return frame, pd.Series(np.where(left, "left", "stayed"), frame.index, name="status")


EXCEPTIONS = {"check_classifiers_train": "One of its rows ties, and gets the greatest class."}


@parametrize_with_checks([Classifier()], expected_failed_checks=lambda _: EXCEPTIONS)
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


def test_that_exception_is_met_where_nothing_ties():
    check_classifiers_train("Classifier", Classifier("tuned"))


def test_it_takes_every_model_option():
    assert Classifier().get_params().keys() == ModelKeywords.__optional_keys__ - {
        "target",
        "weight",
    }


def test_probabilities_equal_categorical_nb_s():
    random = np.random.default_rng(1)
    y = random.choice([2, 10, 30], 200)
    X = (random.integers(3, size=(200, 2)) + (y[:, None] == 10)) % 3
    weights = random.integers(1, 4, size=200)
    ours = Classifier(smoothing="laplace", categorical=["x0", "x1"]).fit(X, y, weights)
    theirs = CategoricalNB().fit(X, y, weights)
    assert ours.classes_.tolist() == [2, 10, 30]
    assert ours.predict_proba(X) == approx(theirs.predict_proba(X))


@pytest.mark.parametrize("method", ["naive", "tuned"])
def test_a_frame_gets_the_answers_of_nbsql_itself(method):
    X, y = customers()
    before = X.copy()
    fitted = Classifier(method, text="note").fit(X, y)
    model = nbsql.connect(X.assign(status=y)).fit(target="status", method=method, text="note")
    expected = model.predict(X, probabilities=True).to_pandas()
    assert fitted.predict(X).tolist() == expected["predicted"].tolist()
    assert fitted.predict_proba(X) == approx(expected[["p_left", "p_stayed"]].to_numpy())
    assert fitted.model_.target == "status"
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas])
def test_other_frames_give_the_same(convert):
    X, y = customers()
    other = convert(X.reset_index(drop=True))
    expected = Classifier().fit(X, y).predict_proba(X)
    assert Classifier().fit(other, pl.Series(y.tolist())).predict_proba(other) == approx(expected)


def test_lists_keep_their_numbers_beside_text():
    rows = [["a", 1.5], ["a", 2], ["b", 30], [None, 40]]
    fitted = Classifier().fit(rows, [False, False, True, True])
    assert fitted.model_.kinds == {"x0": "text", "x1": "number"}
    assert fitted.predict([[None, 35.0], ["a", None]]).tolist() == [True, False]


def test_columns_may_have_the_names_that_it_adds():
    X = pd.DataFrame({"y": list("aabb"), "ROW": list("aabb"), "sample_weight": list("aabb")})
    fitted = Classifier().fit(X, [0, 0, 1, 1], sample_weight=[1, 2, 1, 2])
    assert fitted.model_.features == list(X)
    assert fitted.predict(X).tolist() == [0, 0, 1, 1]


def test_a_class_without_weight_has_no_probability():
    X = [["a"], ["b"], ["c"]]
    fitted = Classifier().fit(X, ["p", "q", "r"], sample_weight=[1, 0, 1])
    assert fitted.predict_proba(X)[1].tolist() == approx([0.5, 0, 0.5])
    assert fitted.predict(X).tolist() == ["p", "r", "r"]


def test_in_a_pipeline_and_a_grid_search():
    X, y = customers()
    pipeline = make_pipeline(FunctionTransformer(), Classifier())
    grid = {"classifier__features": ["joined", ["plan", "age"]]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc", error_score="raise").fit(X, y)
    assert search.best_params_ == {"classifier__features": ["plan", "age"]}
    assert search.best_score_ > 0.75


def test_calibration_mends_columns_that_repeat_each_other():
    def repeated(seed):
        X, y = customers(600, seed)
        return X.assign(**{f"plan{number}": X["plan"] for number in range(6)}), y

    (X, y), (fresh, truth) = repeated(0), repeated(1)
    plain = Classifier().fit(X, y)
    calibrated = CalibratedClassifierCV(Classifier(), cv=2).fit(X, y)
    losses = [log_loss(truth, each.predict_proba(fresh)) for each in (plain, calibrated)]
    assert losses[1] < 0.7 * losses[0]


def test_a_pickle_holds_the_model_and_no_rows():
    X, y = customers(5000)
    fitted = Classifier().fit(X, y)
    pickled = pickle.dumps(fitted)
    assert len(pickled) < 10_000
    assert pickle.loads(pickled).predict_proba(X) == approx(fitted.predict_proba(X))


@pytest.mark.parametrize(
    ("options", "labels", "cause"),
    [
        ({"method": "tuned", "bins": 5}, "abab", "--bins"),
        ({"exclude": "x9"}, "abab", "x9"),
        ({}, ["a", "a ", "b", "b"], "as equal or as missing"),
        ({}, ["a", None, "b", "b"], "missing labels"),
    ],
)
def test_a_refusal_is_of_both_libraries(options, labels, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        Classifier(**options).fit([[1], [2], [3], [4]], list(labels))
    assert isinstance(caught.value, nbsql.Error)


def test_it_is_imported_only_when_it_is_used():
    code = "import sys, nbsql; assert 'sklearn' not in sys.modules; nbsql.sklearn.Classifier()"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(("dtype", "kind"), [("Int64", int), ("boolean", bool)])
def test_nullable_labels_keep_their_kind(dtype, kind):
    fitted = Classifier().fit([["a"], ["b"]], pd.Series([0, 1], dtype=dtype))
    assert list(map(type, fitted.model_.classes)) == [kind, kind]
