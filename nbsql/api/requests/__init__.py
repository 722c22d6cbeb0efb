"""One request for each verb: the groups of options that it takes, parsed and checked.

The command line makes its flags from these, and the Python API and emit parse keywords into them.
They are plain classes, since twenty dataclasses would add 10 ms to every command's start.
"""

from nbsql.api.requests.base import Request, verbs_that_take
from nbsql.api.requests.live import (
    ChangeRequest,
    ConnectRequest,
    DriftRequest,
    EvaluateRequest,
    ExplainRequest,
    ExportRequest,
    FitRequest,
    ForgetRequest,
    PredictOneRequest,
    PredictRequest,
    RowsRequest,
    ScoreRequest,
    UpdateRequest,
)
from nbsql.api.requests.scripts import (
    ChangeScriptRequest,
    EvaluateScriptRequest,
    ExplainScriptRequest,
    ExportScriptRequest,
    FitScriptRequest,
    ForgetScriptRequest,
    PredictScriptRequest,
    RowsScriptRequest,
    ScoreScriptRequest,
    ScriptRequest,
    UpdateScriptRequest,
)

__all__ = [
    "ChangeRequest",
    "ChangeScriptRequest",
    "ConnectRequest",
    "DriftRequest",
    "EvaluateRequest",
    "EvaluateScriptRequest",
    "ExplainRequest",
    "ExplainScriptRequest",
    "ExportRequest",
    "ExportScriptRequest",
    "FitRequest",
    "FitScriptRequest",
    "ForgetRequest",
    "ForgetScriptRequest",
    "PredictOneRequest",
    "PredictRequest",
    "PredictScriptRequest",
    "Request",
    "RowsRequest",
    "RowsScriptRequest",
    "ScoreRequest",
    "ScoreScriptRequest",
    "ScriptRequest",
    "UpdateRequest",
    "UpdateScriptRequest",
    "verbs_that_take",
]
