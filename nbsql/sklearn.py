"""nbsql as a scikit-learn estimator. The counting and scoring run in an in-memory DuckDB."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nbsql.api.database import connect
from nbsql.api.model import Model
from nbsql.api.stored import OpenModel
from nbsql.data.values import key_of
from nbsql.errors import Error, missing_extra
from nbsql.files.frames import is_pandas
from nbsql.model.parameters import TIE
from nbsql.options import GivenEdges, Names
from nbsql.predict.fitted import Fitted

try:
    import pandas as pd
    from scipy.special import log_softmax
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError:
    raise missing_extra("nbsql.sklearn", "sklearn") from None

__all__ = ["Classifier"]

Array = NDArray[np.float64]


class InputError(Error, ValueError):
    """scikit-learn's tools expect a ValueError, and nbsql's users an Error."""


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes frames with text, dates and missing values as they are.

    The parameters are the model options of `Database.fit`, and None leaves one out. An array's
    columns are called x0, x1 and so on. `model_` is the fitted `nbsql.Model`.
    """

    def __init__(
        self,
        method: str = "naive",
        *,
        features: Names = None,
        exclude: Names = None,
        numeric: Names = None,
        categorical: Names = None,
        gaussian: Names = None,
        calendar: Names = None,
        text: Names = None,
        text_model: str | None = None,
        binning: str | None = None,
        bins: int | None = None,
        edges: GivenEdges = None,
        smoothing: str | None = None,
        floor: float | None = None,
        alpha: float | None = None,
        priors: Mapping[Any, float] | str | None = None,
        missing: str | None = None,
    ) -> None:
        self.method = method
        self.features = features
        self.exclude = exclude
        self.numeric = numeric
        self.categorical = categorical
        self.gaussian = gaussian
        self.calendar = calendar
        self.text = text
        self.text_model = text_model
        self.binning = binning
        self.bins = bins
        self.edges = edges
        self.smoothing = smoothing
        self.floor = floor
        self.alpha = alpha
        self.priors = priors
        self.missing = missing

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A `sample_weight` is `--weight`: the row counts that many times."""
        rows = self._rows(X, is_fitting=True)
        labels = checked_labels(y)
        check_consistent_length(rows, labels)
        target = unused_name(str(getattr(y, "name", None) or "y"), rows.columns)
        rows[target] = labels
        options = self.get_params()
        counted = labels
        if sample_weight is not None:
            weights = checked_weights(sample_weight, len(rows))
            options["weight"] = unused_name("sample_weight", rows.columns)
            rows[options["weight"]] = weights
            counted = labels[weights > 0]

        with as_input_errors(), connect(rows) as db:
            parameters = db.fit(target=target, **options).parameters
        if len(parameters.classes) != len(np.unique(counted)):
            raise InputError(
                "nbsql reads some of these labels as equal or as missing, such as 'a' and 'a ', or"
                " 'NA' among numbers. Rename them."
            )
        self.model_ = Model(OpenModel(Fitted(parameters), storage=None))  # without the rows
        self.classes_ = np.unique(labels)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """A tie goes to the greatest class, as it does in the database."""
        scores = self._scores(X)
        is_highest = scores >= scores.max(axis=1, keepdims=True) - TIE
        labels: NDArray[Any] = self.classes_[::-1][is_highest[:, ::-1].argmax(axis=1)]
        return labels

    def predict_proba(self, X: Any) -> Array:
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: Any) -> Array:
        return np.asarray(log_softmax(self._scores(X), axis=1))

    def decision_function(self, X: Any) -> Array:
        """The second class's log odds, or with more classes the log of each one's probability."""
        logs = self.predict_log_proba(X)
        return logs[:, 1] - logs[:, 0] if len(self.classes_) == 2 else logs

    def _scores(self, X: Any) -> Array:
        """A column for each of `classes_`."""
        check_is_fitted(self)
        rows = self._rows(X, is_fitting=False)
        id = unused_name("row", rows.columns)  # without one, every column would be handed back
        rows[id] = np.arange(len(rows))
        with as_input_errors():
            result = self.model_.predict(rows, id=id, scores=True)
            assert result is not None
            table = result.to_arrow()

        parameters = self.model_.parameters
        known = parameters.classes
        columns = dict(zip(known, table.columns[-len(known) :], strict=True))
        scores = np.full((len(rows), len(self.classes_)), -np.inf)  # stays if it had no weight
        for place, label in enumerate(self.classes_.tolist()):
            key = key_of(label, parameters.spec.target_kind, "y")
            if key in columns:
                scores[:, place] = columns[key].fill_null(-np.inf).to_numpy()
        if np.isneginf(scores).all(axis=1).any():
            raise InputError("smoothing='none' rules out every class for some rows. Use another.")
        return scores

    def _rows(self, X: Any, is_fitting: bool) -> pd.DataFrame:
        """A frame of our own, whose columns have the names that they had in the fit."""
        if is_pandas(X) or (hasattr(X, "columns") and hasattr(X, "__arrow_c_stream__")):
            validate_data(self, X, reset=is_fitting, skip_check_array=True)
            rows = X if is_pandas(X) else pa.table(X).to_pandas(types_mapper=pd.ArrowDtype)
            names = [str(name) for name in rows.columns]
        else:
            # NumPy would turn the numbers in a list into text, if any cell is text.
            cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
            cells = validate_data(
                self, cells, reset=is_fitting, dtype=None, ensure_all_finite=False
            )
            rows = pd.DataFrame(cells)
            names = [f"x{number}" for number in rows.columns]
        if is_fitting:
            self._names = names
        return rows.set_axis(self._names, axis="columns").reset_index(drop=True)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.string = True
        return tags


def checked_labels(y: Any) -> NDArray[Any]:
    if y is None:
        raise InputError("Classifier requires y to be passed, but the target y is None.")
    if isinstance(y, pd.Series):
        y = y.to_numpy()  # scikit-learn would turn nullable integers and booleans into floats
    labels: NDArray[Any] = column_or_1d(y, warn=True)
    if pd.isna(labels).any():
        raise InputError("y has missing labels (NaN or None). Leave those rows out.")
    check_classification_targets(labels)
    if len(np.unique(labels)) == 1:
        raise InputError("There is nothing to learn: y has only one class.")
    return labels


def checked_weights(sample_weight: Any, rows: int) -> Array:
    weights: Array = check_array(sample_weight, ensure_2d=False, dtype=np.float64)
    if weights.shape != (rows,):
        raise InputError(f"sample_weight has the shape {weights.shape}, and X has {rows} rows.")
    if not weights.any():
        raise InputError("There is nothing to learn: every sample_weight is zero.")
    return weights


def unused_name(name: str, taken: Sequence[str]) -> str:
    lowered = {each.lower() for each in taken}
    while name.lower() in lowered:
        name += "_"
    return name


@contextmanager
def as_input_errors() -> Iterator[None]:
    try:
        yield
    except Error as failure:
        raise InputError(str(failure)) from None
