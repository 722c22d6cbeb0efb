"""Small tables that several test files use, and Naive Bayes in exact fractions."""

import csv
import random
from datetime import date, datetime, timedelta
from fractions import Fraction
from importlib import resources

LENS_COLUMNS = {
    "id": "integer",
    **dict.fromkeys(["age", "prescription", "astigmatic", "tears", "lens"], "text"),
}
with resources.files("nbsql").joinpath("lenses.csv").open() as file:
    LENSES = [(int(row[0]), *row[1:]) for row in list(csv.reader(file))[1:]]

T = [
    ("red", "S", "a"),
    ("red", "L", "a"),
    ("blue", "S", "a"),
    ("blue", "L", "b"),
    ("blue", "L", "b"),
]

KEYED_T = {"id": "integer", "color": "text", "size": "text", "y": "text"}


def keyed(rows):
    return [(number, *row) for number, row in enumerate(rows)]


AWKWARD = [
    *(
        "US",
        "us",
        "ús",
        "it's",
        'say "hi"',
        "back\\slash",
        "50%",
        "%s",
        "a :b",
        "😀",
        "😁",
        "ß",
        "ss",
    ),
    *("select", "", "x${y}", "a;\nb", "tab\t", "-- c", "{0}", "<b>&", "NULL", "(missing)", "-"),
]
MIXED_COLUMNS = {
    "id": "integer",
    "select": "text",
    'It\'s 50% "a\\b" é': "text",
    "order": "integer",
    "amount": "number",
    "flag": "boolean",
    "day": "date",
    "class": "text",
}
CLASSES = ["Yes", "yes", "it's 5% \\ 😀"]


def mixed(count, seed=0):
    """Rows with NULLs and awkward text, where every column tells something of the class."""
    draw, rows = random.Random(seed), []
    for number in range(1, count + 1):
        k = draw.randrange(3)
        cells = [
            AWKWARD[(k * 5 + draw.randrange(14)) % len(AWKWARD)],
            ["a", "A", "a ", "b"][(k + draw.randrange(2)) % 4],
            draw.randrange(20) + 4 * k,
            0.0 if draw.random() < 0.3 else round(draw.gauss(k, 1.5), 3),
            draw.random() < 0.3 + 0.2 * k,
            date(2024, 1, 1) + timedelta(draw.randrange(60) + 15 * k),
        ]
        rows.append((number, *(None if draw.random() < 0.1 else c for c in cells), CLASSES[k]))
    return rows


PAIRED = {"id": "integer", "a": "text", "b": "text", "x": "number", "y": "text"}


def paired(count):
    """The class depends on `a` and `b` together, and `x` follows `a`."""
    draw = random.Random(0)
    rows = []
    for number in range(count):
        a = draw.choice("pq")
        b = draw.choice("pq")
        x = draw.gauss(2 if a == "p" else 0, 1)
        agree = (a == b) != (draw.random() < 0.1)
        rows.append((number, a, b, round(x, 2), "same" if agree else "other"))
    return rows


def moment(hours):
    return datetime(2024, 1, 1) + timedelta(hours=hours)


def exact(training, row, smoothing="floor"):
    """P(class | row) for rows of categories that end in their class, straight from the rules."""

    def tidy(cells):
        return [cell.rstrip(" ") if isinstance(cell, str) else cell for cell in cells]

    training = [tidy(each) for each in training if each[-1] is not None]
    labels = {each[-1] for each in training}
    joint = {c: Fraction(sum(each[-1] == c for each in training), len(training)) for c in labels}
    for at, value in enumerate(tidy(row)):
        pooled = [each[at] for each in training if each[at] is not None]
        if value not in pooled:
            continue
        own = {c: [e[at] for e in training if e[-1] == c and e[at] is not None] for c in labels}
        rarest = min(Fraction(v.count(value), len(v)) for v in own.values() if value in v)
        for label in labels:
            cells = own[label] or pooled
            n, rows = cells.count(value), len(cells)
            if smoothing == "laplace":
                joint[label] *= Fraction(n + 1, rows + len(set(pooled)))
            else:
                joint[label] *= Fraction(n, rows) or min(Fraction(1, max(1000, rows)), rarest)
    return {label: share / sum(joint.values()) for label, share in joint.items()}


def chances(rows):
    """The p_ columns of predictions, as lists, in the order of the first column."""
    rows = sorted(rows, key=lambda row: row[0])
    return [[row[name] for name in row.keys() if name.startswith("p_")] for row in rows]  # noqa: SIM118


def flat(rows):
    return [cell for row in rows for cell in row]
