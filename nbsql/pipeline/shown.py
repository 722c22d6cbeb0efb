"""Terms as the user knows them: by the source columns that they read, and those cells' values."""

from collections.abc import Sequence

from nbsql.model.spec import SHOWN_MISSING, Spec, Term
from nbsql.pipeline.inputs import TermInputs, inputs_in
from nbsql.query.dialect import Dialect
from nbsql.query.sql import Sql, sql


def source_terms(spec: Spec) -> dict[str, Term]:
    """By each term's name, its columns. Terms over the same columns get them in one order."""
    first_over: dict[frozenset[str], Term] = {}
    result = {}
    for term in spec.scoring_terms:
        columns = list(dict.fromkeys(spec.by_name[name].column for name in term.features))
        own = Term(columns[0], tuple(columns[1:]))
        result[term.name] = first_over.setdefault(frozenset(columns), own)
    return result


def shown_values(dialect: Dialect, spec: Spec, terms: TermInputs) -> dict[str, Sql]:
    """By each term's name, its columns' values. Terms over the same columns get the same text."""
    texts = {one.feature.column: dialect.to_text(one.cell.value) for one in inputs_in(terms)}
    return {
        name: laid_out(dialect, [texts[column] for column in term.features])
        for name, term in source_terms(spec).items()
        if name in terms and not terms[name][0].feature.is_words
    }


def laid_out(dialect: Dialect, texts: Sequence[Sql]) -> Sql:
    """As a term's name is: own | parent, parent."""
    if len(texts) == 1:
        return texts[0]
    # One NULL would blank the whole text.
    shown, *parents = [
        sql("COALESCE({}, {})", text, dialect.literal(SHOWN_MISSING)) for text in texts
    ]
    for place, parent in enumerate(parents):
        separator = dialect.literal(", " if place else " | ")
        shown = dialect.concat(dialect.concat(shown, separator), parent)
    return shown
