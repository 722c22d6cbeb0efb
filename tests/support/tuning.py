"""What the tests of --method tuned share."""

import math
import random
from contextlib import contextmanager
from datetime import datetime, timedelta

import pandas as pd
from samples import chances, flat

import nbsql

TUNED = {"target": "y", "method": "tuned"}

VARIED = {
    "id": "integer",
    "size": "number",
    "turn": "text",
    "turned": "text",
    "code": "text",
    "moment": "timestamp",
    "note": "text",
    "times": "number",
    "y": "text",
}


def varied(count, seed=0):
    """Three classes, told by a number, a pair, a category of many values, an hour and words."""
    chance, rows = random.Random(seed), []
    for number in range(count):
        k, turn = chance.randrange(3), chance.randrange(3)
        cells = [
            round(chance.gauss(k, 1.5), 3),
            f"t{turn}",
            f"t{(turn + k + (chance.random() < 0.15)) % 3}",
            f"c{3 * chance.randrange(70) + chance.choice([k, k, 0])}",
            datetime(2024, 1, 1) + timedelta(chance.randrange(30), hours=k + chance.randrange(4)),
            f"{chance.choice(['any', 'pqr'[k]])} thing w{chance.randrange(20)}",
        ]
        cells = [None if chance.random() < 0.05 else cell for cell in cells]
        rows.append((number, *cells, chance.choice([0.1, 0.7, 2.3]), "pqr"[k]))
    return rows


def drawn(count, row, seed=1):
    """A frame of rows that a function makes from a source of chance."""
    chance = random.Random(seed)
    return pd.DataFrame([row(chance) for _ in range(count)])


def tuned(frame, **options):
    return nbsql.connect(frame).fit(**TUNED, **options)


def chance_of(model, label=1, /, **row):
    return model.predict_one(row).probabilities[label]


def logistic(score):
    return 1 / (1 + math.exp(-score))


def witness(chance, y, reliability):
    return y if chance.random() < reliability else 1 - y


def all_chances(model, table="t"):
    return flat(chances(model.predict(table, id="id", probabilities=True)))


def recorded(db):
    """A list that gets each statement that runs from now on."""
    statements = []

    @contextmanager
    def record(_session, statement):
        statements.append(statement)
        yield

    db.session.watchers.append(record)
    return statements


def has_staged(statements):
    return any("CREATE TEMPORARY TABLE" in each.sql for each in statements if each.is_one_of_many)
