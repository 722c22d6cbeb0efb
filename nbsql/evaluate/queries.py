"""The queries that score held-out rows and return only summaries."""

from nbsql.data.values import key_of
from nbsql.errors import UsageError
from nbsql.evaluate.groups import nests_ids
from nbsql.evaluate.splits import Grouping, Splits, rows_to_split
from nbsql.model.spec import Spec
from nbsql.options import DecisionOptions, ModelOptions
from nbsql.pipeline import softmax
from nbsql.pipeline.attr_class import attr_class
from nbsql.pipeline.bins import Cutting
from nbsql.pipeline.decision import Wanted, decision
from nbsql.pipeline.outcomes import outcome_columns
from nbsql.pipeline.priors import priors
from nbsql.pipeline.raw_data import raw_data
from nbsql.pipeline.scorer import ModelRelations, Scorer
from nbsql.pipeline.strays import stray_guards
from nbsql.pipeline.weights import Counted, weights
from nbsql.query.constants import numbers
from nbsql.query.dialect import Dialect, fail
from nbsql.query.expressions import choose
from nbsql.query.guards import insist_on_none
from nbsql.query.relation import CLASS, WEIGHT, Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql, Statement, sql

RESOLUTION = 256  # histogram buckets for each unit of ln(1 + |log odds|)
LEAST_PROBABILITY = 1e-15  # that log loss takes
NO_ROWS = "There are no labelled rows to evaluate on."


def log_loss(dialect: Dialect, probability: Sql) -> Sql:
    clipped = dialect.greatest([probability, dialect.literal(LEAST_PROBABILITY)])
    return sql("(-{}({}))", dialect.ln, clipped)


def summary(held: Relation, scorer: Scorer, options: DecisionOptions) -> Statement:
    """Rows of (part, split, actual, outcome, freq, amount): see evaluate/parts.sql."""
    dialect, weighted = held.dialect, WEIGHT in held.marks
    wanted = Wanted(
        carried=outcome_columns(held, scorer.classes),
        scores_of=[dialect.literal(label) for label in scorer.classes],
        reads_total_often=True,
    )
    rows = decision(held, scorer, options, wanted)
    scores = [sql("s{}", rank) for rank in range(1, len(scorer.classes) + 1)]
    parts = rows.render(
        "evaluate/parts",
        weighted=weighted,
        score=choose(Sql("CASE WHEN k = 0 THEN actual ELSE k END"), scores),
        parts=numbers(dialect, "k", range(len(scores) + 1)),
    )
    probability = softmax.probability(dialect, Sql("score"))
    chances = rows.render("evaluate/chances", weighted=weighted, probability=probability)
    rows = rows.with_stage("Parts", parts, barrier=dialect.barrier)
    rows = rows.with_stage("Chances", chances, barrier=dialect.barrier)
    doubt = [Sql("CASE WHEN p < 0.5 THEN p ELSE 1 - p END"), dialect.literal(1e-300)]
    select = rows.render(
        "evaluate/summary",
        weighted=weighted,
        resolution=RESOLUTION,
        doubt=dialect.greatest(doubt),
        loss=log_loss(dialect, Sql("p")),
    )
    return rows.statement("Fit", select)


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
    options: DecisionOptions,
) -> Statement:
    """A whole evaluation in one SELECT, in the article's vertical form."""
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

    scorer = Scorer(
        spec=spec,
        positive=key_of(options.positive, spec.target_kind, "--positive"),
        relations=ModelRelations(bins=Sql("Bins") if spec.numeric else None),
        guards=guards,
    )
    rows = decision(held, scorer, options, Wanted(carried=outcome_columns(held), scores_of=[CLASS]))
    dialect = source.dialect
    of_true_class = sql("COALESCE({}, 0)", softmax.probability(dialect, Sql("s1")))
    select = rows.render(
        "evaluate/verdict",
        shape=scorer.shape(held.by_split),
        n=Sql("t.n") if spec.weight else dialect.literal(1.0),
        loss=log_loss(dialect, of_true_class),
        refuse_no_rows=fail(dialect, NO_ROWS),
    )
    return rows.statement("Evaluate", select)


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
