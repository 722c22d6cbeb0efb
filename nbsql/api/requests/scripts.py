"""A script's request is its verb's, and what emit needs to know besides."""

from collections.abc import Mapping
from typing import Any, ClassVar, override

from nbsql.api.requests.base import Request
from nbsql.api.requests.live import (
    ChangeRequest,
    EvaluateRequest,
    ExplainRequest,
    ExportRequest,
    FitRequest,
    ForgetRequest,
    PredictRequest,
    RowsRequest,
    ScoreRequest,
    UpdateRequest,
    require_cutoff_for_positive,
)
from nbsql.options import (
    DbtChoice,
    DeclaredClasses,
    DeclaredColumns,
    DialectChoice,
    ModelOptions,
    require,
)


class ScriptRequest(Request):
    source: Any  # whatever connect takes, or a Database
    engine: DialectChoice


class RowsScriptRequest(ScriptRequest, RowsRequest):
    declared: DeclaredColumns

    @override
    def check(self) -> None:
        super().check()
        require(self.engine.dialect or not self.declared.columns, "--columns goes with --dialect.")


class FitScriptRequest(RowsScriptRequest, FitRequest):
    verb = "emit fit"


class ScoreScriptRequest(RowsScriptRequest, ScoreRequest):
    refused: ClassVar[Mapping[str, str]] = {
        "output": "A script cannot write --output. Use --into or --view.",
        "row": "A script cannot score a --row. Name the rows with --table or --query.",
    }

    learning: ModelOptions  # how the model was fitted


class PredictScriptRequest(ScoreScriptRequest, PredictRequest):
    verb = "emit predict"

    labels: DeclaredClasses
    dbt_choice: DbtChoice

    @override
    def check(self) -> None:
        super().check()
        require(
            not (self.dbt_choice.dbt and self.destination.in_database),
            "--dbt takes no --into or --view, since dbt makes the table or view.",
        )


class ExplainScriptRequest(ScoreScriptRequest, ExplainRequest):
    verb = "emit explain"


class EvaluateScriptRequest(RowsScriptRequest, EvaluateRequest):
    verb = "emit evaluate"
    refused: ClassVar[Mapping[str, str]] = {
        "report": "A script cannot write --report. Run nbsql evaluate."
    }

    @override
    def check(self) -> None:
        super().check()
        require_cutoff_for_positive(self.decision)  # a script has no figures by class


class ChangeScriptRequest(RowsScriptRequest, ChangeRequest):
    learning: ModelOptions  # how the model was fitted


class UpdateScriptRequest(ChangeScriptRequest, UpdateRequest):
    verb = "emit update"


class ForgetScriptRequest(ChangeScriptRequest, ForgetRequest):
    verb = "emit forget"


class ExportScriptRequest(ScriptRequest, ExportRequest):
    verb = "emit export"
    refused: ClassVar[Mapping[str, str]] = {
        "replace": "--replace does not apply: emit export writes no file."
    }
