"""What can be said of any row from the training side's classes alone.

sql/evaluate/baselines.sql has the same rules, for a script that does not know the classes.
"""

from nbsql.model.costs import Costs
from nbsql.model.parameters import Parameters


def base_rates(model: Parameters) -> dict[str, float]:
    rows = sum(model.class_rows.values())
    return {label: own / rows for label, own in model.class_rows.items()}


def commonest_class(model: Parameters) -> str:
    return cheapest_class(model, costs={})


def cheapest_class(model: Parameters, costs: Costs) -> str:
    """The constant guess that costs least on the training rows. The last one wins a tie."""
    merits = dict(model.class_rows)
    for (actual, predicted), amount in costs.items():
        if predicted in merits:
            merits[predicted] -= (amount - 1) * model.class_rows.get(actual, 0)
    return max(reversed(merits), key=lambda label: merits[label])
