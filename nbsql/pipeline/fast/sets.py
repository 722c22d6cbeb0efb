"""AttrClass in one scan, with a grouping set for each term."""

from nbsql.model.spec import NOTHING, Spec
from nbsql.pipeline.inputs import TermInputs, given_key, inputs_in
from nbsql.pipeline.raw_data import row_weight, target_of
from nbsql.pipeline.shape import Shape
from nbsql.query.expressions import all_of, choose
from nbsql.query.relation import SPLIT, Relation
from nbsql.query.sql import Sql, join, sql

MOST_SETS = 200  # each set's groups have a column for every input, so the cost grows as the square
LABEL = Sql("label")


def fit_sets(terms: TermInputs) -> bool:
    """Whether they are few enough, and each can be told by the inputs that it groups by."""
    sets = {frozenset(one.name for one in inputs) for inputs in terms.values()}
    return len(sets) == len(terms) <= MOST_SETS


def counted_by_sets(rows: Relation, spec: Spec, terms: TermInputs) -> Relation:
    dialect, target = rows.dialect, target_of(rows.source, spec)
    shape = Shape.of(spec, rows.by_split)
    in_every_set = {LABEL: target.cell.groupable()}
    if rows.by_split:
        in_every_set[Sql("split")] = SPLIT

    # A group belongs to the first term whose inputs it has, so pairs come before single features.
    names = sorted(terms, key=lambda name: -len(terms[name]))
    sets, tests, vals, givens = [], [], [], []
    for name in names:
        aliases = [one.alias for one in terms[name]]
        keys = [one.key_of_groupable(one.alias) for one in terms[name]]
        sets.append(join([*aliases, *in_every_set]))
        tests.append(all_of(sql("GROUPING({}) = GROUPING(label)", alias) for alias in aliases))
        vals.append(keys[0] if keys else dialect.literal(NOTHING))
        givens.append(given_key(dialect, keys[1:]))

    term = Sql("term")
    rows = rows.add(
        "Unbundled",
        "fast/sets",
        shape=shape,
        rows=rows.rows,
        grouped={one.alias: one.groupable() for one in inputs_in(terms)} | in_every_set,
        weight=row_weight(rows.source, spec),
        sets=sets,
        tests=tests[:-1],  # the last term is the prior, which has no inputs
        attribute=choose(term, [dialect.literal(name) for name in names]),
        val=choose(term, vals),
        given=choose(term, givens),
        label=target.cell.held_in(LABEL).key_of_groupable(target.kind),
    )
    no_moments = shape.null_moments(dialect, "total", "squares")
    return rows.add("AttrClass", "fast/attr_class", shape=shape, no_moments=no_moments)
