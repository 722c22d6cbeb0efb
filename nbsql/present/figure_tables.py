"""The tables of an evaluation."""

from collections import Counter
from collections.abc import Sequence

from nbsql.evaluate.metrics import UNDETERMINED, Figures
from nbsql.present.blocks import Block, Shaded, Table, amount, cut_note, largest, percent

MOST_CLASSES = 30
MOST_RUN_ROWS = 16
LONGEST_HEADER = 70  # class names that need more are numbered in the confusion matrix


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
    if result.lift:
        tables.append(lift(result))
    tables.append(calibration(result))
    return tables + runs(result)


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
        ["accuracy", percent(result.accuracy), percent(result.baseline_accuracy)],
        ["balanced accuracy", percent(result.balanced_accuracy), ""],
    ]
    if result.top:
        rows.append([f"top {result.top} accuracy", percent(result.top_accuracy), ""])
    if result.cost is not None and result.baseline_cost is not None:
        rows.append(["cost for each row", amount(result.cost), amount(result.baseline_cost)])
    rows += [
        ["log loss", f"{result.log_loss:.4f}", f"{result.baseline_log_loss:.4f}"],
        ["ROC AUC", area(result.roc_auc), area(0.5)],
        ["calibration error", percent(result.calibration_error), ""],
    ]
    return Table("Overall", ["metric", "model", "baseline"], rows)


def lift(result: Figures) -> Table:
    rows = []
    for step in {each.share: each for each in result.lift}.values():
        cutoff = "none" if step.cutoff is None else in_full(step.cutoff)
        bars = [Shaded(percent(share), share) for share in (step.precision, step.recall)]
        rows.append([percent(step.share), cutoff, *bars, f"{step.lift:.2f}"])
    note = "To flag these rows, give predict the --cutoff, and this class as --positive."
    if len(rows) < len(result.lift):
        note += " Rows that tie are flagged together, so some shares cannot be had."
    header = ["flagged", "cutoff", "precision", "recall", "lift"]
    return Table(
        f"Lift: the rows likeliest to be {result.positive!r}", header, rows, note, left=(1,)
    )


def in_full(probability: float) -> str:
    """With every digit, since 0.9999999 and 1 may flag very different rows."""
    return repr(float(probability)).removesuffix(".0")


def calibration(result: Figures) -> Table:
    rows = []
    for tenth in result.calibration:
        bars = [Shaded(percent(share), share) for share in (tenth.predicted, tenth.observed)]
        rows.append([f"{tenth.low:.0%} to {tenth.high:.0%}", amount(tenth.rows), *bars])
    whose = "the likeliest class" if result.calibrated is None else repr(result.calibrated)
    return Table(f"Calibration of {whose}", ["probability", "rows", "predicted", "observed"], rows)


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


def runs(result: Figures) -> list[Block]:
    if len(result.runs) == 1:
        return []
    same_size = len({run.rows for run in result.runs}) == 1
    has_fractions = any(run.correct % 1 or run.baseline_correct % 1 for run in result.runs)
    # A few large runs would each have a line of the histogram to themselves.
    scores_repeat = len(result.runs) > MOST_RUN_ROWS or result.runs[0].rows <= MOST_RUN_ROWS
    if same_size and scores_repeat and not has_fractions:
        return [run_histogram(result), run_list(result)]
    return [run_list(result)]


def run_list(result: Figures) -> Table:
    rows = []
    for number, run in enumerate(result.runs[:MOST_RUN_ROWS], 1):
        shares = [percent(right / run.rows) for right in (run.baseline_correct, run.correct)]
        loss = f"{run.log_loss:.4f}"
        rows.append([str(number), amount(run.rows), *shares, area(run.roc_auc), loss])
    note = cut_note(len(rows), len(result.runs), "first runs")
    if note:
        note += "--format csv lists them all."
    return Table("By run", ["run", "rows", "baseline", "accuracy", "AUC", "log loss"], rows, note)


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
