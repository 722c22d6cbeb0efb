"""The SQL of each command, as a script for someone else to run. Nothing here changes a database.

Each function takes the options of its command, and either a `source` to connect to, or a
`dialect` and the `columns` to work blind.
"""

from typing import Unpack

from nbsql.api import keywords, requests
from nbsql.api.model import Model
from nbsql.emit.changing import change_script
from nbsql.emit.evaluating import evaluate_script
from nbsql.emit.exporting import export_script
from nbsql.emit.fitting import fit_script
from nbsql.emit.scoring import score_script
from nbsql.options import PathName, require

__all__ = ["evaluate", "explain", "export", "fit", "forget", "predict", "update"]

ModelOrName = Model | PathName | None


def fit(
    table: str | None = None,
    *,
    model: ModelOrName = None,
    **options: Unpack[keywords.FitScriptKeywords],
) -> str:
    """A script that fits a model in tables."""
    given = {"table": table, "model": _name_of(model), **options}
    return fit_script(requests.FitScriptRequest.parse(given))


def evaluate(
    table: str | None = None,
    *,
    model: ModelOrName = None,
    **options: Unpack[keywords.EvaluateScriptKeywords],
) -> str:
    """One SELECT that evaluates a model."""
    given = {"table": table, "model": _name_of(model), **options}
    return evaluate_script(requests.EvaluateScriptRequest.parse(given))


def predict(
    table: str | None = None,
    *,
    model: ModelOrName = None,
    **options: Unpack[keywords.PredictScriptKeywords],
) -> str:
    """SQL that classifies rows."""
    given = {"table": table, "model": _name_of(model), **options}
    return score_script(requests.PredictScriptRequest.parse(given))


def explain(
    table: str | None = None,
    *,
    model: ModelOrName = None,
    **options: Unpack[keywords.ExplainScriptKeywords],
) -> str:
    """SQL that explains predictions."""
    given = {"table": table, "model": _name_of(model), **options}
    return score_script(requests.ExplainScriptRequest.parse(given))


def update(
    table: str | None = None,
    *,
    model: ModelOrName = None,
    **options: Unpack[keywords.RowsScriptKeywords],
) -> str:
    """A script that adds rows to a model."""
    given = {"table": table, "model": _name_of(model), **options}
    return change_script(requests.UpdateScriptRequest.parse(given))


def forget(
    table: str | None = None,
    *,
    model: ModelOrName = None,
    **options: Unpack[keywords.RowsScriptKeywords],
) -> str:
    """A script that takes rows out of a model."""
    given = {"table": table, "model": _name_of(model), **options}
    return change_script(requests.ForgetScriptRequest.parse(given))


def export(*, model: ModelOrName = None, **options: Unpack[keywords.ScriptKeywords]) -> str:
    """A SELECT whose saved result is a file model."""
    given = {"model": _name_of(model), **options}
    return export_script(requests.ExportScriptRequest.parse(given))


def _name_of(model: ModelOrName) -> PathName | None:
    if isinstance(model, Model):
        require(model.name, "Save the model first, and give its name.")
        return model.name
    return model
