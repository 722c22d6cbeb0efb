"""Seeded tables for the speed benchmark, made in DuckDB."""

CARDINALITIES = [2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 2, 3, 5, 7, 10, 25, 30, 50, 75, 100]


def draw(seed, limit):
    return f"(hash(i * 7919 + {seed * 1_000_000_007}) % {limit})::BIGINT"


def wide(rows, columns=20, numeric=0, classes=3, largest=None):
    """A query, its category columns and its numeric ones. Each leans a little toward the class."""
    cells, categories, numbers = [], [], []
    for n in range(columns):
        size = largest if largest and not n else CARDINALITIES[n % len(CARDINALITIES)]
        if numeric and n % (columns // numeric) == 1:
            numbers.append(f"x{n}")
            cells.append(f"{draw(n, 10**9)} / 1e7 + k * 5 AS x{n}")
        else:
            categories.append(f"c{n}")
            leaning = f"{draw(n + 5000, 10)} = 0"
            value = f"CASE WHEN {leaning} THEN (k + {n}) % {size} ELSE {draw(n, size)} END"
            cells.append(f"'value_' || {value} AS c{n}")
    query = (
        f"SELECT i AS id, {', '.join(cells)}, 'class_' || k AS y"
        f" FROM (SELECT i, {draw(9999, classes)} AS k FROM range({rows}) r(i))"
    )
    return query, categories, numbers


def texts(rows):
    """Twelve words each, from a vocabulary of 20,000 in which a few are very common."""
    words = [
        f"'word' || (FLOOR(POW(20000, {draw(n, 10**6)} / 1e6))::INT + k * {n % 3})"
        for n in range(12)
    ]
    return (
        f"SELECT i AS id, 'A ' || CONCAT_WS(' ', {', '.join(words[:6])}) || ', '"
        f" || CONCAT_WS(' ', {', '.join(words[6:])}) || '.' AS body, 'class_' || k AS y"
        f" FROM (SELECT i, {draw(9999, 3)} AS k FROM range({rows}) r(i))"
    )


def vertical(rows):
    """Ten rows for each id: its class, and nine of 100,000 attributes."""
    return (
        "SELECT i // 10 AS id,"
        f" CASE WHEN i % 10 = 0 THEN 'y' ELSE 'a' || {draw(1, 100_000)} END AS attribute,"
        f" 'v' || ((i // 10) % 3 + CASE WHEN i % 10 = 0 THEN 0 ELSE {draw(2, 2)} END) % 3 AS val"
        f" FROM range({rows}) r(i)"
    )
