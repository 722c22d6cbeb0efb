"""Small questions about a source's rows."""

from nbsql.data.columns import Column
from nbsql.errors import Error
from nbsql.model.spec import Spec
from nbsql.pipeline.strays import stray_searches
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.sessions.session import Session

WANTED = {"date": "a date", "timestamp": "a date", "boolean": "true or false"}


def sample_size(spec: Spec) -> int:
    """How many rows to look at for a first impression."""
    return max(100, min(1000, 40_000 // max(1, len(spec.features))))


def count_rows(session: Session, source: Source) -> int:
    rows = Relation.of(source)
    [(count,)] = session.rows(rows.statement("Survey", rows.render("checks/count", rows=rows.rows)))
    return int(count)


def has_values(session: Session, source: Source, column: Column) -> bool:
    rows = Relation.of(source)
    cell = rows.cell(column)
    value = cell.number() if column.kind == "number" else cell.value
    filled = rows.render("checks/filled", rows=rows.rows, value=value)
    return bool(session.rows(rows.statement("Check", rows.dialect.first_rows(filled, 1))))


def attributes(session: Session, source: Source) -> list[str]:
    """Those that --long rows have."""
    rows = Relation.of(source)
    query = rows.statement("Check", rows.render("checks/attributes"))
    return [name for (name,) in session.rows(query)]


def refuse_strays(session: Session, source: Source, spec: Spec, labelled: bool = False) -> None:
    rows = Relation.of(source)
    for search in stray_searches(rows, spec, labelled):
        first = rows.statement("Check", rows.dialect.first_rows(search.strays, 1))
        for name, value in session.rows(first):
            wanted = WANTED.get(search.kinds[name], "a number")
            raise Error(
                f"The {search.what} {name!r} of {source.name} holds {value[:60]!r}, which is not"
                f" {wanted}. Mend the value, or fit with --categorical {name}."
            )
