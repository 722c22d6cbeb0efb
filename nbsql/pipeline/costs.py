"""--cost: the class of least expected cost, after either form of Fit.

If every mistake costs 1, that is the class with the best odds. So a class's *merit* is its odds,
less what the given mistakes cost beyond 1, and the highest merit wins.
"""

from collections.abc import Mapping, Sequence

from nbsql.model.costs import Costs
from nbsql.pipeline import softmax
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import add_up, case
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, sql

CHEAPEST = Sql("cheapest")  # the column with that class's rank


def extra_cost(dialect: Dialect, costs: Costs, predicted: str, scores: Mapping[str, Sql]) -> Sql:
    """Empty if no given mistake predicts this class."""
    addends = [
        sql("{} * {}", dialect.literal(amount - 1), softmax.odds(dialect, scores[mistake.actual]))
        for mistake, amount in costs.items()
        if mistake.predicted == predicted
    ]
    return sql("({})", add_up(addends)) if addends else Sql()


def actual_scores(costs: Costs) -> dict[str, Sql]:
    """The article's form: Best's column with the score of each class that a cost is about."""
    labels = dict.fromkeys(mistake.actual for mistake in costs)
    return {label: sql("costly{}", number) for number, label in enumerate(labels, 1)}


def merit_of_class(dialect: Dialect, costs: Costs) -> Sql:
    """The article's form: over Best, which has a row for each class."""
    # A split may lack a class altogether.
    scores = {
        label: sql("COALESCE({}, {})", column, dialect.literal(softmax.LOWEST))
        for label, column in actual_scores(costs).items()
    }
    labels = dict.fromkeys(mistake.predicted for mistake in costs)
    arms = [(dialect.literal(label), extra_cost(dialect, costs, label, scores)) for label in labels]
    extra = case(arms, otherwise=0, of=Sql("class"))
    return sql("{} - {}", softmax.odds(dialect, Sql("score")), extra)


def with_cheapest(rows: Relation, costs: Costs, classes: Sequence[str]) -> Relation:
    """The fast form: the stages Merits, BestMerit and Cheapest."""
    dialect = rows.dialect
    scores = {label: sql("s{}", rank) for rank, label in enumerate(classes, 1)}
    merits = []
    for label, score in scores.items():
        odds, extra = softmax.odds(dialect, score), extra_cost(dialect, costs, label, scores)
        merits.append(sql("{} - {}", odds, extra) if extra else odds)
    names = [sql("merit{}", rank) for rank in range(1, len(classes) + 1)]
    best, rank = dialect.greatest(names), softmax.rank_of_highest(dialect, names, Sql("best_merit"))
    rows = rows.widened("Merits", rows.render("fast/merits", merits=merits), len(merits))
    rows = rows.widened("BestMerit", rows.render("fast/best_merit", best=best), 1)
    return rows.widened("Cheapest", rows.render("fast/cheapest", rank=rank), 1)
