"""From the options and a table's columns to a spec."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from nbsql.data.columns import Column, Kind, find_column
from nbsql.data.values import key_of
from nbsql.errors import Error, UsageError, listed, notice
from nbsql.model.spec import CALENDAR, PRIOR, WORD_ALPHA, Feature, Spec, Treatment
from nbsql.options import ModelOptions, Names, names_of, require

NUMERIC_KINDS = ("integer", "number", "date", "timestamp")


def wanted_kinds(options: ModelOptions) -> dict[str, Kind]:
    """The kinds that the options ask for, where a file leaves the kind open."""
    kinds: dict[str, Kind] = dict.fromkeys(names_of(options.text), "text")
    numbers = names_of(options.numeric) + names_of(options.gaussian) + list(options.given_edges())
    if options.weight:
        numbers.append(options.weight)
    for name in numbers:
        kinds[name] = "number"
    return kinds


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
        raise Error(
            f"The target {target.name!r} is not of a type that can hold classes."
            " Convert it to text, a number or a date without a time."
        )
    choice = Choice(options, source, columns)
    features = choice.features(target, keys)
    if not features and not long:
        raise Error(f"{source} has no column to learn from besides the target {target.name!r}.")
    if any(feature.name == PRIOR for feature in features):
        raise UsageError(f"A feature cannot be called {PRIOR!r}. Rename it or --exclude it.")

    return Spec(
        source=source,
        target=target.name,
        target_kind="text" if target.form == "time" else target.kind,
        features=tuple(features),
        long=long and not choice.chosen,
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
        missing=options.missing,
        weight=choice.weight,
        splits_characters=any(feature.is_words for feature in features),
    )


class Choice:
    """What the options say of each column, by the columns' own names."""

    def __init__(self, options: ModelOptions, source: str, columns: Sequence[Column]) -> None:
        self.options = options
        self.source = source
        self.columns = columns
        self.treatments = self.asked_treatments()
        self.calendar = self.asked_calendar()
        self.weight = self.named([options.weight])[0] if options.weight else None
        self.chosen = self.named(options.features)  # if any, no others

    def named(self, names: Names) -> list[str]:
        return [find_column(name, self.columns, self.source).name for name in names_of(names)]

    def asked_treatments(self) -> dict[str, Treatment]:
        options = self.options
        words: Treatment = "bernoulli" if options.text_model == "bernoulli" else "multinomial"
        requests: dict[Treatment, Names] = {
            "category": options.categorical,
            "bins": names_of(options.numeric) + list(options.given_edges()),
            "gaussian": options.gaussian,
            words: options.text,
        }
        asked: dict[str, Treatment] = {}
        for treatment, names in requests.items():
            for name in self.named(names):
                earlier = asked.get(name, treatment)
                agree = earlier == treatment or (earlier, treatment) == ("bins", "gaussian")
                require(agree, f"The options ask for two treatments of the column {name!r}.")
                asked[name] = treatment
        return asked

    def asked_calendar(self) -> list[str]:
        names = self.named(self.options.calendar)
        for name in names:
            require(
                name not in self.treatments,
                f"The options ask for two treatments of the column {name!r}.",
            )
        return names

    def features(self, target: Column, keys: Collection[str]) -> list[Feature]:
        is_input = target.name in (*self.chosen, *self.calendar, self.weight)
        require(
            not is_input and self.treatments.get(target.name, "category") == "category",
            f"The target {target.name!r} cannot also be a feature or a weight.",
        )
        chosen = self.chosen + self.named(self.options.text) if self.chosen else []
        asked_for = {*chosen, *self.treatments, *self.calendar}
        left_out = {target.name, self.weight, *self.named(self.options.exclude)}
        left_out.update(key for key in keys if key not in asked_for)

        features: list[Feature] = []
        uncountable = []
        for column in self.columns:
            if column.name in left_out or (chosen and column.name not in chosen):
                continue
            if column.name in self.calendar:
                taken = {each.name for each in self.columns} | {each.name for each in features}
                features += calendar_of(column, taken)
            elif column.kind != "other":
                features.append(feature_of(column, self.treatments.get(column.name)))
            elif column.name in asked_for:
                raise Error(f"The column {column.name!r} is of a type that cannot be counted.")
            else:
                uncountable.append(column.name)
        if uncountable:
            notice(f"Left out {listed(uncountable)}: the type cannot be counted.")
        return features


def feature_of(column: Column, asked: Treatment | None) -> Feature:
    is_measure = column.kind in NUMERIC_KINDS and not column.categorical
    treatment = asked or ("bins" if is_measure else "category")
    is_time_as_category = treatment == "category" and column.form == "time"
    kind = column.kind
    if treatment in ("multinomial", "bernoulli") or is_time_as_category:
        kind = "text"
    elif treatment != "category" and kind not in NUMERIC_KINDS:
        kind = "number"
    return Feature(column.name, column.name, kind, treatment)


def calendar_of(column: Column, taken: Collection[str]) -> list[Feature]:
    """What --calendar makes of a column."""
    whole = Feature(column.name, column.name, column.kind, "bins")
    if column.form == "time" or column.in_seconds:
        return [part_of(whole, "hour", taken)]
    if column.kind == "text":  # only its cells can tell if they are dates, and have times
        return calendar_features(replace(whole, kind="timestamp"), taken)
    if column.kind not in ("date", "timestamp"):
        raise not_for_calendar(column.name)
    return calendar_features(whole, taken)


def not_for_calendar(name: str) -> Error:
    return Error(
        f"--calendar needs dates or times, which {name!r} does not hold."
        " Convert it in a --query, or take it out of --calendar."
    )


def calendar_features(feature: Feature, taken: Collection[str]) -> list[Feature]:
    """The month, weekday and any hour of a feature's column. Only dates and timestamps have any."""
    if not feature.reads_dates:
        return []
    parts = [part for part in CALENDAR if part != "hour" or feature.kind == "timestamp"]
    return [part_of(feature, part, taken) for part in parts]


def part_of(feature: Feature, part: Treatment, taken: Collection[str]) -> Feature:
    name, number = f"{feature.column} ({part})", 1
    while name in taken:
        number += 1
        name = f"{feature.column} ({part} {number})"
    return Feature(name, feature.column, feature.kind, part)
