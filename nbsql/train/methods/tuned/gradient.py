"""The queries that sum the out-of-fold log loss, and its slope in each term's strength."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import Column
from nbsql.model.parameters import BYTES_PER_WEIGHT, Weights
from nbsql.model.spec import Spec, Term
from nbsql.pipeline.fast.lookups import inline_lookups
from nbsql.pipeline.score import Scorer, coded
from nbsql.query.dialect import Dialect
from nbsql.query.inputs import bind, term_inputs
from nbsql.query.source import PRIME, SPLIT, WEIGHT, Source
from nbsql.query.sql import Sql, Statement
from nbsql.train.joint import row_facts

FOLDS = 3
SHARE = Column("nbsql_share", "number")  # the part of a row's weight that falls in one fold
MOST_WEIGHTS = 400_000  # in one statement


def limits(dialect: Dialect, classes: int) -> tuple[int, int]:
    """The most table cells and single terms that a statement has room for."""
    weights = min(MOST_WEIGHTS, dialect.longest_statement // BYTES_PER_WEIGHT or MOST_WEIGHTS)
    return weights // (FOLDS * classes), dialect.most_columns - 200


def in_folds(rows: Source, spec: Spec) -> tuple[Source, Spec]:
    """The rows marked by fold, and the spec under which to count them."""
    share = SHARE if WEIGHT in rows.marks else None
    rows = rows.then("Folded", "tuned/folds", folds=FOLDS, prime=PRIME, share=share)
    rows = replace(
        rows, marks=(*rows.marks, SPLIT), columns=(*rows.columns, *filter(None, [share]))
    )
    return rows, replace(spec, weight=share.name if share else None)


@dataclass(frozen=True)
class Slopes:
    """The stages that look weights up are long, so they are written once for all passes."""

    rows: Source
    spec: Spec
    lookup_stages: tuple[Sql, ...]
    prior: list[float]
    groups: int

    @classmethod
    def of(
        cls, folds: Sequence[Weights], groups: Sequence[Sequence[Term]], rows: Source
    ) -> "Slopes":
        """The terms of a group share a strength."""
        scorer, folded = Scorer.of(folds), in_folds(rows, folds[0].parameters.spec)[0]
        inputs = bind(folded, scorer.spec, [folds[0].parameters.edges])
        terms = term_inputs((term for group in groups for term in group), inputs)
        longest = MOST_WEIGHTS if rows.dialect.packed_element else 0
        lookups = inline_lookups(rows.dialect, terms, folds, True, longest)
        for each in lookups:  # to keep the statement short
            if not each.gaussians:
                each.lists = [[round(weight, 3) for weight in own] for own in each.lists]
        by_name = {each.name: each for each in lookups}
        looked = coded(folded, scorer, lookups, row_facts(folded, scorer.classes)).add(
            "tuned/looked",
            lookups=lookups,
            groups=[[by_name[t.name] for t in group if t.name in by_name] for group in groups],
            classes=scorer.classes,
        )
        stages = looked.stages[len(folded.stages) :]
        return cls(rows, scorer.spec, stages, folds[0].prior, len(groups))

    def over(self, rows: Source) -> "Slopes":
        return replace(self, rows=rows)

    def query(self, strengths: Sequence[float] | None) -> Statement:
        """One row of (0, loss, slopes), or with no strengths a row of products for each slope."""
        rows = in_folds(self.rows, self.spec)[0]
        rows = replace(rows, stages=(*rows.stages, *self.lookup_stages)).add(
            "tuned/slopes", prior=self.prior, strengths=strengths or [0.0] * self.groups
        )
        facts = {"groups": self.groups, "classes": len(self.prior), "products": strengths is None}
        return rows.query("Tune", rows.render("tuned/sums", **facts))
