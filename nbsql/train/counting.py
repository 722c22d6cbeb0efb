"""Has the database count the rows, and brings the counts back."""

from bisect import bisect_left
from collections.abc import Sequence

from nbsql.model.parameters import Counts, Edges
from nbsql.model.spec import MISSING, PRIOR, Spec
from nbsql.pipeline.fast.attr_class import fast_attr_class
from nbsql.pipeline.fast.bundles import SMALL, Guesses
from nbsql.pipeline.shape import COUNT_COLUMNS, Shape
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql
from nbsql.query.stages import select_from
from nbsql.train.training import Training


def counting_queries(
    training: Training, rows: Relation, spec: Spec, edges: Sequence[Edges], splits: int = 1
) -> list[Relation]:
    classes = max(2, training.sizes.get(spec.target, 2))
    guesses = Guesses(training.sizes, rows=training.all_rows * splits, groups=classes * splits)
    parts = training.session.cores if guesses.rows > SMALL else 1
    return fast_attr_class(rows, spec, edges, guesses, parts)


def count(
    training: Training, rows: Relation, spec: Spec, edges: Sequence[Edges], splits: int = 1
) -> list[Counts]:
    """The counts of each split that the rows are marked with."""
    select = select_from(Sql("AttrClass"), Shape.of(spec, rows.by_split).padded(COUNT_COLUMNS))
    queries = counting_queries(training, rows, spec, edges, splits)
    found = training.session.rows_of_all([each.statement("AttrClass", select) for each in queries])
    result = [Counts() for _ in range(splits)]
    for split, attribute, value, given, label, freq, total, squares in found:
        counts = result[int(split) - 1 if split else 0]
        if label is not None and freq:
            counts.record((attribute, value, given, label), freq, total, squares)
        elif label is None and attribute == PRIOR:
            counts.unlabelled += float(freq)
    return result


def rebinned(counts: Counts, fine: Edges, coarse: Edges) -> Counts:
    """`coarse` edges must be among the `fine` ones."""
    if fine == coarse:
        return counts
    result = Counts()
    for (name, value, given, label), freq in counts.freq.items():
        if name in fine and value != MISSING:
            top = (*fine[name], float("inf"))[int(value) - 1]
            value = str(bisect_left(coarse[name], top) + 1)
        cell = (name, value, given, label)
        result.freq[cell] = result.freq.get(cell, 0) + freq
    return result
