"""The spec: which columns a model reads, how it treats each, and how it smooths its counts."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from nbsql.data.columns import Column, Kind, find_column
from nbsql.data.values import key_of
from nbsql.errors import Error, UsageError, listed, notice
from nbsql.options import ModelOptions, names_of, require

Treatment = Literal["category", "bins", "gaussian", "multinomial", "bernoulli"]

PRIOR = "(prior)"  # the attribute under which the classes themselves are counted
NOTHING = "-"  # fills a key that has no meaning, since NULL would not join
MISSING = "(nbsql: missing)"  # the key of NULL under --missing category
PARENT_SEPARATOR = "\x1f"
BY_CHARACTER = " by character"  # follows a family of words in the info table
WORD_ALPHA = 0.1
NUMERIC_KINDS = ("integer", "number", "date", "timestamp")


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
    def is_discrete(self) -> bool:
        return self.treatment in ("category", "bins")

    @property
    def is_numeric(self) -> bool:
        return self.treatment in ("bins", "gaussian")

    @property
    def family(self) -> str:
        """Features of one family are read from their column in the same way."""
        if self.is_words:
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
    strengths: dict[str, float] = field(default_factory=dict)  # by term; 1 where not listed
    bias: dict[str, float] = field(default_factory=dict)
    # In scripts without spaces, each character is a word. Stored digests hash the repr.
    splits_characters: bool = field(default=False, repr=False)

    @cached_property
    def by_name(self) -> dict[str, Feature]:
        return {feature.name: feature for feature in self.features}

    @cached_property
    def terms(self) -> list[Term]:
        return [*(Term(feature.name) for feature in self.features), *self.pairs]

    @cached_property
    def scoring_terms(self) -> list[Term]:
        return [term for term in self.terms if self.strengths.get(term.name, 1)]

    def treated(self, *treatments: Treatment) -> list[str]:
        return [feature.name for feature in self.features if feature.treatment in treatments]

    @property
    def kinds(self) -> dict[str, Kind]:
        """How a data file's columns must be read to match the training rows."""
        weight: dict[str, Kind] = {self.weight: "number"} if self.weight else {}
        return {feature.column: feature.kind for feature in self.features} | weight

    def layout(self, edges: dict[str, tuple[float, ...]]) -> str:
        """A digest of all that a query over the model's tables has built in."""
        facts = [
            self.target_kind.replace("integer", "number"),
            self.missing,
            [(f.name, f.column, f.family, f.treatment) for f in self.features],
            [term.name for term in self.scoring_terms],
            sorted(edges.items()) if self.pairs else None,
        ]
        return digest([*facts, "characters"] if self.splits_characters else facts)

    def rules(self, edges: dict[str, tuple[float, ...]]) -> str:
        """A digest of all that a script which rewrites the weights has built in."""
        return digest(
            [self.layout(edges), replace(self, source="", features=(), target_kind="text")]
        )


def digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def wanted_kinds(options: ModelOptions) -> dict[str, Kind]:
    """The kinds that the options ask for, where a file leaves the kind open."""
    numbers = [*names_of(options.numeric), *names_of(options.gaussian), *options.given_edges()]
    texts = names_of(options.text)
    return {
        **dict.fromkeys(texts, "text"),
        **dict.fromkeys([*numbers, *names_of(options.weight and [options.weight])], "number"),
    }


def build_spec(
    options: ModelOptions,
    source: str,
    target: Column,
    columns: Sequence[Column],
    keys: Collection[str] = (),
    long: bool = False,
) -> Spec:
    """Choose the features among `columns`. `keys` are the columns that only name a row."""
    if target.kind in ("other", "timestamp") or target.form in ("duration", "money"):
        raise Error(f"The target {target.name!r} is not of a type that can hold classes.")

    def named(names: Sequence[str]) -> list[str]:
        return [find_column(name, columns, source).name for name in names]

    asked: dict[str, Treatment] = {}
    requests: list[tuple[Sequence[str], Treatment]] = [
        (names_of(options.categorical), "category"),
        ([*names_of(options.numeric), *options.given_edges()], "bins"),
        (names_of(options.gaussian), "gaussian"),
        (
            names_of(options.text),
            "bernoulli" if options.text_model == "bernoulli" else "multinomial",
        ),
    ]
    for names, treatment in requests:
        for name in named(names):
            if asked.setdefault(name, treatment) != treatment:
                agree = (asked[name], treatment) == ("bins", "gaussian")
                require(agree, f"The options ask for two treatments of the column {name!r}.")
                asked[name] = treatment
    weight = named([options.weight])[0] if options.weight else None
    chosen = named(names_of(options.features))
    misused = target.name in (*chosen, weight) or asked.get(target.name, "category") != "category"
    require(not misused, f"The target {target.name!r} cannot also be a feature or a weight.")
    if chosen:
        chosen += named(names_of(options.text))
    left_out = {target.name, weight, *named(names_of(options.exclude))}
    left_out |= {key for key in keys if key not in chosen and key not in asked}

    features, uncountable = [], []
    for column in columns:
        if column.name in left_out or (chosen and column.name not in chosen):
            continue
        if column.kind != "other":
            features.append(feature_of(column, asked.get(column.name)))
        elif column.name in chosen or column.name in asked:
            raise Error(f"The column {column.name!r} is of a type that cannot be counted.")
        else:
            uncountable.append(column.name)
    if uncountable:
        notice(f"Left out {listed(uncountable)}: the type cannot be counted.")
    if not features and not long:
        raise Error(f"{source} has no column to learn from besides the target {target.name!r}.")
    if any(feature.name == PRIOR for feature in features):
        raise UsageError(f"A feature cannot be called {PRIOR!r}. Rename it or --exclude it.")

    return Spec(
        source=source,
        target=target.name,
        target_kind="text" if target.form == "time" else target.kind,
        features=tuple(features),
        long=long and not chosen,
        excluded=tuple(names_of(options.exclude)) if long else (),
        method=options.method,
        smoothing=options.smoothing or "floor",
        floor=float(options.floor),
        alpha=float(options.alpha or 1),
        word_smoothing=options.smoothing or "laplace",
        word_alpha=float(options.alpha or (1 if options.smoothing else WORD_ALPHA)),
        uniform=options.priors == "uniform",
        priors={
            key_of(label, target.kind, "--priors") or "": share
            for label, share in options.given_priors().items()
        },
        missing="category" if options.method == "tuned" else options.missing,
        weight=weight,
        splits_characters=any(feature.is_words for feature in features),
    )


def feature_of(column: Column, asked: Treatment | None) -> Feature:
    is_measure = column.kind in NUMERIC_KINDS and not column.categorical
    treatment = asked or ("bins" if is_measure else "category")
    kind = column.kind
    if treatment in ("multinomial", "bernoulli") or (treatment, column.form) == (
        "category",
        "time",
    ):
        kind = "text"
    elif treatment != "category" and kind not in NUMERIC_KINDS:
        kind = "number"
    return Feature(column.name, column.name, kind, treatment)
