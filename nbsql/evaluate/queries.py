"""A whole evaluation as one SELECT, which splits, learns and scores in the article's form."""

from nbsql.errors import UsageError
from nbsql.evaluate import sums
from nbsql.evaluate.groups import nests_ids
from nbsql.evaluate.question import Question
from nbsql.evaluate.splits import Grouping, Splits, rows_to_split
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions
from nbsql.pipeline.attr_class import attr_class
from nbsql.pipeline.bins import Cutting
from nbsql.pipeline.priors import priors
from nbsql.pipeline.raw_data import raw_data
from nbsql.pipeline.scorer import ModelRelations, Scorer
from nbsql.pipeline.strays import stray_guards
from nbsql.pipeline.weights import Counted, weights
from nbsql.query.dialect import Dialect
from nbsql.query.guards import insist, insist_on_none
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql, Statement, sql


def refuse_own_rows(source: Source, test: Source) -> None:
    if source.name == test.name and source.options.where:
        raise UsageError(
            f"--where does not apply to --test, so the rows of {test.name} that are learned from"
            " would be tested too. Name the test rows with --test-where, and the others train."
        )


def verdict(
    source: Source,
    test: Source | None,
    spec: Spec,
    learning: ModelOptions,
    question: Question,
) -> Statement:
    guards = stray_guards(source, spec, labelled=True)
    if test:
        trained = with_model(raw_data(Relation.of(source), spec), spec, learning)
        held = raw_data(Relation.of(test, after=trained), spec, name="Held")
        guards += stray_guards(test, spec, labelled=True)
    else:
        grouping = assumed_grouping(source)
        rows = rows_to_split(Relation.of(source), spec, source.integer_key, grouping, stable=True)
        splits = Splits.draw(rows, exact=None, runs=range(source.split.repeats))
        held = splits.held(after=with_model(splits.training(), spec, learning))
        guards += grouping_guards(source)
    if question.named_classes:
        guards.append(has_classes(source.dialect, question.named_classes))

    scorer = Scorer(
        spec=spec,
        positive=question.positive,
        relations=ModelRelations(bins=Sql("Bins") if spec.numeric else None),
        guards=guards,
    )
    rows = sums.with_sums(held, scorer, question)
    return sums.verdict(rows, question, weighted=bool(spec.weight))


def has_classes(dialect: Dialect, labels: list[str]) -> Sql:
    """A misspelt class would otherwise be passed over in silence."""
    found = sql("COUNT(DISTINCT CASE WHEN class IN ({}) THEN class END)", dialect.literals(labels))
    message = "A class that --cost or --positive names is not among the training rows."
    return insist(dialect, sql("{} = {}", found, len(labels)), Sql("Priors k"), message)


def with_model(rows: Relation, spec: Spec, options: ModelOptions) -> Relation:
    """The stages that learn, up to Weights."""
    bins = None
    if spec.numeric:
        rows = Cutting.of(spec, options, rows.source.split.count).with_bins(rows)
        bins = Sql("Bins")
    counted = Counted(by_split=rows.by_split)
    rows = priors(attr_class(rows, spec, bins), spec, counted.counts, counted.by_split)
    return weights(rows, spec, counted)


def assumed_grouping(source: Source) -> Grouping:
    """A script cannot look first, so it takes any id to repeat."""
    ids = [] if source.long else source.ids
    levels = [level for level in (source.groups, ids) if level]
    is_id = not source.groups
    return Grouping(levels, never_null=is_id and bool(source.integer_key), is_id=is_id)


def grouping_guards(source: Source) -> list[Sql]:
    """For what else that grouping assumes."""
    if source.long or not source.ids:
        return []
    guards, rows = [], Relation.of(source)
    if source.integer_key:
        id = rows.cell(source.integer_key).value
        nameless = rows.render("checks/null_ids", rows=rows.rows, id=id)
        message = "An integer --id must never be NULL in this script."
        guards.append(insist_on_none(source.dialect, nameless, message))
    if source.groups:
        guards.append(nests_ids(rows))
    return guards
