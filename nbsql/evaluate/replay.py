"""An evaluation as one SELECT, for a method that SQL alone cannot learn.

Each split's model is learned live. The SELECT holds its weights, and draws the same split again.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from nbsql.errors import Error, notice
from nbsql.evaluate.groups import Groups
from nbsql.evaluate.rounds import drawn_splits
from nbsql.evaluate.sums import verdict, with_sums
from nbsql.evaluate.test_table import overlap_warning
from nbsql.evaluate.trial import Trial
from nbsql.model.parameters import Parameters
from nbsql.pipeline.raw_data import raw_data
from nbsql.pipeline.strays import stray_guards
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import in_groups
from nbsql.query.guards import insist
from nbsql.query.relation import WEIGHT, Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql, Statement, sql
from nbsql.query.stages import Query, union_all
from nbsql.query.writing import in_brackets
from nbsql.sources.checks import count_rows

MOST_UNIONS = 100  # SQLite takes 500 in a row
MEND = "Use fewer splits, or run nbsql evaluate, which only needs SELECT."


def replayed_verdict(trial: Trial, dialect: Dialect) -> Statement:
    """`dialect` is the script's, which lacks any functions that the live session adds."""
    if trial.training.source.split.count > 1 and not dialect.can_nest_with:
        raise Error(f"{dialect.name} cannot score several such splits in one SELECT. {MEND}")
    splits: list[Relation] = []
    for model, held in models_and_rows(trial, dialect):
        scorer = trial.scorer([model.in_order()])
        if not splits:  # the others read the same rows
            scorer = scorer.guarded(guards(trial, held.source))
        splits.append(with_sums(held, scorer, trial.question))

    query: Query = splits[0]
    sums = Sql("Sums")
    if len(splits) > 1:  # each has stages of the same names, and so a WITH of its own
        query = Query(dialect)
        sums = stacked([in_brackets(each.sql()) for each in splits])
    statement = verdict(query, trial.question, WEIGHT in splits[0].marks, sums)
    longest = dialect.limits.statement_length
    if longest and len(statement.sql) > longest:
        raise Error(f"The weights make a longer statement than {dialect.name} takes. {MEND}")
    return statement


def models_and_rows(trial: Trial, dialect: Dialect) -> Iterator[tuple[Parameters, Relation]]:
    """Each split's model, with its held-out rows as the script reads them."""
    training = trial.training
    if isinstance(trial.tested, Groups):
        rows = Relation.of(replace(training.source, dialect=dialect))
        sides = [
            splits.held(only=split)
            for splits in drawn_splits(training, trial.tested, rows)
            for split in range(1, splits.count + 1)
        ]
        models = (model for each in trial.rounds() for model in each.models)
        yield from zip(models, sides, strict=True)
        return
    (only,) = trial.rounds()
    if warning := overlap_warning(training, only.held.source):
        notice(warning)
    test = replace(only.held.source, dialect=dialect)
    yield only.models[0], raw_data(Relation.of(test), training.spec)


def guards(trial: Trial, source: Source) -> list[Sql]:
    training = trial.training
    result = stray_guards(source, training.spec, labelled=True)
    if isinstance(trial.tested, Groups) and not source.split.test_where:
        # Other rows are dealt out otherwise, and some that a model has learned would be tested.
        same_rows = sql("COUNT(*) = {}", count_rows(training.session, training.source))
        message = "The rows have changed since this script was written. Write it again."
        rows = sql("{} t", Relation.of(source).rows)
        result.append(insist(source.dialect, same_rows, rows, message))
    return result


def stacked(subqueries: Sequence[Sql]) -> Sql:
    """One subquery with the rows of all."""
    if len(subqueries) > MOST_UNIONS:
        subqueries = [stacked(group) for group in in_groups(subqueries, MOST_UNIONS)]
    return in_brackets(union_all(sql("SELECT * FROM {} s", each) for each in subqueries))
