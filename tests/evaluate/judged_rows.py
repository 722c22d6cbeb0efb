"""Tables to evaluate on, and every figure worked out again from predict's own rows."""

import random

import numpy
import pandas
from pytest import approx
from sklearn import metrics

LOANS = {"id": "integer", "a": "text", "b": "text", "x": "number", "w": "number", "y": "text"}


def loans(count, seed, sizes=(1, 5)):
    """Sorted by class, with some cells and labels missing. The first class is the rarest."""
    draw, rows = random.Random(seed), []
    for number, k in enumerate(sorted(draw.choices(range(len(sizes)), sizes, k=count))):
        cells = [f"a{k + draw.randrange(4)}", f"b{draw.randrange(3 + k)}", draw.gauss(k, 1.2)]
        cells = [None if draw.random() < 0.05 else cell for cell in cells]
        label = None if number % 50 == 49 else ["bad", "fair", "good", "it's new"][k]
        rows.append((number, *cells, draw.choice([0.5, 1.0, 3.0]), label))
    return rows


def frame_of(rows):
    return pandas.DataFrame(rows, columns=list(LOANS))


def predictions(model, table, **options):
    """Of the labelled rows."""
    rows = model.predict(table, probabilities=True, **options)
    scored = pandas.DataFrame(list(map(tuple, rows)), columns=rows.columns)
    return scored[scored.y.notna()]


def figures_from(scored, trained, weighted=False, cost=None, top=None):
    """Those that a script gives, in its order. `trained` has the training rows of each class."""
    weights = scored.w.astype(float) if weighted else numpy.ones(len(scored))

    def mean(values):
        return numpy.average(list(values), weights=weights)

    def loss(chances):
        return mean(-numpy.log(numpy.clip(chances, 1e-15, 1)))

    def price(actual, guess):
        return 0 if actual == guess else cost.get((actual, guess), 1)

    records, total = scored.to_dict("records"), sum(trained.values())
    commonest = max(trained, key=lambda label: (trained[label], label))
    figures = {
        "rows": weights.sum(),
        "accuracy": mean(scored.y == scored.predicted),
        "baseline_accuracy": mean(scored.y == commonest),
        "log_loss": loss(numpy.nan_to_num([row.get(f"p_{row['y']}", 0) for row in records])),
        "baseline_log_loss": loss([trained.get(label, 0) / total for label in scored.y]),
    }
    if cost:
        guess = min(trained, key=lambda g: sum(n * price(y, g) for y, n in trained.items()))
        figures["cost"] = mean(price(row["y"], row["predicted"]) for row in records)
        figures["baseline_cost"] = mean(price(label, guess) for label in scored.y)
    if top:
        places = ["predicted", *(f"predicted_{place}" for place in range(2, top + 1))]
        figures["top_accuracy"] = mean(row["y"] in map(row.get, places) for row in records)
    return figures


def assert_figures(result, scored, trained, weighted=False, cost=None, top=None):
    expected = figures_from(scored, trained, weighted, cost, top)
    assert {name: getattr(result, name) for name in expected} == approx(expected, abs=1e-9)

    weights = scored.w.to_numpy(float) if weighted else numpy.ones(len(scored))
    chances = scored.filter(regex="^p_").astype(float).fillna(0)
    areas = [
        metrics.roc_auc_score(
            scored.y == label,
            chances.get(f"p_{label}", 0 * weights).round(13),
            sample_weight=weights,
        )
        for label in set(scored.y)
    ]
    (run,) = result.runs
    assert result.roc_auc == approx(numpy.mean(areas), abs=2e-3)
    assert (run.roc_auc, run.log_loss) == approx((result.roc_auc, result.log_loss))

    positive = chances[f"p_{result.positive}"].to_numpy()
    is_positive = (scored.y == result.positive).to_numpy()
    for step in result.lift:
        flagged = positive >= (step.cutoff or 0) * (1 - 1e-12)
        assert_lift_row(step, flagged, is_positive, weights)

    if len(trained) == 2:
        assert_calibration(result, positive, is_positive, weights)
    else:
        likeliest = chances.round(12).iloc[:, ::-1].idxmax(axis=1)
        came_true = (likeliest == "p_" + scored.y) & (chances.max(axis=1) > 0)
        assert_calibration(result, chances.max(axis=1).to_numpy(), came_true.to_numpy(), weights)


def assert_lift_row(step, flagged, is_positive, weights):
    share = numpy.average(flagged, weights=weights)
    recall = metrics.recall_score(is_positive, flagged, sample_weight=weights)
    precision = metrics.precision_score(is_positive, flagged, sample_weight=weights)
    shown = step.share, step.precision, step.recall, step.lift
    assert shown == approx((share, precision, recall, recall / share), abs=1e-12)


def assert_calibration(result, chances, came_true, weights):
    tenths = numpy.digitize(chances.round(12), numpy.arange(1, 10) / 10)
    table = []
    for tenth in sorted(set(tenths)):
        own = tenths == tenth
        means = [numpy.average(each[own], weights=weights[own]) for each in (chances, came_true)]
        table.append((tenth / 10, weights[own].sum(), *means))
    found = [(row.low, row.rows, row.predicted, row.observed) for row in result.calibration]
    numpy.testing.assert_allclose(found, table, atol=1e-9)
    missed = sum(rows * abs(predicted - observed) for _, rows, predicted, observed in table)
    assert result.calibration_error == approx(missed / weights.sum())
