"""The requests of the verbs that nbsql runs itself."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, ClassVar, override

from nbsql.api.requests.base import Request
from nbsql.errors import UsageError
from nbsql.files.options import FileOptions
from nbsql.options import (
    Appending,
    DecisionOptions,
    Destination,
    DriftOptions,
    ExplainOptions,
    Inlining,
    ModelChoice,
    ModelOptions,
    Overwriting,
    ReportOptions,
    RowOptions,
    ScoreColumns,
    SplitOptions,
    TopClasses,
    TypedRow,
    flag_of,
    require,
)
from nbsql.train.methods import method_named


class ConnectRequest(Request):
    verb = "connect"
    is_command = False

    files: FileOptions


class RowsRequest(Request):
    """For a verb that reads rows."""

    table: Any  # a name, or in Python also a path or a frame
    rows: RowOptions  # without the table, which has a name only once it is opened
    files: FileOptions

    def rows_in(self, table: str | None) -> RowOptions:
        return replace(self.rows, table=table)


class FitRequest(RowsRequest):
    verb = "fit"

    choice: ModelChoice
    overwriting: Overwriting
    learning: ModelOptions

    @override
    def check(self) -> None:
        check_learning(self.learning, self.given)


class ScoreRequest(RowsRequest):
    """What predict and explain share."""

    choice: ModelChoice
    inlining: Inlining
    typed: TypedRow
    decision: DecisionOptions
    destination: Destination

    @override
    def check(self) -> None:
        if self.typed.row:
            has_other_rows = self.table is not None or self.rows.query or self.rows.long
            require(not has_other_rows, "--row takes the place of other rows.")
            require(not self.rows.where, "--where does not apply to --row.")


class PredictRequest(ScoreRequest):
    verb = "predict"

    top_classes: TopClasses
    extras: ScoreColumns
    appending: Appending

    @override
    def check(self) -> None:
        super().check()
        require(
            self.decision.positive is None or self.decision.cutoff or self.extras.reasons,
            "--positive goes with --cutoff or --reasons.",
        )
        if self.appending.append:
            require(self.destination.into, "--append goes with --into.")
            require(not self.destination.replace, "Give --append or --replace, not both.")


class ExplainRequest(ScoreRequest):
    verb = "explain"

    explaining: ExplainOptions

    @override
    def check(self) -> None:
        super().check()
        require_cutoff_for_positive(self.decision)


class PredictOneRequest(Request):
    verb = "predict_one"
    is_command = False

    decision: DecisionOptions

    @override
    def check(self) -> None:
        require_cutoff_for_positive(self.decision)


class EvaluateRequest(RowsRequest):
    verb = "evaluate"

    choice: ModelChoice  # with a model, nothing is fitted
    learning: ModelOptions
    split: SplitOptions
    decision: DecisionOptions
    top_classes: TopClasses
    reporting: ReportOptions

    @override
    def check(self) -> None:
        if self.choice.model is None:
            check_learning(self.learning, self.given)
        else:
            self.refuse_fitting_options()

    def refuse_fitting_options(self) -> None:
        """--target stays, since the rows may hold their labels under another name."""
        fitting = {*ModelOptions.names(), *SplitOptions.names()} - {"target"}
        if given := sorted(self.given & fitting):
            raise UsageError(
                f"{flag_of(given[0])} does not apply: a model that is fitted already is judged"
                " on all of the rows, and nothing is learned."
            )


class DriftRequest(RowsRequest):
    verb = "drift"
    refused: ClassVar[Mapping[str, str]] = {
        "id": "--id does not apply: drift gives a row for each column, and not for each row."
    }

    choice: ModelChoice
    drifting: DriftOptions


class ChangeRequest(RowsRequest):
    """What update and forget share."""

    sign: ClassVar[int]  # of the rows' counts

    choice: ModelChoice


class UpdateRequest(ChangeRequest):
    verb = "update"
    sign = 1


class ForgetRequest(ChangeRequest):
    verb = "forget"
    sign = -1


class ExportRequest(Request):
    verb = "export"

    choice: ModelChoice
    overwriting: Overwriting


def check_learning(options: ModelOptions, given: Collection[str]) -> None:
    """Only when learning: a blind update must repeat whatever its model records."""
    method_named(options.method).refuse_idle_options(options.method, given)
    require(
        options.floor == ModelOptions.floor or options.smoothing in (None, "floor", "fixed-floor"),
        f"--floor has no effect with --smoothing {options.smoothing}.",
    )


def require_cutoff_for_positive(decision: DecisionOptions) -> None:
    require(decision.positive is None or decision.cutoff, "--positive goes with --cutoff.")
