"""The options that turn probabilities into predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from nbsql.options.group import Options, option
from nbsql.options.parsing import finite_number, require

GivenCosts = Mapping[Any, float] | Sequence[str] | str | None

COST_FORM = "Write it as --cost ACTUAL:PREDICTED=N, or in Python as {(actual, predicted): n}."


class GivenCost(NamedTuple):
    readings: list[tuple[Any, Any]]  # (actual, predicted). A class may hold a colon itself.
    amount: float


@dataclass(frozen=True)
class DecisionOptions(Options):
    """How probabilities become a prediction."""

    threshold: float | None = option("Predict NULL where the probability is under this.")
    positive: Any = option(
        "The class that you are looking for. For --cutoff and lift, the rarest by default."
    )
    cutoff: float | None = option("Predict the positive class when its probability reaches this.")
    cost: GivenCosts = option(
        "What that mistake costs; others cost 1. Predicts the class of least expected cost.",
        metavar="ACTUAL:PREDICTED=N",
        multiple=True,
    )

    def __post_init__(self) -> None:
        for flag, value in ("--threshold", self.threshold), ("--cutoff", self.cutoff):
            require(value is None or 0 < finite_number(value, flag) <= 1, f"{flag} lies in (0, 1].")
        require(
            not (self.given_costs() and self.cutoff),
            "Give --cost or --cutoff, not both: each decides which class is predicted.",
        )

    def given_costs(self) -> list[GivenCost]:
        if isinstance(self.cost, Mapping):
            return [given_cost(mistake, amount) for mistake, amount in self.cost.items()]
        items = [self.cost] if isinstance(self.cost, str) else self.cost or []
        require(isinstance(items, Sequence), COST_FORM)
        costs = []
        for item in items:
            mistake, _, amount = str(item).rpartition("=")
            costs.append(given_cost(mistake, amount))
        return costs


def given_cost(mistake: object, amount: object) -> GivenCost:
    readings = []
    if isinstance(mistake, str):
        colons = [place for place, character in enumerate(mistake) if character == ":"]
        readings = [(mistake[:place], mistake[place + 1 :]) for place in colons]
    elif isinstance(mistake, tuple) and len(mistake) == 2:
        readings = [mistake]
    require(readings, COST_FORM)
    number = finite_number(amount, "--cost")
    require(0 <= number <= 1e15, "A --cost lies between 0 and 1e15.")
    return GivenCost(readings, number)


@dataclass(frozen=True)
class TopClasses(Options):
    """How many classes to predict for each row."""

    top: int | None = option("Give this many classes: the prediction and its runners-up.")

    def __post_init__(self) -> None:
        require(
            self.top is None or self.top in range(1, 21), "--top is a whole number from 1 to 20."
        )

    @property
    def places(self) -> int:
        return int(self.top or 1)
