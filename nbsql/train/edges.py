"""Asks the database where to cut each numeric feature."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from nbsql.model.parameters import Edges, is_open_end
from nbsql.pipeline.bins import Cutting
from nbsql.query.relation import Relation
from nbsql.query.sampling import LARGE
from nbsql.query.sql import Sql
from nbsql.query.stages import select_from
from nbsql.sessions.session import Session
from nbsql.train.training import SAMPLE, Training


def find_edges(
    training: Training, rows: Relation, splits: int = 1, folds: int | None = None
) -> list[Edges]:
    """The edges for each split. With `folds`, each split learns from the other folds."""
    spec, options = training.spec, training.options
    asked = Cutting.of(spec, options, splits)
    result = [dict(asked.given) for _ in range(splits)]
    cutting = replace(asked, given={}, folds=folds)

    def settle(rows: Relation, cutting: Cutting) -> None:
        for edges, found in zip(result, cut(training.session, rows, cutting), strict=True):
            edges.update(found)

    names = [name for name in spec.treated("bins") if name not in asked.given]
    if names and training.all_rows >= LARGE and training.labelled_rows >= LARGE:
        by_width = cutting.rule == "width"
        enough = options.bins + 1 if by_width else options.bins
        sample = training.sampled(rows, SAMPLE)
        settle(sample, replace(cutting, names=names, rule="quantile", bins=enough))
        # A sample can miss the rare values of a column that has few, so count those in full.
        few = [name for name in names if has_fewer_bins(result, name, enough)]
        if by_width:
            many = [name for name in names if name not in few]
            settle(rows, replace(cutting, names=many, rule="range"))
        names = few
    settle(rows, replace(cutting, names=names + spec.treated("gaussian")))
    return result


def has_fewer_bins(splits: Sequence[Edges], name: str, bins: int) -> bool:
    return any(len(edges[name]) + 1 < bins for edges in splits)


def cut(session: Session, rows: Relation, cutting: Cutting) -> list[Edges]:
    found: list[dict[str, list[float]]] = [defaultdict(list) for _ in range(cutting.splits)]
    if cutting.names:
        wanted = [Sql("split" if rows.by_split else "1"), Sql("attribute, high, centre")]
        query = cutting.with_edges(rows).statement("Bins", select_from(Sql("Edges"), wanted))
        for split, name, high, centre in session.rows(query):
            if centre is not None:
                found[split - 1][name].append(float(centre))
            elif not is_open_end(high):
                found[split - 1][name].append(float(high))
    return [{name: tuple(sorted(each[name])) for name in cutting.names} for each in found]
