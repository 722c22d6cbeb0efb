"""The options that say what to learn, and where a model is kept."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from nbsql.data import values
from nbsql.options.group import Options, option
from nbsql.options.parsing import Names, finite_number, names_of, pairs_of, require

PathName = str | os.PathLike[str]
GivenEdges = Mapping[str, Sequence[float | str]] | Sequence[str] | str | None


@dataclass(frozen=True)
class ModelChoice(Options):
    """Which model."""

    model: PathName | None = option("A model's name, for tables, or a file ending in .json.")


@dataclass(frozen=True)
class Overwriting(Options):
    """Whether a model may take the place of another."""

    replace: bool = option("Overwrite a model of something else.", default=False)


@dataclass(frozen=True)
class ModelOptions(Options):
    """What to learn."""

    target: str = option("The column that holds the class.", "")
    features: Names = option("Use only these columns.")
    exclude: Names = option("Leave these columns out.")
    numeric: Names = option("Treat these columns as numbers.")
    categorical: Names = option("Treat these columns as categories.")
    gaussian: Names = option("Use a normal density for these columns, in place of bins.")
    calendar: Names = option(
        "Use the month, weekday and hour of these dates and times, in place of bins."
    )
    text: Names = option("Use the words of these columns.")
    text_model: str = option(
        "Count every use of a word, or only its presence.",
        "multinomial",
        choices=("multinomial", "bernoulli"),
    )
    binning: str = option(
        "How numbers are cut into bins.", "quantile", choices=("quantile", "width", "supervised")
    )
    bins: int = option("How many bins.", 10)
    edges: GivenEdges = option(
        "Set a column's bin edges outright.", metavar="COL=64,71", multiple=True
    )
    smoothing: str | None = option(
        "What a count of zero is worth. Default: floor, and laplace for words.",
        choices=("floor", "fixed-floor", "laplace", "mccaffrey", "none"),
    )
    floor: float = option("The floor's probability.", 0.001)
    alpha: float | None = option("Laplace's added count. Default: 1.")
    priors: Mapping[Any, float] | str = option(
        "Class probabilities.", "observed", metavar="observed|uniform|a=0.3,b=0.7"
    )
    missing: str = option("What a NULL means.", "skip", choices=("skip", "category"))
    weight: str | None = option("A row counts as many times as this column says.")
    method: str = option(
        "naive is the articles' model, and tan adds pairs. tuned is the most accurate, with the"
        " truest probabilities.",
        "naive",
        choices=("naive", "tan", "tuned"),
    )

    def __post_init__(self) -> None:
        object.__setattr__(self, "target", str(self.target))  # a frame may number its columns
        require(self.text or self.text_model == "multinomial", "--text-model goes with --text.")
        require(self.bins in range(2, 1001), "--bins is a whole number from 2 to 1000.")
        require(0 < finite_number(self.floor, "--floor") < 1, "--floor lies between 0 and 1.")
        require(
            self.alpha is None or finite_number(self.alpha, "--alpha") > 0, "--alpha is above 0."
        )
        require(
            self.alpha is None or self.smoothing == "laplace" or self.text,
            "--alpha has no effect without --smoothing laplace.",
        )
        require(
            self.text_model != "bernoulli" or self.smoothing in (None, "laplace"),
            "--text-model bernoulli needs laplace smoothing.",
        )
        self.given_edges()
        self.given_priors()

    @property
    def searches(self) -> bool:
        """Whether Python has choices to make between one query and the next."""
        return self.method != "naive" or self.binning == "supervised"

    @property
    def named(self) -> list[str]:
        """Every column that an option other than --target and --weight names."""
        lists = (
            self.features,
            self.exclude,
            self.numeric,
            self.categorical,
            self.gaussian,
            self.calendar,
            self.text,
        )
        listed = [name for names in lists for name in names_of(names)]
        return listed + list(self.given_edges())

    def given_edges(self) -> dict[str, tuple[float, ...]]:
        given: Any = [self.edges] if isinstance(self.edges, str) else self.edges or {}
        if not isinstance(given, Mapping):
            given = pairs_of(given, "=", "--edges COL=64,71")
        result = {name: tuple(map(edge_of, names_of(edges))) for name, edges in given.items()}
        for name, edges in result.items():
            rising = edges and all(low < high for low, high in pairwise(edges))
            require(rising, f"The --edges of {name!r} must be numbers in rising order.")
        return result

    def given_priors(self) -> dict[Any, float]:
        if self.priors in ("observed", "uniform"):
            return {}
        given: Any = self.priors
        if isinstance(given, str):
            given = pairs_of(names_of(given), "=", "--priors observed, uniform or a=0.3,b=0.7")
        shares = {label: finite_number(share, "--priors") for label, share in given.items()}
        require(
            abs(sum(shares.values()) - 1) < 1e-3 and min(shares.values()) > 0,
            "--priors must each be above 0, and add up to 1.",
        )
        return shares


def edge_of(text: str) -> float:
    is_date = re.match(r"\d{4}-\d\d-\d\d", text)
    return finite_number(values.number_of(text, "date", "--edges") if is_date else text, "--edges")
