"""The options of predict and explain."""

from dataclasses import dataclass
from typing import Any

from nbsql.options.group import Options, option
from nbsql.options.model import PathName
from nbsql.options.parsing import finite_number, require


@dataclass(frozen=True)
class DecisionOptions(Options):
    """How probabilities become a prediction."""

    threshold: float | None = option("Predict NULL where the probability is under this.")
    positive: Any = option("The class that --cutoff is about. Default: the rarest.")
    cutoff: float | None = option("Predict the positive class when its probability reaches this.")

    def __post_init__(self) -> None:
        for flag, value in ("--threshold", self.threshold), ("--cutoff", self.cutoff):
            require(value is None or 0 < finite_number(value, flag) <= 1, f"{flag} lies in (0, 1].")


@dataclass(frozen=True)
class Destination(Options):
    """Where rows go, if not back to the caller."""

    into: str | None = option("Create this table.")
    view: str | None = option("Create this view.")
    output: PathName | None = option("Write this CSV, Parquet or xlsx file.")
    replace: bool = option("Overwrite what is there.", default=False)

    def __post_init__(self) -> None:
        given = [place for place in (self.into, self.view, self.output) if place]
        require(len(given) < 2, "Give only one of --into, --view and --output.")
        require(given or not self.replace, "--replace goes with --into, --view or --output.")

    @property
    def in_database(self) -> bool:
        return bool(self.into or self.view)


@dataclass(frozen=True)
class ScoreColumns(Options):
    """The extra columns of a prediction."""

    probabilities: bool = option("Add p_<class> for each class.", default=False)
    scores: bool = option("Add score_<class>: the log prior plus the log-sum.", default=False)


@dataclass(frozen=True)
class ExplainOptions(Options):
    """How much of an explanation to give."""

    top: int | None = option("Only this many weights for each row.")


@dataclass(frozen=True)
class Inlining(Options):
    """Whether a query holds the weights, or reads them from the model's tables."""

    inline: bool = option("Write the weights into the SQL.", default=False)
