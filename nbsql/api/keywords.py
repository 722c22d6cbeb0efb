"""Each verb's keywords, for editors and type checkers, which cannot read them off a request.

Defaults, help and checks are in nbsql/options. A test holds these names and types equal to those.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from nbsql.options import GivenCosts, GivenEdges, Names, PathName


class FileKeywords(TypedDict, total=False):
    header: bool | None
    skip: int | None
    delimiter: str | None
    quote: str | None
    decimal: str | None
    date_order: str | None
    encoding: str | None
    sheet: str | None
    null: Names


class RowKeywords(TypedDict, total=False):
    query: str | None
    where: str | None
    id: Names
    long: Names


class ModelKeywords(TypedDict, total=False):
    target: str
    features: Names
    exclude: Names
    numeric: Names
    categorical: Names
    gaussian: Names
    calendar: Names
    text: Names
    text_model: str
    binning: str
    bins: int
    edges: GivenEdges
    smoothing: str | None
    floor: float
    alpha: float | None
    priors: Mapping[Any, float] | str
    missing: str
    weight: str | None
    method: str


class SplitKeywords(TypedDict, total=False):
    holdout: float | None
    repeats: int
    folds: int | None
    test: Any
    test_where: str | None
    group: Names
    seed: int


class DecisionKeywords(TypedDict, total=False):
    threshold: float | None
    positive: Any
    cutoff: float | None
    cost: GivenCosts


class TopKeywords(TypedDict, total=False):
    top: int | None


class PredictionKeywords(TopKeywords, total=False):
    """For predict, live or as a script."""

    probabilities: bool
    scores: bool
    reasons: int | None
    append: bool


class ScoreKeywords(RowKeywords, FileKeywords, DecisionKeywords, total=False):
    """For predict and explain, live or as scripts."""

    into: str | None
    view: str | None
    replace: bool
    inline: bool


class LiveScoreKeywords(ScoreKeywords, total=False):
    row: Mapping[str, Any] | Sequence[str] | None
    output: PathName | None


class FitKeywords(RowKeywords, ModelKeywords, total=False):
    replace: bool


class EvaluateKeywords(
    RowKeywords, ModelKeywords, SplitKeywords, DecisionKeywords, TopKeywords, total=False
):
    report: PathName | None


class JudgeKeywords(RowKeywords, FileKeywords, DecisionKeywords, TopKeywords, total=False):
    """For the evaluation of a model that is fitted already."""

    target: str
    report: PathName | None


class PredictKeywords(LiveScoreKeywords, PredictionKeywords):
    pass


class ExplainKeywords(LiveScoreKeywords, TopKeywords):
    pass


class DriftKeywords(FileKeywords, total=False):
    query: str | None
    where: str | None
    long: Names
    exclude: Names
    fail_over: float | None


class ChangeKeywords(RowKeywords, FileKeywords):
    pass


class ScriptKeywords(TypedDict, total=False):
    source: Any
    dialect: str | None


class RowsScriptKeywords(ScriptKeywords, RowKeywords, ModelKeywords, FileKeywords, total=False):
    columns: Mapping[str, str] | Sequence[str] | str | None


class FitScriptKeywords(RowsScriptKeywords, FitKeywords):
    pass


class EvaluateScriptKeywords(RowsScriptKeywords, SplitKeywords, DecisionKeywords, TopKeywords):
    pass


class PredictScriptKeywords(RowsScriptKeywords, ScoreKeywords, PredictionKeywords, total=False):
    classes: Names
    dbt: bool


class ExplainScriptKeywords(RowsScriptKeywords, ScoreKeywords, TopKeywords):
    pass
