"""The query that counts candidate pairs and triples."""

from collections.abc import Mapping, Sequence

from nbsql.evaluate.queries import carried
from nbsql.model.spec import Term
from nbsql.pipeline.fast.lookups import Code, Lookup
from nbsql.pipeline.score import Scorer, coded
from nbsql.query.source import Source
from nbsql.query.sql import Sql, Statement

BASE = 128  # a cell's digits in this base are the codes of its features


def row_facts(rows: Source, classes: Sequence[str]) -> dict[Sql, Sql]:
    """Each row's weight `n`, and the rank of its `actual` class."""
    return {Sql("n"): Sql("1")} | carried(rows, rows.render("evaluate/outcome", classes=classes))


def joint_counts(
    rows: Source, scorer: Scorer, codes: Mapping[str, Code], terms: Sequence[Term]
) -> Statement:
    """Rows of (the term's number, cell, the class's rank, freq)."""
    everything = Lookup("", Sql(), list(codes.values()))
    rows = coded(rows, scorer, [everything], row_facts(rows, scorer.classes))
    aliases = [[codes[name].input.alias for name in term.features] for term in terms]
    rows = rows.add("tuned/joint", terms=aliases, base=BASE)
    return rows.query("Pairs", rows.select(["*"], "Joint"))
