"""AttrClass in few scans: each counts a whole bundle of columns."""

from collections.abc import Sequence

from nbsql.data.columns import Kind
from nbsql.model.parameters import Edges
from nbsql.model.spec import NOTHING, PRIOR, Spec
from nbsql.pipeline.attr_class import with_cells_counted
from nbsql.pipeline.bins import with_known_bins
from nbsql.pipeline.cells import Cells
from nbsql.pipeline.fan_out import quickest_fan_out
from nbsql.pipeline.fast.bundles import Bundle, Guesses, pack
from nbsql.pipeline.fast.sets import LABEL, counted_by_sets, fit_sets
from nbsql.pipeline.inputs import Input, TermInputs, bind, given_key, split_by_keys, term_inputs
from nbsql.pipeline.raw_data import Target, raw_data, row_weight, target_of
from nbsql.pipeline.shape import Shape
from nbsql.query.cell import Cell
from nbsql.query.expressions import in_groups
from nbsql.query.relation import SPLIT, Relation
from nbsql.query.sql import Sql, join, sql
from nbsql.query.stages import union_all
from nbsql.query.writing import in_brackets

LONGEST_UNION = 100


def fast_attr_class(
    rows: Relation, spec: Spec, edges: Sequence[Edges], guesses: Guesses, parts: int = 1
) -> list[Relation]:
    """Dealt out to at most so many queries, each of which ends in its share of AttrClass."""
    source = rows.source
    terms: TermInputs = {**term_inputs(spec.terms, bind(source, spec, edges)), PRIOR: []}
    direct, vertical = split_by_keys(terms)
    if rows.dialect.tuning.counts_by_sets and not source.long and not vertical and fit_sets(direct):
        return [counted_by_sets(rows, spec, direct)]
    if rows.dialect.tuning.bundle_cells is None:
        direct, vertical = {}, terms
    bundles = pack(direct, guesses, rows.dialect.tuning)
    if source.facts.indirect or source.options.where or rows.costly:
        parts = 1  # rows that depend on the clock may differ between two statements
    if rows.costly:
        rows = raw_data(rows, spec)

    parts = max(1, min(parts, len(bundles)))
    first = counted(rows, spec, edges[0], bundles[::parts], vertical)
    others = [counted(rows, spec, edges[0], bundles[part::parts], {}) for part in range(1, parts)]
    return [first, *others]


def counted(
    rows: Relation, spec: Spec, edges: Edges, bundles: Sequence[Bundle], vertical: TermInputs
) -> Relation:
    selects = []
    if bundles:
        shape = Shape.of(spec, rows.by_split)
        scans = [scan(rows, spec, bundle) for bundle in bundles]
        groups = [in_brackets(union_all(group)) for group in in_groups(scans, LONGEST_UNION)]
        rows = rows.with_stage("Unbundled", union_all(sql("SELECT * FROM {} u", g) for g in groups))
        no_moments = shape.null_moments(rows.dialect, "total", "squares")
        selects.append(rows.render("fast/attr_class", shape=shape, no_moments=no_moments))
    if vertical or rows.source.long:
        rows = raw_data(rows, spec)
    rows, bins = with_known_bins(rows, spec, edges)
    cells = Cells(spec=spec, terms=vertical, keep=rows.counted_marks, bins=bins)
    return with_cells_counted(rows, cells, selects)


def scan(rows: Relation, spec: Spec, bundle: Bundle) -> Sql:
    dialect = rows.dialect
    grouping = OneKey() if dialect.can(dialect.one_key) else ManyKeys()
    target = target_of(rows.source, spec)
    grouped = {one.alias: grouping.grouped(one) for one in bundle.inputs.values()}
    grouped[LABEL] = grouping.grouped_label(target)
    if rows.by_split:
        grouped[Sql("split")] = SPLIT

    keys = {name: grouping.key(one) for name, one in bundle.inputs.items()}
    vals, givens = [], []
    for inputs in bundle.terms.values():
        own = [keys[one.name] for one in inputs]
        vals.append(own[0] if own else dialect.literal(NOTHING))
        givens.append(given_key(dialect, own[1:]))

    has_bins = rows.by_split or any(one.is_numbered for one in bundle.inputs.values())
    attributes = quickest_fan_out(dialect, list(bundle.terms))
    return rows.render(
        "fast/bundle",
        shape=Shape.of(spec, rows.by_split),
        rows=rows.rows,
        grouped=grouped,
        group_key=dialect.one_key(list(grouped)) if dialect.can(dialect.one_key) else join(grouped),
        weight=row_weight(rows.source, spec),
        barrier=dialect.barrier if dialect.tuning.hides_bins and has_bins else Sql(),
        attribute=attributes.attribute(),
        val=attributes.pick(vals),
        given=attributes.pick(givens),
        label=grouping.label(target),
        attributes=attributes.join(),
    )


class ManyKeys:
    """Groups by each column in its cheapest form, and makes keys of the groups."""

    def grouped(self, one: Input) -> Sql:
        return one.groupable()

    def key(self, one: Input) -> Sql:
        return one.key_of_groupable(one.alias)

    def grouped_label(self, target: Target) -> Sql:
        return target.cell.groupable()

    def label(self, target: Target) -> Sql:
        return target.cell.held_in(LABEL).key_of_groupable(target.kind)


class OneKey:
    """Groups by all columns joined into one value, so each must be text or an integer already."""

    def grouped(self, one: Input) -> Sql:
        return one.groupable() if one.is_numbered else self.untrimmed(one.cell, one.feature.kind)

    def key(self, one: Input) -> Sql:
        return one.or_missing(one.cell.dialect.trim_spaces(one.alias))

    def grouped_label(self, target: Target) -> Sql:
        return self.untrimmed(target.cell, target.kind)

    def label(self, target: Target) -> Sql:
        return target.cell.dialect.trim_spaces(LABEL)

    def untrimmed(self, cell: Cell, kind: Kind) -> Sql:
        is_plain = kind == "text" and cell.column.is_plain_text
        return cell.dialect.to_text(cell.value) if is_plain else cell.key(kind)
