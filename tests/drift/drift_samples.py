"""Loans that can be drawn again or spoilt, and the index worked out from the rows themselves."""

from collections import Counter
from datetime import date, timedelta

import numpy as np
import pandas as pd

LOAN_COLUMNS = {
    "id": "integer",
    "amount": "number",
    "gain": "number",
    "plan": "text",
    "note": "text",
    "opened": "date",
    "y": "text",
}


def loans(count, seed=0):
    """`gain` is mostly 0, and `note` mostly missing. Every column tells something of `y`."""
    draw = np.random.default_rng(seed)
    bad = draw.random(count) < 0.3
    days = (draw.random(count) ** np.where(bad, 0.5, 1) * 700).astype(int)
    has_gain = draw.random(count) < 0.1 + 0.1 * bad
    columns = {
        "id": range(count),
        "amount": draw.lognormal(5 + bad / 2, 0.6).round(2),
        "gain": np.where(has_gain, draw.lognormal(6, 0.5, count).round(), 0.0),
        "plan": np.array(["basic", "plus", "it's 5%", "max"])[draw.integers(3, size=count) + bad],
        "note": np.where(draw.random(count) < 0.03 + 0.04 * bad, "late", None),
        "opened": [date(2023, 1, 1) + timedelta(int(day)) for day in days],
        "y": np.where(bad, "bad", "good"),
    }
    return pd.DataFrame(columns)


def spoilt(rows):
    """In cents, without a plan, and three years later."""
    later = [day + timedelta(1100) for day in rows.opened]
    return rows.assign(amount=rows.amount * 100, plan=None, opened=later)


def stored(engine, name, rows):
    cells = rows.astype(object).where(rows.notna(), None).itertuples(index=False)
    return engine.table(name, LOAN_COLUMNS, list(cells))


def cells(values, edges=None):
    if edges is None:
        return [None if pd.isna(value) else value for value in values]
    numbers = [pd.Timestamp(x).timestamp() if isinstance(x, date) else x for x in values]
    return [None if pd.isna(x) else int(np.searchsorted(edges, x)) for x in numbers]


def psi(then, now):
    """Of two lists of cells, with None for missing."""
    before = Counter(then)
    after = Counter(cell if cell in before or cell is None else "(unseen)" for cell in now)
    total = 0
    for cell in before | after:
        expected, actual = before[cell] / len(then), after[cell] / len(now)
        expected = expected or min(0.5 / len(then), actual)
        actual = actual or min(0.5 / len(now), expected)
        total += (actual - expected) * np.log(actual / expected)
    return total


def expected_figures(model, then, now, name):
    edges = model.parameters.edges.get(name)
    before, after = cells(then[name], edges), cells(now[name], edges)
    known = {*before, None}
    unseen = np.mean([cell not in known for cell in after])
    return psi(before, after), now[name].isna().mean(), then[name].isna().mean(), unseen
