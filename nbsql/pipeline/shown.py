"""Terms as the user knows them: by the source columns that they read, and those cells' values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from nbsql.data.columns import Column
from nbsql.model.spec import SHOWN_MISSING, Spec, Term
from nbsql.pipeline.inputs import TermInputs, inputs_in
from nbsql.query.cell import Cell
from nbsql.query.dialect import Dialect
from nbsql.query.source import Source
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


def as_given(column: Column) -> Column:
    """A data file keeps the text of cells that reading would respell."""
    return Column(column.as_typed, "text") if column.as_typed else column


def shown_columns(source: Source, terms: TermInputs) -> dict[str, Column]:
    """By the model's name for each source column, where its value is to be found."""
    return {
        one.feature.column: as_given(source.column(one.column.name)) for one in inputs_in(terms)
    }


def shown_values(source: Source, spec: Spec, terms: TermInputs) -> dict[str, Sql]:
    """By each term's name, its columns' values. Terms over the same columns get the same text."""
    dialect = source.dialect
    texts = {
        name: dialect.to_text(Cell.of(dialect, column).value)
        for name, column in shown_columns(source, terms).items()
    }
    return {
        name: laid_out(dialect, [texts[column] for column in term.features])
        for name, term in source_terms(spec).items()
        if name in terms and not terms[name][0].feature.is_words
    }


@dataclass(frozen=True)
class CarriedValues:
    """The source columns' values, which pass through the stages as they are."""

    carried: Mapping[Sql, Sql]  # as Wanted has them, after whatever else is carried
    columns: Sequence[Column]  # that they are read from
    texts: Mapping[str, Sql]  # over a later stage, by the model's name for the column

    @classmethod
    def of(cls, source: Source, terms: TermInputs, others: Mapping[Sql, Sql]) -> Self:
        """A cell that is among the `others` is not carried twice."""
        dialect, columns = source.dialect, shown_columns(source, terms)
        aliases = {cell: alias for alias, cell in others.items()}
        carried, texts = dict(others), {}
        for number, (name, column) in enumerate(columns.items(), 1):
            cell = Cell.of(dialect, column).value
            alias = aliases.get(cell, sql("v{}", number))
            carried[alias] = cell
            texts[name] = dialect.exact_string(dialect.to_text(sql("t.{}", alias)))
        return cls(carried, list(columns.values()), texts)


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
