"""Numbers a relation's rows, and takes some of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from nbsql.data.columns import Column
from nbsql.query.cell import PRIME
from nbsql.query.dialect import Dialect
from nbsql.query.relation import KEY, Relation
from nbsql.query.sql import Sql, join, sql

LARGE = 100_000  # from this many rows on, bins come from a sample and splits from a hash alone
BLOCKS = 100  # that a sample is drawn from, where the engine draws blocks
ROWS_IN_BLOCKS = BLOCKS * 2048
GOLDEN_RATIO = 1327217885  # of PRIME. Its multiples spread evenly, whatever the keys' stride.


def first_rows(relation: Relation, count: int) -> Relation:
    return relation.then("FirstRows", relation.dialect.first_rows(relation.rows, count))


def row_number(relation: Relation, order: Sequence[Column]) -> Sql:
    """With an `order`, only rows that are alike can swap numbers, so every reading agrees."""
    dialect = relation.dialect
    if order:
        cells = [relation.cell(column) for column in order]
        has_room = 2 * len(order) < dialect.limits.columns
        keys = [cell.groupable() if has_room else cell.value for cell in cells]
        window = sql("ORDER BY {}", join([*relation.marks, *keys]))
    elif dialect.can_materialize:
        window = Sql()
    else:
        window = sql("ORDER BY (SELECT 1{})", dialect.from_nothing)
    return dialect.to_bigint(sql("ROW_NUMBER() OVER ({})", window))


def numbered(
    relation: Relation,
    name: str,
    columns: Iterable[Column],
    mark: Sql,
    number: Sql,
    once: bool,
    guards: Sequence[Sql] = (),
) -> Relation:
    """A stage of these columns, with `number` under the name `mark`."""
    kept = tuple(dict.fromkeys(columns))
    select = relation.render(
        "rows/numbered",
        name=Sql(name),
        rows=relation.rows,
        columns=relation.passed_on(kept),
        number=number,
        mark=mark,
        guards=guards,
    )
    result = relation.then(name, select, "once" if once else "anew").marked(mark)
    return replace(result, columns=kept, costly=relation.costly or once)


def keyed(
    relation: Relation, columns: Sequence[Column], key: Column | None, stable: bool
) -> Relation:
    """With an integer for each row. A stable one is the same in every query."""
    source = relation.source
    if KEY in relation.marks:
        return relation
    if key:
        return numbered(relation, "Keyed", columns, KEY, relation.cell(key).row_key(), once=False)
    if source.facts.has_row_ids:
        return replace(relation, rows=source.rows(with_row_id=True)).marked(KEY)
    must_sort = stable and not source.facts.in_order
    ids = [column for column in source.ids if column.kind != "other"]
    order = list(dict.fromkeys([*ids, *columns])) if must_sort else []
    return numbered(relation, "Keyed", columns, KEY, row_number(relation, order), once=must_sort)


def remainder(dialect: Dialect, key: Sql) -> Sql:
    """From 0 to PRIME - 1, also for a negative key."""
    return dialect.mod(sql("({} + {})", dialect.mod(key, PRIME), PRIME), PRIME)


def spread(dialect: Dialect, step: int) -> Sql:
    """Each row's key times `step`, within the range of a remainder."""
    return dialect.mod(sql("{} * {}", remainder(dialect, KEY), step), PRIME)


def sampled(relation: Relation, share: float) -> Relation:
    """A repeatable share of keyed rows."""
    if share >= 1:
        return relation
    select = relation.render(
        "rows/sampled",
        rows=relation.rows,
        draw=spread(relation.dialect, GOLDEN_RATIO),
        limit=int(share * PRIME),
        sorts=relation.dialect.tuning.sorts_samples,
    )
    return replace(relation.then("Sampled", select), costly=True)


def draws_blocks(dialect: Dialect, rows: float) -> bool:
    return dialect.can(dialect.sample_blocks) and rows > 10 * ROWS_IN_BLOCKS


def drawn(relation: Relation, size: int, rows: float) -> Relation:
    """About `size` of its `rows`, at random, so that their order cannot mislead."""
    dialect, source = relation.dialect, relation.source
    if rows <= size:
        return relation
    if not dialect.random:
        return sampled(keyed(relation, relation.columns, None, stable=False), size / rows)
    is_bare_table = source.facts.has_row_ids and not (source.options.where or relation.marks)
    by_engine, share = Sql(), None
    if is_bare_table and dialect.can(dialect.sample_rows):
        by_engine = dialect.sample_rows(100 * size / rows)
    elif draws_blocks(dialect, rows):
        by_engine = dialect.sample_blocks(100 * ROWS_IN_BLOCKS / rows)
        share = size / ROWS_IN_BLOCKS
    else:
        share = size / rows
    select = relation.render(
        "rows/drawn", rows=relation.rows, by_engine=by_engine, random=dialect.random, share=share
    )
    # The limit is never reached. It keeps the engine from drawing again for each later use.
    return relation.then("Drawn", dialect.first_rows(select, 3 * size))
