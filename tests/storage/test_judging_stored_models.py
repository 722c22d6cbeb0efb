"""Models that earlier code wrote are judged by the answers that they gave then."""

import math
import statistics

import pytest
from pytest import approx
from scripted_figures import script_figures
from stored_models import ANSWERS, restored

import nbsql


@pytest.mark.parametrize("engine", ANSWERS)
def test_models_of_version_1_can_be_judged(engine):
    connection = restored(engine)
    db, rows = nbsql.connect(connection), {"table": "wide", "where": "id <= 40"}
    labels = connection.execute("SELECT y FROM wide WHERE id <= 40 ORDER BY id").fetchall()
    for name, chances in ANSWERS[engine].items():
        of_truth = [p if y == "yes" else 1 - p for (y,), p in zip(labels, chances, strict=True)]
        expected = approx(-statistics.fmean(map(math.log, of_truth)))
        assert db.evaluate(model=name, **rows).log_loss == expected
    script = nbsql.emit.evaluate(source=db, model="tuned", **rows)
    live = db.evaluate(model="tuned", **rows)
    assert connection.execute(script).fetchall() == [approx(script_figures(live))]
