"""An evaluation in words. The first sentence is about what the model is to be judged by."""

from nbsql.evaluate.judgement import TUNED, is_more_accurate, measure_of
from nbsql.evaluate.metrics import Figures
from nbsql.present.blocks import Block, Paragraph, amount, counted, percent
from nbsql.present.figure_tables import area, details, in_full

HEADLINE_SHARE = 0.1  # the line of the lift table that a headline quotes
WHY_NOT_ACCURACY = {
    "cost": "But accuracy counts every mistake alike.",
    "cutoff": "But a cutoff does not aim at accuracy.",
    "ranking": "But one class is so common that accuracy says little. Try --cutoff or --cost.",
}


def blocks(result: Figures) -> list[Block]:
    shown = opening(result) + details(result)
    is_named_already = any(TUNED in warning for warning in result.warnings)
    if result.model.spec.method == "naive" and not is_named_already:
        hint = f"{TUNED} also weighs pairs of features, and may score higher."
        shown.append(Paragraph(hint, "note"))
    return shown


def opening(result: Figures) -> list[Block]:
    warnings = [Paragraph(f"Warning: {warning}", "warning") for warning in result.warnings]
    return [Paragraph(headline(result), "lead"), *warnings, Paragraph(how_tested(result))]


def headline(result: Figures) -> str:
    match measure_of(result):
        case "cost":
            return by_cost(result)
        case "cutoff":
            return by_cutoff(result)
        case "ranking":
            return by_ranking(result)
        case "accuracy":
            return by_accuracy(result)


def by_accuracy(result: Figures) -> str:
    low, high = result.accuracy_interval
    return (
        f"Accuracy {percent(result.accuracy)} (95% interval {percent(low)} to {percent(high)})"
        f" against a baseline of {percent(result.baseline_accuracy)}."
    )


def by_cost(result: Figures) -> str:
    first, *others = result.cheapest_guesses
    guess = "the best constant guess" if others else f"always guessing {first!r}"
    return (
        f"Mistakes cost {amount(result.cost or 0)} for each row,"
        f" against {amount(result.baseline_cost or 0)} for {guess}."
    )


def by_cutoff(result: Figures) -> str:
    label = result.positive
    figures, flagged = result.classes[label], result.predicted_as(label) / result.rows
    return (
        f"A cutoff of {in_full(result.cutoff or 0)} flags {percent(flagged)} of the rows as"
        f" {label!r}: precision {percent(figures.precision)} against a base rate of"
        f" {percent(result.base_rate(label))}, and recall {percent(figures.recall)}."
    )


def by_ranking(result: Figures) -> str:
    text = f"AUC {area(result.roc_auc)} against 0.5 for chance."
    label = result.positive
    for step in result.lift:
        if step.top == HEADLINE_SHARE and step.share < 1 and result.base_rate(label) < 0.5:
            text += (
                f" Flagging the {percent(step.share)} of rows likeliest to be {label!r} finds"
                f" {percent(step.recall)} of that class, with precision {percent(step.precision)}"
                f" against a base rate of {percent(result.base_rate(label))}."
            )
    return text


def how_tested(result: Figures) -> str:
    text = counted(result.rows, "prediction")
    if result.judged_on:
        text += f" on {result.judged_on}, by a model that was fitted before"
    if result.accuracy_spread is not None:
        shares = [run.correct / run.rows for run in result.runs]
        text += (
            f" in {len(shares):,} runs, whose accuracy went from {percent(min(shares))} to"
            f" {percent(max(shares))}"
            f" (standard deviation {100 * result.accuracy_spread:.1f} points)"
        )
    measure = measure_of(result)
    baseline = "For accuracy, the baseline" if measure == "cost" else "The baseline"
    text += f". {baseline} always guesses the commonest class."
    if measure != "accuracy":
        text += f" {by_accuracy(result)}"
        if not is_more_accurate(result):
            text += f" {WHY_NOT_ACCURACY[measure]}"
    if result.top and result.top > 1:
        text += f" The true class is among the top {result.top} for {percent(result.top_accuracy)}."
    if result.threshold:
        text += f" At the threshold of {result.threshold:g}, {percent(result.decided)} are decided"
        if result.decided_accuracy is not None:
            text += f", with an accuracy of {percent(result.decided_accuracy)}"
        text += ". The undetermined count as wrong in the other figures."
    return text
