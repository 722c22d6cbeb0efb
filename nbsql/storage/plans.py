"""The plans that fill a model's tables: from a model that is known, or from rows in a script."""

from collections.abc import Sequence, Sized
from dataclasses import replace
from operator import itemgetter

from nbsql.data.columns import Table
from nbsql.model.parameters import Edges, Parameters, learned_weights
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions
from nbsql.pipeline.attr_class import attr_class
from nbsql.pipeline.bins import Cutting, bins_of
from nbsql.pipeline.shape import BIN_COLUMNS, COUNT_COLUMNS, WEIGHT_COLUMNS, Shape, names_in
from nbsql.pipeline.strays import stray_guards
from nbsql.pipeline.update import merged
from nbsql.query.constants import Columns, ConstantRow, constants
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import in_groups
from nbsql.query.plan import Plan, drop
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql, finish, indent, join, sql
from nbsql.query.stages import Query, select_from
from nbsql.query.templates import render
from nbsql.storage.fingerprints import rules_fingerprint
from nbsql.storage.guards import has_format
from nbsql.storage.replacing import Replacement
from nbsql.storage.table_format import info_rows
from nbsql.storage.tables import INFO_COLUMNS, ModelTables
from nbsql.train.staged_counts import StagedCounts

# A learned weight is the logarithm of no probability. These are the fields of a WeightRow.
LEARNED_COLUMNS = {name: type for name, type in WEIGHT_COLUMNS.items() if name != "probability"}


def save(
    tables: ModelTables, model: Parameters, overwrite: bool, staged: StagedCounts | None = None
) -> Plan:
    """The counts come from Python, unless a method whose model they are has `staged` them."""
    counted = None
    if staged and not model.learned:
        columns = Shape.of(model.spec).only(COUNT_COLUMNS)
        counted = copy(tables, "attrclass", columns, sql("({}) c", staged.labelled))
    plan = replacement_by(tables, model, overwrite, counted).plan()
    return replace(plan, finish=[*plan.finish, *staged.drop()]) if staged else plan


def scripted_save(tables: ModelTables, model: Parameters, overwrite: bool) -> Plan:
    """Stores a finished model, which the script holds as constants."""
    replacement = replacement_by(tables, replace(model.in_order(), fitted_at=None), overwrite)
    stamps = stamp(tables, seq=replacement.sizes["info"])
    info = [*replacement.info, *stamps]
    sizes = {**replacement.sizes, "info": replacement.sizes["info"] + len(stamps)}
    return replace(replacement, info=info, sizes=sizes, scripted=True).plan()


def replacement_by(
    tables: ModelTables, model: Parameters, overwrite: bool, counted: Sql | None = None
) -> Replacement:
    """All from constants, but for counts that the statement `counted` inserts."""
    spec, shape = model.spec, Shape.of(model.spec)
    bins = bins_of(spec, model.edges, spec.numeric)
    counts = [] if counted else model.counts.rows(shape.pairs, shape.moments)
    weight_columns = shape.only(LEARNED_COLUMNS)
    weights = learned_rows(model, shape)
    info = info_rows(spec, model.edges, len(weights), model.fitted_at)
    inserted_counts = insert(tables, "attrclass", shape.only(COUNT_COLUMNS), counts)
    given: dict[str, Sized] = {"bins": bins, "attrclass": counts, "weights": weights, "info": info}
    return Replacement(
        tables=tables,
        spec=spec,
        bins=insert(tables, "bins", BIN_COLUMNS, bins),
        counts=[counted] if counted else inserted_counts,
        learned=insert(tables, "weights", weight_columns, weights),
        info=insert(tables, "info", INFO_COLUMNS, info),
        overwrite=overwrite,
        sizes={part: len(rows) for part, rows in given.items() if rows},
    )


def learned_rows(model: Parameters, shape: Shape) -> list[ConstantRow]:
    if not model.learned:
        return []
    places = [place for place, name in enumerate(LEARNED_COLUMNS) if shape.has(name)]
    return list(map(itemgetter(*places), learned_weights(model, model.classes).rows()))


def stamp(tables: ModelTables, seq: int) -> list[Sql]:
    """Records when a script runs, which is the time of its fit, if the engine can tell."""
    dialect = tables.dialect
    if not dialect.can(dialect.timestamp_seconds):
        return []
    seconds = dialect.to_bigint(sql("FLOOR({})", dialect.timestamp_seconds(dialect.now)))
    info = tables.written["info"]
    text = dialect.integer_text(seconds)
    return [render(dialect, "storage/stamp", info=info, seq=seq, seconds=text)]


def scripted_fit(
    tables: ModelTables,
    source: Source,
    spec: Spec,
    options: ModelOptions,
    edges: Edges | None,
    overwrite: bool,
) -> Plan:
    """Counts and stores with no Python in between. Without `edges`, the SQL finds them."""
    rows, written = Relation.of(source), tables.written
    bins = []
    if edges is not None:
        bins = insert_bins(tables, spec, edges)
    elif spec.numeric:
        cut = Cutting.of(spec, options).with_bins(rows)
        bins = [cut.insert_into(written["bins"], names_in(BIN_COLUMNS))]

    stored_bins = tables.dialect.identifier(written["bins"]) if spec.numeric else None
    counted = attr_class(rows, spec, stored_bins, edges)
    names = names_in(Shape.of(spec).only(COUNT_COLUMNS))
    select = None
    if guards := stray_guards(source, spec, labelled=True):
        select = sql("SELECT * FROM AttrClass\nWHERE {}", indent(join(guards, "\nAND ")))
    info = info_rows(spec, edges or {})
    return Replacement(
        tables=tables,
        spec=spec,
        bins=bins,
        counts=[counted.insert_into(written["attrclass"], names, select)],
        info=[*insert(tables, "info", INFO_COLUMNS, info), *stamp(tables, seq=len(info))],
        overwrite=overwrite,
        scripted=True,
    ).plan()


def scripted_change(
    tables: ModelTables, source: Source, spec: Spec, edges: Edges | None, sign: int
) -> Plan:
    """Adds or takes out rows with no Python in between. A blind script knows no `edges`."""
    dialect, parts = tables.dialect, tables.parts
    work = dialect.work_table(tables.name, "merged")
    columns = Shape.of(spec).only(COUNT_COLUMNS)
    gather = merged_counts(tables, source, spec, edges, sign).insert_into(work, names_in(columns))

    def copy_from(part: str, columns: Columns, table: Table) -> list[Sql]:
        return [copy(tables, part, columns, dialect.identifier(table))]

    replacement = Replacement(
        tables=tables,
        spec=spec,
        first=[finish("AttrClass", gather)],
        counts=copy_from("attrclass", columns, work),
        scripted=True,
    )
    if not dialect.transactions.rows:  # then all five tables are made anew
        bins = copy_from("bins", BIN_COLUMNS, parts["bins"])
        info = copy_from("info", INFO_COLUMNS, parts["info"])
        replacement = replace(replacement, bins=bins, info=info)
    plan = replacement.plan()

    discard = drop(dialect, [work])
    setup = discard + tables.create_new({"attrclass": work})
    if not dialect.transactions.rows:
        setup += plan.setup
    return replace(plan, setup=setup, finish=[*plan.finish, *discard])


def merged_counts(
    tables: ModelTables, source: Source, spec: Spec, edges: Edges | None, sign: int
) -> Relation:
    dialect, parts = tables.dialect, tables.parts
    is_blind = edges is None
    accepted = [rules_fingerprint(spec, edges or {})]
    if is_blind and spec.splits_characters:  # the model may split words by either rule
        accepted.append(rules_fingerprint(replace(spec, splits_characters=False), {}))
    guards = [has_format(tables, accepted), *stray_guards(source, spec, labelled=True)]
    counted = attr_class(
        Relation.of(source),
        spec,
        bins=dialect.identifier(parts["bins"]) if spec.numeric else None,
        edges=edges if spec.pairs else None,
        word_rule_in=parts["info"] if is_blind else None,
    )
    return merged(counted, spec, dialect.identifier(parts["attrclass"]), sign, guards)


def insert_bins(tables: ModelTables, spec: Spec, edges: Edges) -> list[Sql]:
    return insert(tables, "bins", BIN_COLUMNS, bins_of(spec, edges, spec.numeric))


def insert(
    tables: ModelTables, part: str, columns: Columns, rows: Sequence[ConstantRow]
) -> list[Sql]:
    return insert_rows(tables.dialect, tables.written[part], columns, rows)


def insert_rows(
    dialect: Dialect, table: Table, columns: Columns, rows: Sequence[ConstantRow]
) -> list[Sql]:
    return [
        Query(dialect).insert_into(table, names_in(columns), constants(dialect, columns, group))
        for group in in_groups(rows, dialect.limits.rows_per_insert)
    ]


def copy(tables: ModelTables, part: str, columns: Columns, relation: Sql) -> Sql:
    names = names_in(columns)
    return Query(tables.dialect).insert_into(
        tables.written[part], names, select_from(relation, names)
    )
