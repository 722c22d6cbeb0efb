"""Fit with one lookup for each term and a column for each class, so that no row is regrouped."""

from collections.abc import Mapping, Sequence

from nbsql.pipeline import softmax
from nbsql.pipeline.fast.codes import Code, coded
from nbsql.pipeline.fast.layout import Layout
from nbsql.pipeline.fast.lookups import JoinedLookup, Lookup, TableLookup, codes_of, joins_of
from nbsql.pipeline.scorer import Scorer
from nbsql.pipeline.softmax import BEST, RIVAL
from nbsql.query.expressions import add_up, aliased
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, indent, remark, sql

FEW_CLASSES = 4  # up to here, finding the best score anew at each use beats a barrier


def lookups_for(rows: Relation, scorer: Scorer, true_scores: bool) -> list[Lookup]:
    """Empty where only the article's form will do."""
    dialect, spec = rows.dialect, scorer.spec
    if rows.source.long or spec.texts:
        return []
    if scorer.inline:
        relative = not (true_scores or scorer.can_rule_out)
        layout = Layout(dialect, scorer.inline, relative, dialect.tuning.longest_list)
        lookups = layout.lookups(scorer.terms(rows.source))
    elif scorer.classes and not spec.treated("gaussian"):
        lookups = table_lookups(rows, scorer)
    else:
        return []
    joins = sum(isinstance(each, JoinedLookup) for each in lookups)
    return lookups if joins <= dialect.limits.joins + 1 else []


def table_lookups(rows: Relation, scorer: Scorer) -> list[Lookup]:
    return [
        TableLookup(
            dialect=rows.dialect,
            name=name,
            codes=[Code(one) for one in inputs],
            alias=Sql(f"w{number}"),
            weights=scorer.relations.weights,
            classes=scorer.classes,
        )
        for number, (name, inputs) in enumerate(scorer.terms(rows.source).items())
    ]


def fast_fit(
    rows: Relation,
    scorer: Scorer,
    lookups: Sequence[Lookup],
    carried: Mapping[Sql, Sql],
    keeps_codes: bool = False,
) -> Relation:
    from_coded = keeps_codes or is_worth_coding(rows, scorer, lookups, len(carried))
    guards = scorer.guards
    if from_coded:
        by_split = len(scorer.inline) > 1
        rows = coded(rows, codes_of(lookups), carried, by_split, scorer.relations.bins, guards)
        guards = ()
    kept = [sql("t.{}", name) for name in carried] if from_coded else aliased(carried)
    if keeps_codes:
        kept += [code.reference(from_coded) for code in codes_of(lookups)]
    scores = [score(lookups, index, from_coded) for index in range(len(scorer.classes))]
    select = rows.render(
        "fast/fit",
        rows=rows.rows,
        carried=kept,
        scores=scores,
        relative=any(each.relative for each in lookups),
        joins=joins_of(lookups, from_coded),
        guards=guards,
    )
    return rows.listing("Fit", select, len(kept) + len(scores))


def score(lookups: Sequence[Lookup], class_index: int, from_coded: bool) -> Sql:
    addends = [
        sql("/* {} */ {}", remark(each.name), indent(each.weight(class_index, from_coded)))
        for each in lookups
        if class_index > 0 or not each.relative
    ]
    return add_up(addends)


def is_worth_coding(
    rows: Relation, scorer: Scorer, lookups: Sequence[Lookup], carried: int
) -> bool:
    """Not if the codes would not fit in a row, or if each would be used too little to pay."""
    if not scorer.inline:
        return True
    dialect, codes = rows.dialect, len(codes_of(lookups))
    uses = 0
    for each in lookups:
        classes = len(scorer.classes) - 1 if each.relative else len(scorer.classes)
        uses += classes * len(each.codes)
    seldom_used = not dialect.can(dialect.element) and uses <= 2 * codes and len(scorer.inline) == 1
    return not seldom_used and codes + carried < dialect.limits.columns


def fast_odds(rows: Relation, scorer: Scorer, has_cutoff: bool, reused: bool) -> Relation:
    """The stages Best and Odds."""
    dialect = rows.dialect
    scores = {rank: sql("s{}", rank) for rank in range(1, len(scorer.classes) + 1)}
    positive = list(scorer.classes).index(scorer.positive or "") + 1 if has_cutoff else None
    rivals = {rank: score for rank, score in scores.items() if rank != positive}

    best = rows.render(
        "fast/best",
        best=dialect.greatest(list(scores.values())),
        rival=dialect.greatest(list(rivals.values())) if has_cutoff else None,
    )
    rows = rows.widened("Best", best, 2 if has_cutoff else 1, once=len(scores) > FEW_CLASSES)

    highest = RIVAL if has_cutoff else BEST
    odds = rows.render(
        "fast/odds",
        total=add_up([softmax.odds(dialect, score) for score in scores.values()]),
        positive=positive,
        contenders={
            rank: softmax.ties_with(dialect, rivals[rank], highest) for rank in reversed(rivals)
        },
    )
    return rows.widened("Odds", odds, 4 if has_cutoff else 2, once=reused)
