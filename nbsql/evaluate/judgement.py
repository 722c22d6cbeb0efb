"""What a model is to be judged by, and the warnings that its figures call for."""

import math
from collections.abc import Collection
from typing import Literal

from nbsql.errors import listed
from nbsql.evaluate.calibration import clear_miss
from nbsql.evaluate.metrics import Z_95, Figures
from nbsql.model.parameters import Parameters
from nbsql.model.spec import PRIOR

Measure = Literal["cost", "cutoff", "ranking", "accuracy"]

FEWEST_ERRORS = 5  # where the baseline makes no more, a column may avoid them all by chance
RARE = 0.2  # with no more of the rows outside the commonest class, accuracy says little
LOPSIDED = 1 / 3  # and with no more than this, a useful model may still lose on accuracy
TUNED = "--method tuned"


def measure_of(result: Figures) -> Measure:
    if result.cost is not None:
        return "cost"
    if result.cutoff:
        return "cutoff"
    others = 1 - result.base_rate(commonest_tested(result))
    if result.roc_auc is None or others > LOPSIDED:
        return "accuracy"
    if others <= RARE and len(result.model.classes) == 2:
        return "ranking"
    return "ranking" if ranks_well(result) and not is_more_accurate(result) else "accuracy"


def commonest_tested(result: Figures) -> str:
    return max(result.classes, key=result.base_rate)


def is_more_accurate(result: Figures) -> bool:
    return (result.decided_accuracy or 0) > result.baseline_accuracy


def ranks_well(result: Figures) -> bool:
    """Whether it tells the commonest class from the others better than luck would."""
    label = commonest_tested(result)
    area, share = result.classes[label].roc_auc, result.base_rate(label)
    if area is None or share >= 1:
        return False
    spread_of_luck = math.sqrt(1 / (12 * result.evidence * share * (1 - share)))
    return area > 0.5 + Z_95 * spread_of_luck


def warnings_for(result: Figures, absent: Collection[str]) -> list[str]:
    """`absent` are the classes that some training side lacked."""
    warnings = [baseline_warning(result), calibration_warning(result)]
    for name in giveaways(result.model):
        warnings.append(
            f"{name!r} alone nearly gives the target away. Is it known at prediction time?"
        )
    if absent:
        lacking = "The model was fitted on" if result.judged_on else "A training side had"
        warnings.append(f"{lacking} no rows of {listed(sorted(absent))}, so could not predict it.")
    if untested := [label for label, each in result.classes.items() if not each.rows]:
        mend = "" if result.judged_on else " With --folds every row is."
        warnings.append(
            f"No row of {listed(untested)} was tested, so the figures say nothing of it.{mend}"
        )
    return [warning for warning in warnings if warning]


def baseline_warning(result: Figures) -> str | None:
    fails = "The model does not beat the baseline"
    if result.cost is not None and result.baseline_cost is not None:
        is_cheaper = result.cost < result.baseline_cost * (1 - 1e-9)
        return None if is_cheaper else f"{fails}: a constant guess costs no more."
    positive = result.positive
    if result.cutoff and not result.predicted_as(positive):
        return f"No row is flagged as {positive!r}. Take a lower --cutoff."
    if result.cutoff and result.predicted_as(positive) >= result.rows * (1 - 1e-9):
        return f"Every row is flagged as {positive!r}. Take a higher --cutoff."
    if result.cutoff:
        if result.classes[positive].precision > result.base_rate(positive):
            return None
        return f"{fails}: the flagged rows are no likelier to be {positive!r} than any others."
    if is_more_accurate(result) or (measure_of(result) == "ranking" and ranks_well(result)):
        return None
    return f"{fails} of always guessing the commonest class."


def calibration_warning(result: Figures) -> str | None:
    miss = clear_miss(result.calibration, result.evidence / result.rows)
    if not miss:
        return None
    label, spec = result.calibrated, result.model.spec
    whose = "" if label is None else f" of {label!r}"
    came_true = "right" if label is None or miss.predicted >= 0.5 else repr(label)
    text = (
        f"The probabilities{whose} cannot be trusted: rows given {miss.given} were {came_true}"
        f" {miss.observed:.0%} of the time, where the model expected {miss.predicted:.0%}."
    )
    if spec.priors or spec.uniform:
        text += " --priors shifts them."
    if spec.method != "tuned":
        return f"{text} {TUNED} usually gives truer ones."
    return f"{text} Have the rows changed since the fit?" if result.judged_on else text


def giveaways(model: Parameters) -> list[str]:
    """The columns that alone would leave under a twentieth of the baseline's errors."""
    class_sizes = model.class_rows.values()
    baseline_errors = sum(class_sizes) - max(class_sizes)
    if baseline_errors <= FEWEST_ERRORS:
        return []
    names = []
    for name in model.counts.by_attribute:
        feature = model.spec.by_name.get(name)
        is_discrete = feature.is_discrete if feature else model.spec.long
        if name != PRIOR and is_discrete and errors_alone(model, name) < baseline_errors / 20:
            names.append(feature.column if feature else name)
    return list(dict.fromkeys(names))


def errors_alone(model: Parameters, name: str) -> float:
    """On the training rows, of guessing the commonest class for each value of one feature."""
    by_value = list(model.counts.of(name).values())
    missing = {
        label: rows - sum(counts.get(label, 0) for counts in by_value)
        for label, rows in model.class_rows.items()
    }
    by_value.append(missing)
    # A value that occurs once fits its class without telling anything.
    right = sum(max(counts.values()) for counts in by_value if sum(counts.values()) > 1)
    return sum(model.class_rows.values()) - right
