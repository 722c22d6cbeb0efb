"""Asks the database where to cut each numeric feature."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from nbsql.model.parameters import Edges, is_open_end
from nbsql.pipeline.bins import Cutting
from nbsql.pipeline.raw_data import columns_read
from nbsql.query.cell import PRIME
from nbsql.query.relation import SPLIT, Relation
from nbsql.query.sampling import GOLDEN_RATIO, LARGE, spread
from nbsql.query.sql import Sql, sql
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
        by_quantile = replace(cutting, names=names, rule="quantile", bins=enough)
        in_sample, in_full = cut_sample(training, rows, by_quantile)
        for edges, found in zip(result, in_sample, strict=True):
            edges.update(found)
        # A sample can miss the rare values of a column that has few, so count those in full.
        few = [name for name in names if has_fewer_bins(result, name, enough)]
        if by_width:
            many = [name for name in names if name not in few]
            settle(rows, replace(cutting, names=many, rule="range"))
            names = few
        else:
            result[0].update({name: in_full[name] for name in few if name in in_full})
            names = [name for name in few if name not in in_full]
    settle(rows, replace(cutting, names=names + spec.treated("gaussian")))
    return result


class SampleEdges(NamedTuple):
    in_sample: list[Edges]  # for each split
    in_full: Edges  # of any features that the same reading counted in all the rows


def cut_sample(training: Training, rows: Relation, cutting: Cutting) -> SampleEdges:
    if training.estimates is not None and not rows.marks:
        return cut_in_one_reading(training, rows, cutting)
    return SampleEdges(cut(training.session, training.sampled(rows, SAMPLE), cutting), in_full={})


def cut_in_one_reading(training: Training, rows: Relation, cutting: Cutting) -> SampleEdges:
    """Where each reading is billed, the features with few values are counted in full at once."""
    dialect, spec, estimates = rows.dialect, training.spec, training.estimates or {}
    share = SAMPLE / training.labelled_rows
    if training.key:
        rows = training.keyed(rows)
        draw, limit = spread(dialect, GOLDEN_RATIO), sql("{}", int(share * PRIME))
    else:  # numbering the rows would bring them all to one machine
        draw, limit = dialect.random, dialect.literal(share)

    column_of = {name: rows.source.column(spec.by_name[name].column) for name in cutting.names}
    many = {column for column in column_of.values() if estimates[column] > SAMPLE}
    if many == set(column_of.values()):
        select = rows.render("rows/sampled", rows=rows.rows, draw=draw, limit=limit, sorts=False)
        return SampleEdges(cut(training.session, rows.then("Sampled", select), cutting), in_full={})

    columns = columns_read(rows.source, spec)
    select = rows.render(
        "survey/both_ways",
        rows=rows.rows,
        is_drawn=sql("{} < {}", draw, limit),
        whole=[rows.cell(column).value for column in columns if column not in many],
        thinned={
            dialect.identifier(column.sql_name): rows.cell(column).value
            for column in columns
            if column in many
        },
    )
    rows = replace(rows.then("BothWays", select), columns=tuple(columns), marks=(SPLIT,))
    in_full, in_sample = cut(training.session, rows, replace(cutting, splits=2, folds=2))
    complete = {name: edges for name, edges in in_full.items() if column_of[name] not in many}
    return SampleEdges([in_sample], complete)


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
