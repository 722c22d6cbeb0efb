"""Naive Bayes classification that runs as SQL inside your own database."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from nbsql import emit
from nbsql.api.checking import check
from nbsql.api.database import Database, connect, load
from nbsql.api.demo import demo
from nbsql.api.drifting import Drift, DriftError
from nbsql.api.model import Model
from nbsql.api.rows import Rows
from nbsql.drift.figures import FeatureDrift
from nbsql.errors import DatabaseError, Error, UsageError
from nbsql.model.predict_one import Prediction
from nbsql.present.conformance import Conformance
from nbsql.present.evaluation import Evaluation

__all__ = [
    "Conformance",
    "Database",
    "DatabaseError",
    "Drift",
    "DriftError",
    "Error",
    "Evaluation",
    "FeatureDrift",
    "Model",
    "Prediction",
    "Rows",
    "UsageError",
    "check",
    "connect",
    "demo",
    "emit",
    "load",
]

if TYPE_CHECKING:
    from nbsql import sklearn as sklearn
else:

    def __getattr__(name: str) -> ModuleType:
        """scikit-learn is an extra, and slow to import."""
        if name == "sklearn":
            return importlib.import_module("nbsql.sklearn")
        raise AttributeError(f"module 'nbsql' has no attribute {name!r}")
