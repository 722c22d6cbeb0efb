"""One request for each verb: the groups of options that it takes, parsed and checked.

The command line makes its flags from these, and the Python API and emit parse keywords into them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

from nbsql.errors import UsageError, not_found
from nbsql.files.options import FileOptions
from nbsql.options import (
    DecisionOptions,
    DeclaredClasses,
    DeclaredColumns,
    Destination,
    DialectChoice,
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
    TypedRow,
    require,
)


@dataclass(frozen=True)
class Request:
    """A field is a group of options, or else the keyword of its name just as it was passed."""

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
        groups = cls.groups()
        plain = {name: keywords.get(name) for name in cls.plain_names()}
        grouped = {name: value for name, value in keywords.items() if name not in plain}
        parsed: dict[str, Any] = {name: group.take(grouped) for name, group in groups.items()}
        given = frozenset(name for name, value in keywords.items() if value is not None)
        return cls(given=given, **plain, **parsed)

    @classmethod
    def groups(cls) -> dict[str, type[Options]]:
        return {
            each.name: each.type
            for each in fields(cls)
            if isinstance(each.type, type) and issubclass(each.type, Options)
        }

    @classmethod
    def plain_names(cls) -> list[str]:
        return [each.name for each in fields(cls) if each.type is Any]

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

    def __post_init__(self) -> None:
        """Checks the rules that span groups."""


@dataclass(frozen=True)
class ConnectRequest(Request):
    verb = "connect"

    files: FileOptions


@dataclass(frozen=True)
class RowsRequest(Request):
    """For a verb that reads rows."""

    table: Any  # a name, or in Python also a path or a frame
    rows: RowOptions  # without the table, which has a name only once it is opened
    files: FileOptions

    def rows_in(self, table: str | None) -> RowOptions:
        return replace(self.rows, table=table)


@dataclass(frozen=True)
class FitRequest(RowsRequest):
    verb = "fit"

    choice: ModelChoice
    overwriting: Overwriting
    learning: ModelOptions

    def __post_init__(self) -> None:
        refuse_idle_floor(self.learning)


@dataclass(frozen=True)
class EvaluateRequest(RowsRequest):
    verb = "evaluate"

    learning: ModelOptions
    split: SplitOptions
    decision: DecisionOptions
    reporting: ReportOptions

    def __post_init__(self) -> None:
        refuse_idle_floor(self.learning)


@dataclass(frozen=True)
class ScoreRequest(RowsRequest):
    """What predict and explain share."""

    choice: ModelChoice
    inlining: Inlining
    typed: TypedRow
    destination: Destination

    def __post_init__(self) -> None:
        if self.typed.row:
            has_other_rows = self.table is not None or self.rows.query or self.rows.long
            require(not has_other_rows, "--row takes the place of other rows.")
            require(not self.rows.where, "--where does not apply to --row.")


@dataclass(frozen=True)
class PredictRequest(ScoreRequest):
    verb = "predict"

    decision: DecisionOptions
    extras: ScoreColumns

    def __post_init__(self) -> None:
        super().__post_init__()
        require_cutoff_for_positive(self.decision)


@dataclass(frozen=True)
class ExplainRequest(ScoreRequest):
    verb = "explain"

    explaining: ExplainOptions


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class ExportRequest(Request):
    verb = "export"

    choice: ModelChoice
    overwriting: Overwriting


# A script's request is its verb's, and what emit needs to know besides.


@dataclass(frozen=True)
class ScriptRequest(Request):
    source: Any  # whatever connect takes, or a Database
    engine: DialectChoice


@dataclass(frozen=True)
class RowsScriptRequest(ScriptRequest, RowsRequest):
    declared: DeclaredColumns

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.engine.dialect or not self.declared.columns, "--columns goes with --dialect.")


@dataclass(frozen=True)
class FitScriptRequest(RowsScriptRequest, FitRequest):
    verb = "emit fit"


@dataclass(frozen=True)
class EvaluateScriptRequest(RowsScriptRequest, EvaluateRequest):
    verb = "emit evaluate"
    refused: ClassVar = {"report": "A script cannot write --report. Run nbsql evaluate."}

    def __post_init__(self) -> None:
        super().__post_init__()
        require_cutoff_for_positive(self.decision)  # a script has no figures by class


@dataclass(frozen=True)
class ScoreScriptRequest(RowsScriptRequest, ScoreRequest):
    refused: ClassVar = {
        "output": "A script cannot write --output. Use --into or --view.",
        "row": "A script cannot score a --row. Name the rows with --table or --query.",
    }

    learning: ModelOptions  # how the model was fitted


@dataclass(frozen=True)
class PredictScriptRequest(ScoreScriptRequest, PredictRequest):
    verb = "emit predict"

    labels: DeclaredClasses


@dataclass(frozen=True)
class ExplainScriptRequest(ScoreScriptRequest, ExplainRequest):
    verb = "emit explain"


@dataclass(frozen=True)
class ChangeScriptRequest(RowsScriptRequest, ChangeRequest):
    learning: ModelOptions  # how the model was fitted


class UpdateScriptRequest(ChangeScriptRequest, UpdateRequest):
    verb = "emit update"


class ForgetScriptRequest(ChangeScriptRequest, ForgetRequest):
    verb = "emit forget"


@dataclass(frozen=True)
class ExportScriptRequest(ScriptRequest, ExportRequest):
    verb = "emit export"
    refused: ClassVar = {"replace": "--replace does not apply: emit export writes no file."}


LIVE_REQUESTS: list[type[Request]] = [
    FitRequest,
    PredictRequest,
    ExplainRequest,
    EvaluateRequest,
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


def refuse_idle_floor(options: ModelOptions) -> None:
    """Only when learning: a blind update must repeat whatever floor its model records."""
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
