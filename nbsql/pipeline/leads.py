"""What each cell adds to one class's lead over another, after the article's form of Decision."""

from nbsql.model.spec import Spec
from nbsql.pipeline.decision import Decided
from nbsql.pipeline.fit import cell_weight, matches_cell
from nbsql.pipeline.scorer import Scorer
from nbsql.pipeline.shown import source_terms
from nbsql.pipeline.strength import strength, strongest_first
from nbsql.query.constants import Columns
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, sql

# For each term that is not simply a source column: its columns, and among how many it is shared.
SHARE_COLUMNS: Columns = {"attribute": "text", "feature": "text", "among": "double"}


def leads(decided: Decided, scorer: Scorer, positive: str | None, shown: bool) -> Relation:
    """The stages Contest and Leads: for the `positive` class, or else for the chosen one."""
    shape, model = scorer.shape(by_split=False), decided.model
    rows = decided.rows.add(
        "Contest", "pipeline/reasons/contest", priors=model.priors, positive=positive
    )
    return rows.add(
        "Leads",
        "pipeline/reasons/leads",
        shown=shown,
        weights=model.weights,
        weight=cell_weight(Sql("w"), shape),
        matches=matches_cell(Sql("w"), shape),
        info=scorer.blind_info,  # a blind script may take the target for a feature
    )


def with_strongest_columns(rows: Relation, spec: Spec, count: int, shown: bool) -> Relation:
    """After Leads. Reasons is Decision with feature1, weight1, perhaps shown1, and so on."""
    dialect, weight = rows.dialect, Sql("weight")
    shares = [
        (name, column, float(len(term.features)))
        for name, term in source_terms(spec).items()
        for column in term.features
        if column != name
    ]
    if shares:
        rows = rows.with_constants("Shares", SHARE_COLUMNS, shares)
    rows = rows.add("ByColumn", "pipeline/reasons/by_column", shown=shown, shares=bool(shares))
    rows = rows.add(
        "Strongest",
        "pipeline/reasons/strongest",
        places=range(1, count + 1),
        shown=shown,
        order=strongest_first(dialect, weight, Sql("feature")),
        is_above_zero=sql("{} > 0", strength(dialect, weight, may_be_huge=False)),
    )
    return rows.then("Reasons", rows.render("pipeline/reasons/reasons"))
