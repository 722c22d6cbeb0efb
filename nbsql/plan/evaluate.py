"""The queries that score held-out rows and return only summaries."""

from dataclasses import replace

from nbsql.options import DecisionOptions, ModelOptions, SplitOptions
from nbsql.plan import fit
from nbsql.plan.inputs import columns_read, labelled
from nbsql.plan.score import Scorer, decide
from nbsql.plan.source import CLASS, SPLIT, WEIGHT, Source, Splits
from nbsql.spec import Spec
from nbsql.templates import Sql, Statement, macro, quoted
from nbsql.values import key_of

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


def verdict(
    source: Source,
    test: Source | None,
    spec: Spec,
    options: ModelOptions,
    split: SplitOptions,
    decision: DecisionOptions,
) -> Statement:
    """A whole evaluation in one SELECT, in the article's vertical form."""
    guards = []
    if test:
        training = labelled(source, spec)
    else:
        key = source.integer_key
        if key and not source.long_id:
            guards.append(macro(source.dialect, "score/guards", "unique", source, [key]))
        keyed = source.keyed(columns_read(source, spec), key, stable=True)
        splits = Splits.draw(labelled(keyed, spec), split, None, range(split.repeats))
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
