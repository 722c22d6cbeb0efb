"""Each row's strongest features, after the fast form of Decision, with no row regrouped.

The weights are looked up again, for the two classes that are compared. The sum for a feature and
its place by name are packed into one number, so that GREATEST finds the strongest and names it.
"""

from collections.abc import Mapping, Sequence
from string import digits

from nbsql.model.spec import Spec
from nbsql.pipeline import runners_up, softmax
from nbsql.pipeline.fast.lookups import Lookup, codes_of, joins_of
from nbsql.pipeline.fast.picks import Part, Picking, pick_at, weight_at
from nbsql.pipeline.scorer import Scorer
from nbsql.pipeline.strength import strength
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import add_up, aliased, case, choose, only_if
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, indent, remark, sql


def stage(
    rows: Relation,
    name: str,
    added: Mapping[Sql, Sql],
    only: Sequence[Sql] | None = None,
    joins: Sequence[Sql] = (),
) -> Relation:
    """With these columns added to all of the last stage's, or to `only` some."""
    select = rows.render(
        f"fast/reasons/{name.lower().rstrip(digits)}",
        rows=rows.rows,
        kept=only,
        columns=aliased(added),
        joins=joins,
    )
    if only is None:
        return rows.widened(name, select, len(added))
    return rows.listing(name, select, len(only) + len(added))


def with_picks(
    rows: Relation, lookups: Sequence[Lookup], scorer: Scorer, picking: Picking
) -> Relation:
    """The stages up to Picks, which has the columns that `pick_at` and `weight_at` name."""
    dialect = rows.dialect
    rows, sides = sides_of_classes(rows, scorer, picking.positive)
    codes = [code.reference(from_coded=True) for code in codes_of(lookups)]
    rows = stage(rows, "Contest", sides, only=[*picking.selected, *codes])

    by_term = {each.name: sql("lead{}", number) for number, each in enumerate(lookups, 1)}
    rows = stage(
        rows,
        "Leads",
        {by_term[each.name]: lead(each, list(sides)) for each in lookups},
        only=[sql("t.{}", name) for name in picking.kept],
        joins=joins_of(lookups, from_coded=True),
    )
    weights = [weight_of(dialect, part, by_term) for part in picking.parts]
    picks: dict[Sql, Sql] = {}
    if picking.takes_all:
        for number, weight in enumerate(weights, 1):
            picks |= {pick_at(number): sql("{}", number), weight_at(number): weight}
    else:
        rows = with_numbers(rows, scorer.spec, picking, weights)
        for place in picking.places:
            picked = sql("number{}", place)
            picks |= {pick_at(place): picked, weight_at(place): choose(picked, weights)}
    return stage(rows, "Picks", picks, only=list(picking.kept))


def sides_of_classes(
    rows: Relation, scorer: Scorer, positive: str | None
) -> tuple[Relation, dict[Sql, Sql]]:
    """By rank: 1 for the class that is argued for, -1 for the likeliest other, and otherwise 0."""
    dialect, ranks = rows.dialect, range(1, len(scorer.classes) + 1)
    plus, minus, zero = (dialect.literal(side) for side in (1.0, -1.0, 0.0))
    if positive is None:
        places = (runners_up.CHOSEN, plus), (runners_up.rank_at(2), minus)
        sides = [
            case([(sql("{} = {}", column, rank), side) for column, side in places], zero)
            for rank in ranks
        ]
    else:
        own = scorer.classes.index(positive) + 1
        lowest = dialect.literal(softmax.LOWEST)
        scores = [lowest if rank == own else sql("s{}", rank) for rank in ranks]
        best = rows.render("fast/reasons/best_other", best=dialect.greatest(scores))
        rows = rows.then("BestOther", best, barrier=dialect.barrier)
        other = softmax.rank_of_highest(dialect, scores, Sql("best_other"))
        other_class = rows.render("fast/reasons/other_class", rank=other)
        rows = rows.then("OtherClass", other_class, barrier=dialect.barrier)
        sides = [
            plus if rank == own else case([(rank, minus)], zero, of=Sql("other_class"))
            for rank in ranks
        ]
    return rows, {sql("side{}", rank): side for rank, side in enumerate(sides, 1)}


def lead(lookup: Lookup, sides: Sequence[Sql]) -> Sql:
    addends = [
        sql("{} * {}", side, indent(lookup.weight(index, from_coded=True)))
        for index, side in enumerate(sides)
        if index > 0 or not lookup.relative
    ]
    return sql("/* {} */ {}", remark(lookup.name), add_up(addends))


def weight_of(dialect: Dialect, part: Part, by_term: Mapping[str, Sql]) -> Sql:
    shares = [
        by_term[name] if among == 1 else sql("{} / {}", by_term[name], among)
        for name, among in part.terms.items()
        if name in by_term
    ]
    if not shares:
        return dialect.literal(0.0)
    return shares[0] if len(shares) == 1 else sql("({})", add_up(shares))


def with_numbers(rows: Relation, spec: Spec, picking: Picking, weights: Sequence[Sql]) -> Relation:
    """number1, number2 and so on are those of the strongest parts."""
    dialect, size = rows.dialect, len(picking.parts)
    gaussians = set(spec.treated("gaussian"))
    packed = {}
    for number, (part, weight) in enumerate(zip(picking.parts, weights, strict=True), 1):
        may_be_huge = spec.smoothing == "none" or not gaussians.isdisjoint(part.terms)
        whole = strength(
            dialect, sql("ABS({})", weight) if picking.by_size else weight, may_be_huge
        )
        packed[sql("strength{}", number)] = sql("{} * {} + {}", whole, size, size - number)
    rows = stage(rows, "Strengths", packed)

    left, numbers = list(packed), {}
    for place in picking.places:
        best = sql("strongest{}", place)
        rows = stage(rows, f"Strongest{place}", {best: dialect.greatest(left)})
        left = [case([(sql("{} < {}", each, best), each)], otherwise=-1) for each in packed]
        unpacked = sql("{} - {}", size, dialect.mod(dialect.to_bigint(best), size))
        is_above_zero = sql("{} >= {}", best, size)
        numbers[sql("number{}", place)] = (
            unpacked if picking.by_size else only_if(is_above_zero, unpacked)
        )
    return stage(rows, "Unpacked", numbers)
