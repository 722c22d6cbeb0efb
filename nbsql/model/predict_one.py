"""Scores one row in Python, by adding up a model's weights."""

import difflib
import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC
from typing import Any

from nbsql.data import values
from nbsql.data.columns import match_name
from nbsql.data.float32 import as_meant
from nbsql.errors import not_found
from nbsql.model.deciding import Rule
from nbsql.model.parameters import RULED_OUT, Weights
from nbsql.model.spec import MISSING, NOTHING, PARENT_SEPARATOR, Feature, Spec, Term
from nbsql.options import require


@dataclass(frozen=True)
class Prediction:
    predicted: Any  # None if every class is ruled out, or under the threshold
    probability: float | None
    probabilities: dict[Any, float]
    scores: dict[Any, float]
    unseen: tuple[str, ...] = ()  # the columns whose values training never saw


def by_column(row: Mapping[str, Any], columns: list[str]) -> Mapping[str, Any]:
    """A column that is left out is missing, unless a stray name looks like its misspelling."""
    require(hasattr(row, "items"), "A row is a mapping of column names to values.")
    if all(column in row for column in columns):
        return row
    result = {match_name(str(name), columns) or str(name): value for name, value in row.items()}
    absent = [column for column in columns if column not in result]
    for name in result.keys() - set(columns):
        if len(absent) == len(columns) or difflib.get_close_matches(name, absent, cutoff=0.7):
            raise not_found("feature", name, absent, "the model")
    return result


def calendar_key(feature: Feature, value: Any) -> str | None:
    if not feature.reads_dates:  # a time of day
        seconds = values.number_of(value, feature.kind, feature.column)
        return None if seconds is None else str(int(seconds // 3600) % 24)
    moment = values.moment_of(value, feature.column)
    if moment is None:
        return None
    # The calendar repeats every 400 years. A zone could take year 1 or 9999 out of Python's range.
    moment = moment.replace(year=2000 + moment.year % 400).astimezone(UTC)
    parts = {"month": moment.month, "weekday": moment.isoweekday(), "hour": moment.hour}
    return str(parts[feature.treatment])


class SingleScorer:
    def __init__(self, weights: Weights, spec: Spec) -> None:
        self.weights = weights
        self.spec = spec
        self.edges = weights.parameters.edges
        self.columns = list(dict.fromkeys(feature.column for feature in spec.features))
        self.labels = [values.value_of(label, spec.target_kind) for label in weights.classes]
        self.likeliest = Rule(weights.classes)
        self.discrete = [feature for feature in spec.features if feature.is_discrete]
        self.others = [feature for feature in spec.features if not feature.is_discrete]
        self.tables: list[tuple[Term, Mapping[tuple[Any, Any], list[float]]]] = [
            (term, weights.cells.get(term.name, {}))
            for term in spec.scoring_terms
            if spec.by_name[term.feature].is_discrete
        ]
        self.known = self.known_keys()

    def known_keys(self) -> list[tuple[str, str, set[str | None]]]:
        """The name, column and keys of each feature that a value can be new to."""
        used = {name for term in self.spec.scoring_terms for name in term.features}
        result = []
        for feature in self.discrete:
            seen = {key for key, _ in self.weights.parameters.counts.of(feature.name)} - {MISSING}
            bins = len(self.edges.get(feature.name, ())) + 1
            if feature.name in used and (feature.treatment != "bins" or len(seen) < bins):
                result.append((feature.name, feature.column, {*seen, MISSING, None}))
        return result

    def key(self, feature: Feature, value: Any) -> str | None:
        if feature.treatment == "category":
            key = self.category(feature, value)
        elif feature.is_calendar:
            key = calendar_key(feature, value)
        else:
            number = self.number(feature, value)
            key = None if number is None else str(bisect_left(self.edges[feature.name], number) + 1)
        return MISSING if key is None and self.spec.missing == "category" else key

    def category(self, feature: Feature, value: Any) -> str | None:
        key = values.key_of(value, feature.kind, feature.column)
        if key is None or isinstance(value, str):
            return key
        known = self.weights.parameters.counts.of(feature.name)
        if (key, NOTHING) in known:
            return key
        truth = values.TRUTH.get(key.lower())
        if truth and feature.kind == "text":
            spellings = values.truth_keys(each for each, _ in known) or (key, key)
            return spellings[0] if truth == "true" else spellings[1]
        if values.NUMBER.fullmatch(key) and "." in key:
            return values.key_of(as_meant(float(value)), "number", feature.column)
        return key

    def number(self, feature: Feature, value: Any) -> float | None:
        number = values.number_of(value, feature.kind, feature.column)
        return None if number is None else as_meant(number)

    def addends(self, feature: Feature, value: Any) -> list[list[float] | None]:
        table = self.weights.cells.get(feature.name)
        if not table or values.is_missing(value, feature.kind):
            return []
        if feature.is_words:
            text = values.spaced(str(value)) if self.spec.splits_characters else str(value)
            words = values.words_of(text)
            keys = words if feature.treatment == "multinomial" else [NOTHING, *set(words)]
            return [table.get((key, NOTHING)) for key in keys]
        number = self.number(feature, value)
        if number is None:
            return []
        x, gaussians = number - self.edges[feature.name][0], self.weights.gaussians[feature.name]
        return [
            table[NOTHING, NOTHING],
            [-curve * (x - mean) * (x - mean) for mean, curve in gaussians],
        ]

    def scores(self, row: Mapping[str, Any]) -> tuple[list[float], tuple[str, ...]]:
        """With the columns whose values are unseen. A text is, if all of its words are."""
        keys = {each.name: self.key(each, row.get(each.column)) for each in self.discrete}
        unseen = [column for name, column, known in self.known if keys[name] not in known]
        addends: list[list[float] | None] = [self.weights.prior]
        for term, table in self.tables:
            given = NOTHING
            if term.given:
                parents = [keys[name] for name in term.given]
                if None in parents:
                    continue
                given = PARENT_SEPARATOR.join(map(str, parents))
            addends.append(table.get((keys[term.feature], given)))
        for feature in self.others:
            own = self.addends(feature, row.get(feature.column))
            addends += own
            words = own[1:] if feature.treatment == "bernoulli" else own  # less the text's own
            if words and not any(words):
                unseen.append(feature.column)
        by_class = zip(*filter(None, addends), strict=True)
        return [sum(weights) for weights in by_class], tuple(
            dict.fromkeys(unseen)
        ) if unseen else ()

    def predict(self, row: Mapping[str, Any], rule: Rule | None = None) -> Prediction:
        rule = rule or self.likeliest
        scores, unseen = self.scores(by_column(row, self.columns))
        best = max(scores)
        shown = [score if score > RULED_OUT / 2 else -math.inf for score in scores]
        by_label = dict(zip(self.labels, shown, strict=True))
        if best < RULED_OUT / 2:
            return Prediction(None, None, probabilities={}, scores=by_label, unseen=unseen)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        chosen = rule.chosen(scores, odds)
        probability = odds[chosen] / total
        predicted = self.labels[chosen] if rule.is_sure(probability) else None
        probabilities = {label: each / total for label, each in zip(self.labels, odds, strict=True)}
        return Prediction(predicted, probability, probabilities, by_label, unseen)
