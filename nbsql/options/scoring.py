"""The options of predict and explain."""

from dataclasses import dataclass

from nbsql.options.group import Options, option
from nbsql.options.parsing import require


@dataclass(frozen=True)
class ScoreColumns(Options):
    """The extra columns of a prediction."""

    probabilities: bool = option("Add p_<class> for each class.", default=False)
    scores: bool = option("Add score_<class>: the log prior plus the log-sum.", default=False)
    reasons: int | None = option(
        "Add this many reasons: the columns that speak most for the class."
    )

    def __post_init__(self) -> None:
        require(
            self.reasons is None or self.reasons in range(1, 21),
            "--reasons is a whole number from 1 to 20.",
        )


@dataclass(frozen=True)
class ExplainOptions(Options):
    """How much of an explanation to give."""

    top: int | None = option("Only this many weights for each row.")


@dataclass(frozen=True)
class Inlining(Options):
    """Whether a query holds the weights, or reads them from the model's tables."""

    inline: bool = option("Write the weights into the SQL.", default=False)
