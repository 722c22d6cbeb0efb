"""Refuses a model that is too large, or that the engine could not hold exactly."""

from collections import Counter

from nbsql.errors import Error
from nbsql.model.parameters import MOST_VALUES, MOST_WEIGHTS, Parameters
from nbsql.query.facts import Limits


def refuse_size(name: str, values: int, classes: int) -> None:
    if values > MOST_VALUES or values * classes > MOST_WEIGHTS:
        raise Error(
            f"{name!r} has {values:,} different values. The limits are {MOST_VALUES:,} values in a"
            f" feature and {MOST_WEIGHTS:,} values times classes in a model. Leave it out with"
            " --exclude, or group its values in a --query."
        )


def check_limits(parameters: Parameters, limits: Limits) -> None:
    cells, classes = parameters.counts.size(), len(parameters.classes)
    if cells > MOST_VALUES or cells * classes > MOST_WEIGHTS:
        check_values(parameters)
    if limits.category_length:
        check_lengths(parameters, limits.category_length)


def check_values(parameters: Parameters) -> None:
    classes = len(parameters.classes)
    sizes = Counter({name: len(own) for name, own in parameters.counts.by_attribute.items()})
    [(name, largest)] = sizes.most_common(1)
    refuse_size(name, largest, classes)
    if sizes.total() * classes > MOST_WEIGHTS:
        raise Error(
            f"The model would pass the limit of {MOST_WEIGHTS:,} values times classes."
            f" Its largest feature is {name!r}; leave some out with --exclude."
        )


def check_lengths(parameters: Parameters, longest: int) -> None:
    for attribute, value, given, label in parameters.counts.freq:
        if max(len(value), len(given), len(label)) >= longest:
            name = parameters.spec.target if len(label) >= longest else attribute
            raise Error(
                f"{name!r} has a value of {longest} characters or more, which this engine cannot"
                " compare exactly. Leave it out with --exclude, or shorten it in a --query."
            )
