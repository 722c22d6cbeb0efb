"""The options that the command line and the Python API share, checked once, here."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import pairwise
from typing import Any, Self

from nbsql.data import values
from nbsql.errors import UsageError, not_found

Names = Sequence[str] | str | None


def option(help: str, default: Any = None, **facts: Any) -> Any:
    """A field that the command line turns into a flag."""
    return field(default=default, metadata={"help": help, **facts})


def names_of(names: Names) -> list[str]:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",") if name.strip()]
    return (
        [str(name) for name in names]
        if isinstance(names, Iterable)
        else [str(names)] * (names is not None)
    )


def finite_number(value: object, flag: str) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise UsageError(f"{flag} needs a number, not {value!r}.")
    return number


def edge_of(text: str) -> float:
    is_date = re.match(r"\d{4}-\d\d-\d\d", text)
    return finite_number(values.number_of(text, "date", "--edges") if is_date else text, "--edges")


def require(condition: object, message: str) -> None:
    if not condition:
        raise UsageError(message)


def pairs_of(items: Sequence[str], separator: str, form: str) -> dict[str, str]:
    split = [item.rpartition(separator) for item in items]
    require(all(name for name, _, _ in split), f"Write it as {form}.")
    return {name.strip(): value for name, _, value in split}


@dataclass(frozen=True)
class Options:
    @classmethod
    def take(cls, given: dict[str, Any]) -> Self:
        """Remove this group's options from `given`."""
        own = {each.name: given.pop(each.name) for each in fields(cls) if each.name in given}
        for each in fields(cls):
            choices, value = each.metadata.get("choices"), own.get(each.name)
            flag = "--" + each.name.replace("_", "-")
            if choices and value is not None:
                require(value in choices, f"{flag} is one of {', '.join(choices)}, not {value!r}.")
        # NumPy's scalars and arrays become Python's own.
        own = {name: getattr(v, "tolist", lambda v=v: v)() for name, v in own.items()}
        return cls(**{name: value for name, value in own.items() if value is not None})


def refuse_unknown(given: Mapping[str, object], *groups: type[Options]) -> None:
    for name in given:
        known = [each.name for group in groups for each in fields(group)]
        raise UsageError(str(not_found("option", name, known)))


@dataclass(frozen=True)
class RowOptions(Options):
    """Which rows to read."""

    table: str | None = option("A table or view, as [schema.]name.")
    query: str | None = option("A SELECT, in place of --table.")
    where: str | None = option("A SQL condition on the rows.")
    id: Names = option("The column or columns that name a row.")
    long: Names = option("Rows are vertical, in these three columns.", metavar="ID,ATTRIBUTE,VALUE")

    def __post_init__(self) -> None:
        require(not (self.table and self.query), "Give --table or --query, not both.")
        require(
            len(names_of(self.long)) in (0, 3), "--long takes three columns: ID,ATTRIBUTE,VALUE."
        )


@dataclass(frozen=True)
class ModelOptions(Options):
    """What to learn."""

    target: str = option("The column that holds the class.", "")
    features: Names = option("Use only these columns.")
    exclude: Names = option("Leave these columns out.")
    numeric: Names = option("Treat these columns as numbers.")
    categorical: Names = option("Treat these columns as categories.")
    gaussian: Names = option("Use a normal density for these columns, in place of bins.")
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
    edges: Mapping[str, Sequence[float]] | Sequence[str] | str | None = option(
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
        "naive is the articles' model; tan and tuned add pairs of features.",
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
        require(
            self.method != "tuned" or self.smoothing != "none",
            "--method tuned cannot weigh a probability of zero. Leave out --smoothing none.",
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
            self.text,
        )
        return [*(name for names in lists for name in names_of(names)), *self.given_edges()]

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
    output: str | None = option("Write this CSV, Parquet or xlsx file.")
    replace: bool = option("Overwrite what is there.", False)

    def __post_init__(self) -> None:
        given = [place for place in (self.into, self.view, self.output) if place]
        require(len(given) < 2, "Give only one of --into, --view and --output.")


@dataclass(frozen=True)
class ScoreColumns(Options):
    """The extra columns of a prediction."""

    probabilities: bool = option("Add p_<class> for each class.", False)
    scores: bool = option("Add score_<class>: the log prior plus the log-sum.", False)


@dataclass(frozen=True)
class SplitOptions(Options):
    """Which rows are held out."""

    holdout: float | None = option("A share, or a whole number of rows. Default: 0.25.")
    repeats: int = option("How many holdouts to draw.", 1)
    folds: int | None = option("Cross-validate with this many folds.")
    test: Any = option("Score this table or file in place of a holdout.")
    test_where: str | None = option(
        "Score the rows that meet this, and train on the others.", metavar="SQL"
    )
    group: Names = option(
        "Rows that share a value here stay on one side of every split.", metavar="COL"
    )
    seed: int = option("The split is a function of this.", 0)

    def __post_init__(self) -> None:
        ways = [self.holdout, self.folds, self.test, self.test_where]
        require(
            sum(way is not None for way in ways) < 2,
            "Give only one of --holdout, --folds, --test and --test-where.",
        )
        require(self.test_where != "", "--test-where needs a condition.")
        require(
            self.test is None or not self.group,
            "--group keeps rows together in a split, and --test makes none. Use --test-where.",
        )
        require(self.repeats in range(1, 10_001), "--repeats is a whole number from 1 to 10000.")
        require(
            self.repeats == 1 or all(way is None for way in ways[1:]),
            "--repeats goes with --holdout.",
        )
        require(self.folds in (None, *range(2, 1001)), "--folds is a whole number from 2 to 1000.")
        size = finite_number(self.size, "--holdout")
        require(
            0 < size < 1 or (size >= 1 and size.is_integer()),
            "--holdout is a share between 0 and 1, or a whole number of rows.",
        )

    @property
    def size(self) -> float:
        return 0.25 if self.holdout is None else self.holdout

    @property
    def count(self) -> int:
        return self.folds or self.repeats
