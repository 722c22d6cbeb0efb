"""Naive Bayes classification that runs as SQL inside your own database."""

from nbsql import emit
from nbsql.database import Database, connect, load
from nbsql.errors import DatabaseError, Error, UsageError
from nbsql.evaluation import Evaluation
from nbsql.lenses import demo
from nbsql.model import Model
from nbsql.rows import Rows
from nbsql.single import Prediction

__all__ = [
    "Database",
    "DatabaseError",
    "Error",
    "Evaluation",
    "Model",
    "Prediction",
    "Rows",
    "UsageError",
    "connect",
    "demo",
    "emit",
    "load",
]
