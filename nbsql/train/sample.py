"""The bounded, repeatable sample on which bins, pairs and strengths are chosen."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from nbsql.model.parameters import Edges
from nbsql.model.spec import NOTHING, PRIOR, Feature, Spec, Term
from nbsql.pipeline.fast.lookups import Code, values_of
from nbsql.pipeline.score import Scorer
from nbsql.query.inputs import bind, columns_read, labelled
from nbsql.query.source import Source
from nbsql.train.joint import BASE, joint_counts
from nbsql.train.learner import Learner

MOST_ROWS, MOST_CELLS = 50_000, 5_000_000
MOST_AT_ONCE = 300  # terms in one query
PAIRED_VALUES = 100  # a feature with more takes no part in pairs

CountTable = dict[tuple[str | int, ...], dict[str, float]]  # by values or codes, then class


class Sample:
    """Some rows, and the features and edges that have been settled on them so far."""

    def __init__(self, learner: Learner, source: Source) -> None:
        self.learner, spec = learner, learner.spec
        # Tuning needs each row to fall in the same fold in every query.
        self.keyed = source.keyed(columns_read(source, spec), learner.key, spec.method == "tuned")
        self.size = min(learner.rows, MOST_ROWS, MOST_CELLS / max(1, len(spec.features)))
        self.features: dict[str, Feature] = dict(spec.by_name)
        self.edges: Edges = {}
        self.class_rows: dict[str, float] = {}  # known once anything has been counted

    def rows(self, most: float = math.inf) -> Source:
        learner = self.learner
        return labelled(learner.sampled(self.keyed, math.ceil(min(self.size, most))), learner.spec)

    def spec_of(self, terms: Sequence[Term]) -> Spec:
        """A spec of these terms alone."""
        used = {name for term in terms for name in term.features}
        features = tuple(feature for name, feature in self.features.items() if name in used)
        pairs = tuple(term for term in terms if term.given)
        return replace(self.learner.spec, features=features, pairs=pairs, long=False)

    def count(self, names: Sequence[str]) -> dict[str, CountTable]:
        if not names:
            return {}
        most, half = self.keyed.dialect.most_compiled_edges, len(names) // 2
        if half and most < sum(len(self.edges.get(name, ())) for name in names):
            return self.count(names[:half]) | self.count(names[half:])
        spec = self.spec_of([Term(name) for name in names])
        (counts,) = self.learner.count(self.rows(), spec, [self.edges])
        self.class_rows = counts.of(PRIOR).get((NOTHING, NOTHING), {})
        return {name: {key[:1]: n for key, n in counts.of(name).items()} for name in names}

    def count_jointly(self, terms: Sequence[Term]) -> dict[Term, CountTable]:
        """The counts of terms whose features are all `pairable`."""
        if not terms:
            return {}
        if later := terms[MOST_AT_ONCE:]:
            return self.count_jointly(terms[:MOST_AT_ONCE]) | self.count_jointly(later)
        rows, spec, classes = self.rows(), self.spec_of(terms), sorted(self.class_rows)
        codes = {
            name: Code(one, values_of(one, (str(value) for (value,) in self.singles[name])))
            for name, one in bind(rows, spec, [self.edges]).items()
        }
        tables: list[CountTable] = [{} for _ in terms]
        query = joint_counts(rows, Scorer(spec, classes), codes, terms)
        for number, cell, rank, freq in self.learner.session.rows(query):
            if cell is not None and rank is not None:
                digits = tuple(
                    cell // BASE**place % BASE for place in range(len(terms[number - 1].features))
                )
                tables[number - 1].setdefault(digits, {})[classes[rank - 1]] = float(freq)
        return dict(zip(terms, tables, strict=True))

    def pairable(self, name: str) -> bool:
        return len(self.edges.get(name) or self.singles[name]) <= PAIRED_VALUES

    @cached_property
    def singles(self) -> dict[str, CountTable]:
        """The counts of the discrete features that vary, the most telling first."""
        tables = self.count(
            [name for name, feature in self.features.items() if feature.is_discrete]
        )
        ranked = sorted(tables.items(), key=lambda item: -self.merit(item[1]))
        return {name: table for name, table in ranked if len(table) > 1}

    def merit(self, table: CountTable) -> float:
        """How much better than the prior a table predicts each row's class from the other rows."""
        rows, gains = math.fsum(self.class_rows.values()), []
        for by_class in table.values():
            total = max(math.fsum(by_class.values()), 1)
            for label, n in by_class.items():
                odds = max(n - 1, 0) * rows / self.class_rows.get(label, n) + 1
                gains.append(n * math.log(odds / total))
        return round(math.fsum(gains), 6)

    def cells(self, term: Term) -> int:
        return math.prod(len(self.singles[name]) for name in term.features)

    def affordable(self, terms: Iterable[Term], most_cells: int, budget: int) -> list[Term]:
        """The first terms that are small enough, and whose counts together fit the budget."""
        chosen, names = [], set(self.features)
        for term in terms:
            cost = min(self.cells(term) * len(self.class_rows), int(self.size))
            # A column can be named like a pair of others.
            if self.cells(term) <= most_cells and cost <= budget and term.name not in names:
                chosen.append(term)
                names.add(term.name)
                budget -= cost
        return chosen


def summed_over(table: CountTable, position: int) -> CountTable:
    """The table without one of its features."""
    result: CountTable = {}
    for values, by_class in table.items():
        totals = result.setdefault(values[:position] + values[position + 1 :], {})
        for label, n in by_class.items():
            totals[label] = totals.get(label, 0) + n
    return result


def pairs_among(names: Sequence[str]) -> list[Term]:
    """Every pair, those of the first names first."""
    return [Term(first, (last,)) for end, last in enumerate(names) for first in names[:end]]


def entropy(counts: Iterable[float]) -> float:
    """Rows times their entropy, in nats."""
    positive = [n for n in counts if n > 0]
    rows = math.fsum(positive)
    return math.fsum(n * math.log(rows / n) for n in positive)
