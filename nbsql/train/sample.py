"""The bounded, repeatable sample on which supervised bins and tan's pairs are chosen."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from nbsql.model.parameters import Edges
from nbsql.model.spec import NOTHING, PRIOR, Spec, Term
from nbsql.pipeline.fast.codes import Code, coded
from nbsql.pipeline.inputs import bind
from nbsql.pipeline.outcomes import outcome_columns
from nbsql.pipeline.raw_data import raw_data
from nbsql.query.constants import numbers
from nbsql.query.expressions import choose
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, Statement, join, sql
from nbsql.train.counting import count
from nbsql.train.training import Training

MOST_ROWS = 50_000
MOST_CELLS = 5_000_000
BASE = 128  # a joint cell's digits in this base are the codes of its features
MOST_AT_ONCE = 300  # terms in one query
PAIRED_VALUES = 100  # a feature with more takes no part in pairs

CountTable = dict[tuple[str | int, ...], dict[str, float]]  # by values or codes, then class


class Sample:
    """Some rows, and the edges that have been settled on them so far."""

    def __init__(self, training: Training, rows: Relation) -> None:
        spec = training.spec
        self.training = training
        self.dialect = rows.dialect
        self.keyed = training.keyed(rows)
        self.size = min(training.labelled_rows, MOST_ROWS, MOST_CELLS / max(1, len(spec.features)))
        self.edges: Edges = {}
        self.class_rows: dict[str, float] = {}  # known once anything has been counted

    def rows(self, most: float = math.inf) -> Relation:
        sample = self.training.sampled(self.keyed, math.ceil(min(self.size, most)))
        return raw_data(sample, self.training.spec)

    def spec_of(self, terms: Sequence[Term]) -> Spec:
        """A spec of these terms alone."""
        spec = self.training.spec
        used = {name for term in terms for name in term.features}
        features = tuple(feature for feature in spec.features if feature.name in used)
        pairs = tuple(term for term in terms if term.given)
        return replace(spec, features=features, pairs=pairs, long=False)

    def count(self, names: Sequence[str]) -> dict[str, CountTable]:
        if not names:
            return {}
        half = len(names) // 2
        edges = sum(len(self.edges.get(name, ())) for name in names)
        if half and edges > self.dialect.tuning.most_compiled_edges:
            return self.count(names[:half]) | self.count(names[half:])
        spec = self.spec_of([Term(name) for name in names])
        (counts,) = count(self.training, self.rows(), spec, [self.edges])
        self.class_rows = counts.of(PRIOR).get((NOTHING, NOTHING), {})
        return {
            name: {(value,): by_class for (value, _), by_class in counts.of(name).items()}
            for name in names
        }

    def count_jointly(self, terms: Sequence[Term]) -> dict[Term, CountTable]:
        """The counts of terms whose features are all `pairable`."""
        if not terms:
            return {}
        if len(terms) > MOST_AT_ONCE:
            first, later = terms[:MOST_AT_ONCE], terms[MOST_AT_ONCE:]
            return self.count_jointly(first) | self.count_jointly(later)
        classes = sorted(self.class_rows)
        tables: list[CountTable] = [{} for _ in terms]
        for number, cell, rank, freq in self.training.session.rows(self.joint(terms, classes)):
            if cell is None or rank is None:
                continue
            term = terms[number - 1]
            codes = codes_in(cell, len(term.features))
            tables[number - 1].setdefault(codes, {})[classes[rank - 1]] = float(freq)
        return dict(zip(terms, tables, strict=True))

    def joint(self, terms: Sequence[Term], classes: Sequence[str]) -> Statement:
        """Rows of the term's number, the cell, the class's rank and freq."""
        rows = self.rows()
        inputs = bind(rows.source, self.spec_of(terms), [self.edges])
        codes = [
            Code.among(one, (str(value) for (value,) in self.singles[name]))
            for name, one in inputs.items()
        ]
        cells = []
        for term in terms:
            places = enumerate(term.features)
            digits = [sql("{} * {}", inputs[name].alias, BASE**place) for place, name in places]
            cells.append(join(digits, " + "))
        rows = coded(rows, codes, {Sql("n"): Sql("1"), **outcome_columns(rows, classes)})
        numbered = numbers(self.dialect, "j", range(1, len(terms) + 1))
        select = rows.render("methods/joint", cell=choose(Sql("j"), cells), terms=numbered)
        return rows.statement("Pairs", select)

    def pairable(self, name: str) -> bool:
        return len(self.edges.get(name) or self.singles[name]) <= PAIRED_VALUES

    @cached_property
    def singles(self) -> dict[str, CountTable]:
        """The counts of the discrete features that vary, the most telling first."""
        features = self.training.spec.features
        tables = self.count([feature.name for feature in features if feature.is_discrete])
        ranked = sorted(tables.items(), key=lambda item: -self.merit(item[1]))
        return {name: table for name, table in ranked if len(table) > 1}

    def merit(self, table: CountTable) -> float:
        """How much better than the prior a table predicts each row's class from the other rows."""
        rows = math.fsum(self.class_rows.values())
        gains = []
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
        chosen = []
        names = set(self.training.spec.by_name)
        for term in terms:
            cost = min(self.cells(term) * len(self.class_rows), int(self.size))
            # A column can be named like a pair of others.
            if self.cells(term) <= most_cells and cost <= budget and term.name not in names:
                chosen.append(term)
                names.add(term.name)
                budget -= cost
        return chosen


@lru_cache(maxsize=50_000)  # the same cells recur in every term and class
def codes_in(cell: int, features: int) -> tuple[int, ...]:
    return tuple(cell // BASE**place % BASE for place in range(features))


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
