"""One request for each verb: the groups of options that it takes, parsed and checked.

The command line makes its flags from these, and the Python API and emit parse keywords into them.
They are plain classes, since twenty dataclasses would add 10 ms to every command's start.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self, get_type_hints, override

from nbsql.errors import UsageError, not_found
from nbsql.files.options import FileOptions
from nbsql.options import (
    Appending,
    DbtChoice,
    DecisionOptions,
    DeclaredClasses,
    DeclaredColumns,
    Destination,
    DialectChoice,
    DriftOptions,
    ExplainOptions,
    Inlining,
    ModelChoice,
    ModelOptions,
    Options,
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


class Request:
    """A field holds a group of options or, if typed Any, the keyword of its name as it came."""

    verb: ClassVar[str]
    refused: ClassVar[Mapping[str, str]] = {}  # options of its groups that it cannot take, and why

    given: frozenset[str]  # the names of the options that were not left out

    @classmethod
    def parse(cls, keywords: Mapping[str, Any]) -> Self:
        """Refuses any option that does not apply. One that is None counts as left out."""
        own = cls.option_names()
        for name, value in keywords.items():
            if name not in own and (value is not None or not verbs_that_take(name)):
                raise cls.refusal(name)

        request = cls()
        request.given = frozenset(name for name, value in keywords.items() if value is not None)
        rest = dict(keywords)
        for name in cls.plain_names():
            setattr(request, name, rest.pop(name, None))
        for name, group in cls.groups().items():
            setattr(request, name, group.take(rest))
        request.check()
        return request

    @classmethod
    def groups(cls) -> dict[str, type[Options]]:
        return {
            name: kind
            for name, kind in get_type_hints(cls).items()
            if isinstance(kind, type) and issubclass(kind, Options)
        }

    @classmethod
    def plain_names(cls) -> list[str]:
        return [name for name, kind in get_type_hints(cls).items() if kind is Any]

    @classmethod
    def option_names(cls) -> set[str]:
        names = set(cls.plain_names())
        for group in cls.groups().values():
            names.update(group.names())
        return names - cls.refused.keys()

    @classmethod
    def refusal(cls, name: str) -> UsageError:
        """The error for an option that this verb does not take."""
        if name in cls.refused:
            return UsageError(cls.refused[name])
        verbs = verbs_that_take(name)
        if not verbs:
            return UsageError(str(not_found("option", name, sorted(cls.option_names()))))
        return UsageError(f"The option {name!r} belongs to {joined(verbs)}, not to {cls.verb}.")

    def check(self) -> None:
        """Checks the rules that span groups."""


class ConnectRequest(Request):
    verb = "connect"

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

    decision: DecisionOptions

    @override
    def check(self) -> None:
        require_cutoff_for_positive(self.decision)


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


# A script's request is its verb's, and what emit needs to know besides.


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


class EvaluateScriptRequest(RowsScriptRequest, EvaluateRequest):
    verb = "emit evaluate"
    refused: ClassVar[Mapping[str, str]] = {
        "report": "A script cannot write --report. Run nbsql evaluate."
    }

    @override
    def check(self) -> None:
        super().check()
        require_cutoff_for_positive(self.decision)  # a script has no figures by class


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


LIVE_REQUESTS: list[type[Request]] = [
    FitRequest,
    PredictRequest,
    ExplainRequest,
    EvaluateRequest,
    DriftRequest,
    UpdateRequest,
    ForgetRequest,
    ExportRequest,
]
SCRIPT_REQUESTS: list[type[Request]] = [
    FitScriptRequest,
    PredictScriptRequest,
    ExplainScriptRequest,
    EvaluateScriptRequest,
    UpdateScriptRequest,
    ForgetScriptRequest,
    ExportScriptRequest,
]


def check_learning(options: ModelOptions, given: Collection[str]) -> None:
    """Only when learning: a blind update must repeat whatever its model records."""
    method_named(options.method).refuse_idle_options(options.method, given)
    require(
        options.floor == ModelOptions.floor or options.smoothing in (None, "floor", "fixed-floor"),
        f"--floor has no effect with --smoothing {options.smoothing}.",
    )


def require_cutoff_for_positive(decision: DecisionOptions) -> None:
    require(decision.positive is None or decision.cutoff, "--positive goes with --cutoff.")


def verbs_that_take(name: str) -> list[str]:
    """Scripts are named only for an option that is theirs alone."""
    live = [request.verb for request in LIVE_REQUESTS if name in request.option_names()]
    return live or [request.verb for request in SCRIPT_REQUESTS if name in request.option_names()]


def joined(words: list[str]) -> str:
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} and {words[-1]}"
