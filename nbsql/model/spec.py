"""The spec: which columns a model reads, how it treats each, and how it smooths its counts."""

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Literal

from nbsql.data.columns import Kind

Treatment = Literal[
    "category", "bins", "gaussian", "multinomial", "bernoulli", "month", "weekday", "hour"
]

# The numbers that each part of a date can be, whose text is its key. Monday is 1.
CALENDAR: dict[Treatment, range] = {
    "month": range(1, 13),
    "weekday": range(1, 8),
    "hour": range(24),
}

PRIOR = "(prior)"  # the attribute under which the classes themselves are counted
NOTHING = "-"  # fills a key that has no meaning, since NULL would not join
MISSING = "(nbsql: missing)"  # the key of NULL under --missing category
SHOWN_MISSING = "(missing)"
PARENT_SEPARATOR = "\x1f"
BY_CHARACTER = " by character"  # follows a family of words in the info table
WORD_ALPHA = 0.1
READ = ("source", "target", "target_kind", "features", "pairs")


@dataclass(frozen=True)
class Feature:
    name: str
    column: str
    kind: Kind
    treatment: Treatment

    @property
    def is_words(self) -> bool:
        return self.treatment in ("multinomial", "bernoulli")

    @property
    def is_calendar(self) -> bool:
        """Whether it is the month, weekday or hour of its column."""
        return self.treatment in CALENDAR

    @property
    def is_discrete(self) -> bool:
        return self.treatment in ("category", "bins") or self.is_calendar

    @property
    def is_numeric(self) -> bool:
        return self.treatment in ("bins", "gaussian")

    @property
    def reads_dates(self) -> bool:
        return self.kind in ("date", "timestamp")

    @property
    def family(self) -> str:
        """Features of one family are read from their column in the same way."""
        if self.is_words or self.is_calendar:
            return self.treatment
        return {"integer": "number", "timestamp": "date"}.get(self.kind, self.kind)


@dataclass(frozen=True)
class Term:
    """One addend of a score: a feature alone, or a feature given others."""

    feature: str
    given: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.feature} | {', '.join(self.given)}" if self.given else self.feature

    @property
    def features(self) -> tuple[str, ...]:
        return (self.feature, *self.given)


@dataclass(frozen=True)
class Spec:
    source: str
    target: str
    target_kind: Kind
    features: tuple[Feature, ...]
    long: bool = False  # any attribute that is not listed is a category
    excluded: tuple[str, ...] = ()  # but for these
    method: str = "naive"
    smoothing: str = "floor"
    floor: float = 0.001
    alpha: float = 1.0
    word_smoothing: str = "laplace"
    word_alpha: float = WORD_ALPHA
    uniform: bool = False
    priors: dict[str, float] = field(default_factory=dict)
    missing: str = "skip"
    weight: str | None = None
    pairs: tuple[Term, ...] = ()
    unscored: tuple[str, ...] = ()  # features with no weights of their own, which serve in pairs
    splits_characters: bool = False  # in scripts without spaces, each character is a word

    @cached_property
    def by_name(self) -> dict[str, Feature]:
        return {feature.name: feature for feature in self.features}

    @cached_property
    def terms(self) -> list[Term]:
        return [*(Term(feature.name) for feature in self.features), *self.pairs]

    @cached_property
    def scoring_terms(self) -> list[Term]:
        return [term for term in self.terms if term.name not in self.unscored]

    def settings(self) -> dict[str, object]:
        """All fields but those that say what the model reads."""
        return {
            each.name: getattr(self, each.name) for each in fields(self) if each.name not in READ
        }

    def default_of(self, setting: str) -> object:
        return getattr(type(self)(self.source, self.target, self.target_kind, ()), setting)

    def treated(self, *treatments: Treatment) -> list[str]:
        return [feature.name for feature in self.features if feature.treatment in treatments]

    @property
    def numeric(self) -> list[str]:
        """The features that have edges, or a centre."""
        return self.treated("bins", "gaussian")

    @property
    def texts(self) -> list[str]:
        """The features whose words are counted."""
        return self.treated("multinomial", "bernoulli")

    @property
    def calendar(self) -> list[Feature]:
        return [feature for feature in self.features if feature.is_calendar]

    @property
    def kinds(self) -> dict[str, Kind]:
        """How a data file's columns must be read to match the training rows."""
        weight: dict[str, Kind] = {self.weight: "number"} if self.weight else {}
        return {feature.column: feature.kind for feature in self.features} | weight


def keys_in(value: str, given: str, features: int) -> list[str]:
    """The key of each of a term's features, from the two texts that its counts are kept under."""
    if features == 0:  # the prior
        return []
    if features == 1:
        return [value]
    return [value, *given.split(PARENT_SEPARATOR, features - 2)]
