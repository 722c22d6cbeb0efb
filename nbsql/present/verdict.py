"""An evaluation in words and tables."""

from collections import Counter
from collections.abc import Sequence

from nbsql.evaluate.metrics import UNDETERMINED, Figures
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

MOST_CLASSES = 30
MOST_RUN_ROWS = 16
LONGEST_HEADER = 70  # class names that need more are numbered in the confusion matrix


def blocks(result: Figures) -> list[Block]:
    shown = opening(result) + details(result)
    if result.model.spec.method == "naive":
        hint = "--method tuned also weighs pairs of features, and may score higher."
        shown.append(Paragraph(hint, "note"))
    return shown


def headline(result: Figures) -> str:
    low, high = result.accuracy_interval
    return (
        f"Accuracy {percent(result.accuracy)} (95% interval {percent(low)} to {percent(high)})"
        f" against a baseline of {percent(result.baseline_accuracy)}."
    )


def opening(result: Figures) -> list[Block]:
    warnings = [Paragraph(f"Warning: {warning}", "warning") for warning in result.warnings]
    return [Paragraph(headline(result), "lead"), *warnings, Paragraph(how_tested(result))]


def how_tested(result: Figures) -> str:
    text = counted(result.rows, "prediction")
    if result.accuracy_spread is not None:
        shares = [run.correct / run.rows for run in result.runs]
        text += (
            f" in {len(shares):,} runs, whose accuracy went from {percent(min(shares))} to"
            f" {percent(max(shares))}"
            f" (standard deviation {100 * result.accuracy_spread:.1f} points)"
        )
    text += ". The baseline always guesses the commonest class."
    if result.cutoff:
        text += f" {result.positive!r} is predicted from a probability of {result.cutoff:g} up."
    if result.threshold:
        text += f" At the threshold of {result.threshold:g}, {percent(result.decided)} are decided"
        if result.decided_accuracy is not None:
            text += f", with an accuracy of {percent(result.decided_accuracy)}"
        text += ". The undetermined count as wrong in the other figures."
    return text


def details(result: Figures) -> list[Block]:
    shown = largest({label: each.rows for label, each in result.classes.items()}, MOST_CLASSES)
    note = cut_note(len(shown), len(result.classes), "commonest classes")
    if note:
        note += "--format csv lists them all."
    tables: list[Block] = [
        confusion(result, shown, note),
        by_class(result, shown, note),
        overall(result),
    ]
    if len(result.runs) > 1:
        tables.append(runs(result))
    return tables


def by_class(result: Figures, classes: list[str], note: str) -> Table:
    rows = []
    for label in classes:
        figures = result.classes[label]
        shares = [figures.precision, figures.recall, figures.f1]
        bars = [Shaded(percent(share), share) for share in shares]
        rows.append([label, amount(figures.rows), *bars, area(figures.roc_auc)])
    return Table("By class", ["class", "rows", "precision", "recall", "F1", "AUC"], rows, note)


def overall(result: Figures) -> Table:
    rows = [
        ["balanced accuracy", percent(result.balanced_accuracy)],
        ["log loss", f"{result.log_loss:.4f}"],
        ["ROC AUC", area(result.roc_auc)],
    ]
    return Table("Overall", ["metric", "value"], rows)


def area(auc: float | None) -> str:
    return "n/a" if auc is None else f"{auc:.3f}"


def confusion(result: Figures, classes: list[str], note: str) -> Table:
    column_names = classes
    row_names = classes
    if len("  ".join(classes)) > LONGEST_HEADER and max(map(len, classes)) > 3:
        column_names = [str(number) for number in range(1, len(classes) + 1)]
        row_names = [f"{number}. {label}" for number, label in enumerate(classes, 1)]
    undecided = [UNDETERMINED] if result.decided < 1 else []
    rows = []
    for name, label in zip(row_names, classes, strict=True):
        counts = [result.confusion[label][outcome] for outcome in classes + undecided]
        total = result.classes[label].rows or 1
        cells = [Shaded(amount(count) if count else "·", count / total) for count in counts]
        rows.append([name, *cells])
    title = "Confusion matrix (predicted class across)"
    return Table(title, ["actual", *column_names, *undecided], rows, note, look="heat")


def runs(result: Figures) -> Table:
    same_size = len({run.rows for run in result.runs}) == 1
    has_fractions = any(run.correct % 1 or run.baseline_correct % 1 for run in result.runs)
    return run_histogram(result) if same_size and not has_fractions else run_list(result)


def run_list(result: Figures) -> Table:
    rows = []
    for number, run in enumerate(result.runs[:MOST_RUN_ROWS], 1):
        baseline = percent(run.baseline_correct / run.rows)
        rows.append([str(number), amount(run.rows), baseline, percent(run.correct / run.rows)])
    note = cut_note(len(rows), len(result.runs), "first runs")
    return Table("Accuracy by run", ["run", "rows", "baseline", "model"], rows, note)


def run_histogram(result: Figures) -> Table:
    """How many runs got how many right, in ranges if there would be too many lines."""
    size = result.runs[0].rows
    baseline = [int(run.baseline_correct) for run in result.runs]
    model = [int(run.correct) for run in result.runs]
    least = min(baseline + model)
    most = max(baseline + model)
    step = (most - least) // MOST_RUN_ROWS + 1

    def runs_by_range(scores: list[int]) -> Counter[int]:
        return Counter(score - (score - least) % step for score in scores)

    def bar(run_count: int) -> Shaded:
        return Shaded(str(run_count), run_count / len(result.runs))

    def mean(scores: list[int]) -> str:
        return f"{sum(scores) / len(scores):,.2f}"

    baseline_runs = runs_by_range(baseline)
    model_runs = runs_by_range(model)
    lows: Sequence[int] = range(least, most + 1)
    if step > 1:
        lows = sorted(baseline_runs | model_runs)
    rows = []
    for low in lows:
        high = min(low + step - 1, size)
        label = amount(low) if low == high else f"{amount(low)} to {amount(high)}"
        rows.append([label, bar(baseline_runs[low]), bar(model_runs[low])])
    rows.append(["mean right", mean(baseline), mean(model)])
    rows.append(["accuracy", percent(result.baseline_accuracy), percent(result.accuracy)])
    header = [f"right of {amount(size)}", "baseline", "model"]
    return Table("How many runs got how many right", header, rows)
