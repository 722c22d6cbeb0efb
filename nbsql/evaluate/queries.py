"""The queries that score held-out rows and return only summaries."""

from dataclasses import replace

from nbsql.data.values import key_of
from nbsql.errors import UsageError
from nbsql.evaluate.splits import Grouping, Splits, rows_to_split
from nbsql.model.spec import Spec
from nbsql.options import DecisionOptions, ModelOptions
from nbsql.pipeline import fit
from nbsql.pipeline.score import Scorer, decide
from nbsql.query.inputs import labelled
from nbsql.query.source import CLASS, SPLIT, WEIGHT, Source
from nbsql.query.sql import Sql, Statement
from nbsql.query.templates import macro, quoted

RESOLUTION = 256  # histogram buckets for each unit of ln(1 + |log odds|)


def carried(held: Source, actual: Sql) -> dict[Sql, Sql]:
    carry = {Sql("split"): SPLIT if SPLIT in held.marks else Sql("1"), Sql("actual"): actual}
    return carry | ({Sql("n"): WEIGHT} if WEIGHT in held.marks else {})


def summary(held: Source, scorer: Scorer, decision: DecisionOptions) -> Statement:
    """Rows of (part, split, actual, outcome, freq, amount): see evaluate/summary.sql."""
    carry = carried(held, held.render("evaluate/outcome", classes=scorer.classes))
    wanted = [quoted(held.dialect, label) for label in scorer.classes]
    source, _ = decide(held, scorer, decision, carry, wanted=wanted, reused=True)
    facts = {"classes": scorer.classes, "weighted": WEIGHT in held.marks, "resolution": RESOLUTION}
    source = source.add("evaluate/summary", **facts)
    return source.query("Fit", source.select(["*"], "Summary"))


def refuse_own_rows(source: Source, test: Source) -> None:
    if source.name == test.name and source.options.where:
        raise UsageError(
            f"--where does not apply to --test, so the rows of {test.name} that are learned from"
            " would be tested too. Name the test rows with --test-where, and the others train."
        )


def scripted_grouping(source: Source) -> tuple[Grouping, list[Sql]]:
    """A script cannot look first, so it takes any id to repeat, and guards what it assumes."""
    ids, guards = [] if source.long_id else source.ids, []
    if ids and source.integer_key:
        guards.append(macro(source.dialect, "score/guards", "filled", source, ids[0]))
    if ids and source.groups:
        guards.append(macro(source.dialect, "score/guards", "nested", source, ids, source.groups))
    levels = [level for level in (source.groups, ids) if level]
    is_id = not source.groups
    return Grouping(levels, never_null=is_id and bool(source.integer_key), is_id=is_id), guards


def verdict(
    source: Source,
    test: Source | None,
    spec: Spec,
    options: ModelOptions,
    decision: DecisionOptions,
) -> Statement:
    """A whole evaluation in one SELECT, in the article's vertical form."""
    split = source.split
    guards: list[Sql] = []
    if test:
        training = labelled(source, spec)
    else:
        grouping, guards = scripted_grouping(source)
        rows = rows_to_split(source, spec, source.integer_key, grouping, stable=True)
        splits = Splits.draw(rows, None, range(split.repeats))
        training = splits.side(held=False)

    by_split, relations = (
        SPLIT in training.marks,
        {"priors": Sql("Classes"), "weights": Sql("Weights")},
    )
    if numeric := spec.treated("bins", "gaussian"):
        given, relations["bins"] = fit.given_edges(spec, options), Sql("Bins")
        rule = options.binning, options.bins
        training = fit.bins_stage(training, spec, numeric, *rule, given, split.count)
    training = fit.plain_counts(training, spec, relations.get("bins"))
    training = fit.classes_stage(training, spec, Sql("AttrClass"), by_split)
    training = fit.weights_stage(training, spec, Sql("AttrClass"), Sql("Classes"), by_split)

    if test:
        held = labelled(replace(test, stages=training.stages), spec, name="Held")
    else:
        held = splits.side(held=True, after=training)
    positive = key_of(decision.positive, spec.target_kind, "--positive")
    scorer = Scorer(spec, positive=positive, relations=relations, guards=guards)
    decided, _ = decide(held, scorer, decision, carried(held, CLASS), wanted=[CLASS])
    shape = replace(scorer.shape, split=by_split)
    select = decided.render("evaluate/verdict", shape=shape, weighted=bool(spec.weight))
    return decided.query("Evaluate", select)
