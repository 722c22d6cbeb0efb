"""How every script of evaluate ends: it scores the tested rows, and sums up in one row."""

from collections.abc import Callable

from nbsql.evaluate.baselines import base_rates, cheapest_class, commonest_class
from nbsql.evaluate.measures import chance, is_among_top, log_loss, scores_by_rank
from nbsql.evaluate.question import Question
from nbsql.model.costs import Costs
from nbsql.pipeline.decision import Wanted, decision
from nbsql.pipeline.outcomes import outcome_columns
from nbsql.pipeline.scorer import Scorer
from nbsql.pipeline.shape import Shape
from nbsql.query.dialect import Dialect, fail
from nbsql.query.expressions import case, choose
from nbsql.query.relation import CLASS, WEIGHT, Relation
from nbsql.query.sql import Sql, Statement, join, sql
from nbsql.query.stages import Query

NO_ROWS = "There are no labelled rows to evaluate on."


def verdict(query: Query, question: Question, weighted: bool, sums: Sql = Sql("Sums")) -> Statement:
    select = query.render(
        "evaluate/verdict",
        sums=sums,
        weighted=weighted,
        costs=bool(question.costs),
        top=bool(question.top),
        refuse_no_rows=fail(query.dialect, NO_ROWS),
    )
    return query.statement("Evaluate", select)


def with_sums(held: Relation, scorer: Scorer, question: Question) -> Relation:
    """The baselines come from where the weights do, so both follow a refit or neither does."""
    with_outcomes = outcomes_by_constants if scorer.inline else outcomes_by_priors
    return with_outcomes(held, scorer, question).add(
        "Sums",
        "evaluate/sums",
        costs=bool(question.costs),
        top=bool(question.top),
        loss=log_loss(held.dialect, Sql("chance")),
        baseline_loss=log_loss(held.dialect, Sql("base_rate")),
    )


def outcomes_by_constants(held: Relation, scorer: Scorer, question: Question) -> Relation:
    dialect, classes, costs = held.dialect, list(scorer.classes), question.costs
    (weights,) = scorer.inline
    model, actual = weights.parameters, Sql("actual")

    def rank_of(label: str) -> Sql:
        return sql("{}", classes.index(label) + 1)

    wanted = Wanted(
        carried=outcome_columns(held, classes),
        scores_of=[dialect.literal(label) for label in classes],
        places=question.places,
    )
    rates = base_rates(model)
    cheapest = rank_of(cheapest_class(model, costs))
    return decision(held, scorer, question.decision, wanted).add(
        "Outcomes",
        "evaluate/outcomes",
        priors=None,
        n=times_counted(held),
        actual=actual,
        commonest=rank_of(commonest_class(model)),
        cost=cost_of_guess(dialect, costs, actual, Sql("winner"), rank_of),
        baseline_cost=cost_of_guess(dialect, costs, actual, cheapest, rank_of),
        is_among_top=is_among_top(dialect, actual, question.places) if question.top else None,
        chance=chance(dialect, scorer, choose(actual, scores_by_rank(scorer))),
        base_rate=choose(actual, [dialect.literal(rates.get(label, 0.0)) for label in classes]),
    )


def outcomes_by_priors(held: Relation, scorer: Scorer, question: Question) -> Relation:
    dialect, costs = held.dialect, question.costs
    shape, priors = scorer.shape(held.by_split), scorer.relations.priors
    actual, rank = Sql("t.actual"), Sql("a.class_rank")
    if scorer.classes:
        scores_of = [dialect.literal(label) for label in scorer.classes]
        true_score = choose(rank, scores_by_rank(scorer))
    else:
        scores_of, true_score = [CLASS], Sql("s1")

    wanted = Wanted(carried=outcome_columns(held), scores_of=scores_of, places=question.places)
    rows = decision(held, scorer, question.decision, wanted)
    merit = merit_of_guess(dialect, costs, shape) if costs else None
    rows = rows.add(
        "Shares",
        "evaluate/shares",
        shape=shape,
        priors=priors,
        label=dialect.nullable(Sql("k.class")),
        rank=dialect.nullable(Sql("k.class_rank")),
        merit=merit,
    )
    rows = rows.add("Baselines", "evaluate/baselines", shape=shape, costs=bool(costs))
    return rows.add(
        "Outcomes",
        "evaluate/outcomes",
        shape=shape,
        priors=priors,
        n=times_counted(held),
        actual=rank,
        commonest=Sql("a.commonest"),
        cost=cost_of_guess(dialect, costs, actual, Sql("k.class"), dialect.literal),
        baseline_cost=cost_of_guess(dialect, costs, actual, Sql("a.cheapest"), dialect.literal),
        is_among_top=is_among_top(dialect, rank, question.places) if question.top else None,
        chance=chance(dialect, scorer, true_score),
        base_rate=Sql("a.base_rate"),
    )


def times_counted(held: Relation) -> Sql:
    return Sql("t.n") if WEIGHT in held.marks else held.dialect.literal(1.0)


def cost_of_guess(
    dialect: Dialect, costs: Costs, actual: Sql, guess: Sql, named: Callable[[str], Sql]
) -> Sql | None:
    """`named` spells a class as `actual` and `guess` do."""
    if not costs:
        return None
    arms = [(sql("{} = {}", actual, guess), dialect.literal(0.0))]
    for mistake, amount in costs.items():
        is_made = sql(
            "{} = {} AND {} = {}", actual, named(mistake.actual), guess, named(mistake.predicted)
        )
        arms.append((is_made, dialect.literal(amount)))
    return case(arms, otherwise=dialect.literal(1.0))


def merit_of_guess(dialect: Dialect, costs: Costs, shape: Shape) -> Sql:
    """Over Priors: a class's own rows, less what the given mistakes would cost beyond 1."""
    terms = [Sql("freq")]
    for mistake, amount in costs.items():
        extra = sql(
            "CASE WHEN class = {predicted} THEN {beyond} ELSE 0 END"
            " * SUM(CASE WHEN class = {actual} THEN freq ELSE 0 END) OVER ({per_split})",
            predicted=dialect.literal(mistake.predicted),
            beyond=dialect.literal(amount - 1),
            actual=dialect.literal(mistake.actual),
            per_split=shape.per_split,
        )
        terms.append(extra)
    return join(terms, "\n    - ")
