"""The plans that fill a model's tables: from counts that are known, or from rows in a script."""

from collections.abc import Sequence
from dataclasses import replace

from nbsql.data.columns import Table
from nbsql.model.parameters import Edges, Parameters
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions
from nbsql.pipeline.attr_class import attr_class
from nbsql.pipeline.bins import Cutting, bins_of
from nbsql.pipeline.shape import BIN_COLUMNS, COUNT_COLUMNS, Shape, names_in
from nbsql.pipeline.strays import stray_guards
from nbsql.pipeline.update import merged
from nbsql.query.constants import Columns, ConstantRow, constants
from nbsql.query.expressions import in_groups
from nbsql.query.plan import Plan, drop
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql, finish, indent, join, sql
from nbsql.query.stages import Query, select_from
from nbsql.storage.fingerprints import rules_fingerprint
from nbsql.storage.guards import has_format
from nbsql.storage.replacing import Replacement
from nbsql.storage.table_format import info_rows
from nbsql.storage.tables import INFO_COLUMNS, ModelTables
from nbsql.train.staged_counts import StagedCounts


def save(
    tables: ModelTables, model: Parameters, overwrite: bool, staged: StagedCounts | None = None
) -> Plan:
    """The counts come from Python, unless they are `staged` in the database."""
    spec, shape = model.spec, Shape.of(model.spec)
    columns = shape.only(COUNT_COLUMNS)
    if staged:
        counts = [copy(tables, "attrclass", columns, sql("({}) c", staged.labelled))]
    else:
        counts = insert(tables, "attrclass", columns, model.counts.rows(shape.pairs, shape.moments))
    plan = Replacement(
        tables=tables,
        spec=spec,
        bins=insert_bins(tables, spec, model.edges),
        counts=counts,
        info=insert(tables, "info", INFO_COLUMNS, info_rows(spec, model.edges)),
        overwrite=overwrite,
    ).plan()
    return replace(plan, finish=[*plan.finish, *staged.drop()]) if staged else plan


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
    return Replacement(
        tables=tables,
        spec=spec,
        bins=bins,
        counts=[counted.insert_into(written["attrclass"], names, select)],
        info=insert(tables, "info", INFO_COLUMNS, info_rows(spec, edges or {})),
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
    dialect = tables.dialect
    return [
        Query(dialect).insert_into(
            tables.written[part], names_in(columns), constants(dialect, columns, group)
        )
        for group in in_groups(rows, dialect.limits.rows_per_insert)
    ]


def copy(tables: ModelTables, part: str, columns: Columns, relation: Sql) -> Sql:
    names = names_in(columns)
    return Query(tables.dialect).insert_into(
        tables.written[part], names, select_from(relation, names)
    )
