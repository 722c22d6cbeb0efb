"""A model of many values is scored from its tables, and gives what its weights in the SQL give."""

from conftest import only_on
from pytest import approx

VALUES = 31_000


@only_on("duckdb", "sqlite", "postgresql")
def test_a_model_of_over_30000_values(engine):
    rows = [(f"v{n}", "ab"[n % 3 == 0]) for n in range(VALUES) for _ in range(2)]
    engine.table("t", "code y", rows)
    new = [(1, "v0"), (2, "v1"), (3, f"v{VALUES - 1}"), (4, "unseen"), (5, None)]
    engine.table("new", {"id": "integer", "code": "text"}, new)
    model = engine.connect().fit("t", target="y", smoothing="laplace")

    of_b = len([row for row in rows if row[1] == "b"])
    of_a = len(rows) - of_b

    def p_b(seen_a, seen_b):
        a, b = of_a * (seen_a + 1) / (of_a + VALUES), of_b * (seen_b + 1) / (of_b + VALUES)
        return b / (a + b)

    expected = approx([p_b(0, 2), p_b(2, 0), p_b(0, 2), of_b / len(rows), of_b / len(rows)])
    from_tables = model.predict("new", id="id", probabilities=True)
    inline = model.predict("new", id="id", probabilities=True, inline=True)
    assert "nb_t_weights" in from_tables.sql and "v30000" not in from_tables.sql
    assert "nb_t_weights" not in inline.sql
    for predictions in from_tables, inline:
        assert [row.p_b for row in sorted(predictions)] == expected
