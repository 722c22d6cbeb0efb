"""An evaluation in words and tables."""

from collections import Counter

from nbsql.evaluate.metrics import UNDETERMINED, Evaluation
from nbsql.present.blocks import (
    Block,
    Paragraph,
    Shaded,
    Table,
    amount,
    counted,
    cut_note,
    largest,
    percent,
)

MOST_CLASSES, MOST_RUN_ROWS = 30, 16
LONGEST_HEADER = 70  # class names that need more are numbered in the confusion matrix


def blocks(result: Evaluation) -> list[Block]:
    hint = Paragraph("--method tuned also weighs pairs of features, and may score higher.", "note")
    return [*opening(result), *details(result), *[hint] * (result.model.spec.method == "naive")]


def headline(result: Evaluation) -> str:
    low, high = map(percent, result.accuracy_interval)
    return (
        f"Accuracy {percent(result.accuracy)} (95% interval {low} to {high})"
        f" against a baseline of {percent(result.baseline_accuracy)}."
    )


def opening(result: Evaluation) -> list[Block]:
    facts = counted(result.rows, "prediction")
    if result.accuracy_spread is not None:
        shares = [run.correct / run.rows for run in result.runs]
        facts += (
            f" in {len(shares):,} runs, whose accuracy went from {percent(min(shares))} to"
            f" {percent(max(shares))}"
            f" (standard deviation {100 * result.accuracy_spread:.1f} points)"
        )
    facts += ". The baseline always guesses the commonest class."
    if result.cutoff:
        facts += f" {result.positive!r} is predicted from a probability of {result.cutoff:g} up."
    if result.threshold:
        facts += f" At the threshold of {result.threshold:g}, {percent(result.decided)} are decided"
        if result.decided_accuracy is not None:
            facts += f", with an accuracy of {percent(result.decided_accuracy)}"
        facts += ". The undetermined count as wrong in the other figures."
    warnings = [Paragraph(f"Warning: {warning}", "warning") for warning in result.warnings]
    return [Paragraph(headline(result), "lead"), *warnings, Paragraph(facts)]


def details(result: Evaluation) -> list[Block]:
    shown = largest({label: each.rows for label, each in result.classes.items()}, MOST_CLASSES)
    note = cut_note(len(shown), len(result.classes), "commonest classes")
    note += "--format csv lists them all." if note else ""
    by_class = [
        [label, amount(each.rows)]
        + [Shaded(percent(share), share) for share in (each.precision, each.recall, each.f1)]
        + [area(each.roc_auc)]
        for label in shown
        for each in [result.classes[label]]
    ]
    overall = [
        ["balanced accuracy", percent(result.balanced_accuracy)],
        ["log loss", f"{result.log_loss:.4f}"],
        ["ROC AUC", area(result.roc_auc)],
    ]
    return [
        confusion(result, shown, note),
        Table("By class", ["class", "rows", "precision", "recall", "F1", "AUC"], by_class, note),
        Table("Overall", ["metric", "value"], overall),
        *([runs(result)] if len(result.runs) > 1 else []),
    ]


def area(auc: float | None) -> str:
    return "n/a" if auc is None else f"{auc:.3f}"


def confusion(result: Evaluation, classes: list[str], note: str) -> Table:
    header = names = classes
    if len("  ".join(classes)) > LONGEST_HEADER and max(map(len, classes)) > 3:
        header = [str(number) for number in range(1, len(classes) + 1)]
        names = [f"{number}. {label}" for number, label in zip(header, classes, strict=True)]
    extra = [UNDETERMINED] * (result.decided < 1)
    rows = []
    for name, label in zip(names, classes, strict=True):
        counts = [result.confusion[label][outcome] for outcome in classes + extra]
        total = result.classes[label].rows or 1
        rows.append([name, *(Shaded(amount(n) if n else "·", n / total) for n in counts)])
    title = "Confusion matrix (predicted class across)"
    return Table(title, ["actual", *header, *extra], rows, note, look="heat")


def runs(result: Evaluation) -> Table:
    """How many runs got how many right. Runs of unequal size are listed one by one."""
    model, baseline = [r.correct for r in result.runs], [r.baseline_correct for r in result.runs]
    size = result.runs[0].rows
    if any(run.rows != size for run in result.runs) or any(n % 1 for n in model + baseline):
        rows = [
            [str(number), amount(run.rows)]
            + [percent(right / run.rows) for right in (run.baseline_correct, run.correct)]
            for number, run in enumerate(result.runs[:MOST_RUN_ROWS], 1)
        ]
        note = cut_note(len(rows), len(result.runs), "first runs")
        return Table("Accuracy by run", ["run", "rows", "baseline", "model"], rows, note)

    least = int(min(model + baseline))
    step = int(max(model + baseline) - least) // MOST_RUN_ROWS + 1
    tallies = [Counter(int(n - (n - least) % step) for n in side) for side in (baseline, model)]
    rows = []
    lows = sorted(tallies[0] | tallies[1])
    for low in range(least, lows[-1] + 1) if step == 1 else lows:
        high = min(low + step - 1, size)
        label = amount(low) if low == high else f"{amount(low)} to {amount(high)}"
        rows.append([label, *(Shaded(str(t[low]), t[low] / len(model)) for t in tallies)])
    rows.append(["mean right", *(f"{sum(side) / len(side):,.2f}" for side in (baseline, model))])
    rows.append(["accuracy", percent(result.baseline_accuracy), percent(result.accuracy)])
    header = [f"right of {amount(size)}", "baseline", "model"]
    return Table("How many runs got how many right", header, rows)
