"""What each mistake costs, in the model's own classes."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from nbsql.data.columns import Kind
from nbsql.data.values import key_of
from nbsql.errors import Error, UsageError, not_found
from nbsql.options import DecisionOptions, require


class Mistake(NamedTuple):
    actual: str
    predicted: str


Costs = Mapping[Mistake, float]  # those that were given


def costs_of(options: DecisionOptions, kind: Kind, classes: Collection[str]) -> Costs:
    """`classes` is empty where only the database knows them."""
    costs = {}
    for readings, amount in options.given_costs():
        mistake = mistake_among(readings, kind, classes)
        spelt = f"{mistake.actual}:{mistake.predicted}"
        require(mistake.actual != mistake.predicted, f"--cost {spelt} is not a mistake.")
        require(mistake not in costs, f"--cost {spelt} is given twice.")
        costs[mistake] = amount
    return costs


def cost_of(costs: Costs, actual: str, predicted: str) -> float:
    return 0.0 if actual == predicted else costs.get(Mistake(actual, predicted), 1.0)


def mistake_among(readings: list[tuple[Any, Any]], kind: Kind, classes: Collection[str]) -> Mistake:
    def read(actual: object, predicted: object) -> Mistake:
        return Mistake(class_named(actual, kind, classes), class_named(predicted, kind, classes))

    if len(readings) == 1:
        return read(*readings[0])
    possible = []
    for reading in readings:
        with suppress(Error):
            possible.append(read(*reading))
    if len(possible) != 1:
        spelt = ":".join(readings[0])
        raise UsageError(
            f"It is not clear which two classes --cost {spelt} names."
            " In Python, write cost={(actual, predicted): n}."
        )
    return possible[0]


def class_named(name: object, kind: Kind, classes: Collection[str]) -> str:
    key = key_of(name, kind, "--cost")
    if key is None or (classes and key not in classes):
        raise not_found("class", str(name), classes)
    return key
