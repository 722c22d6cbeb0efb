"""The survey's questions in one reading of the rows, for an engine that bills each reading."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from nbsql.data.columns import Column
from nbsql.model.spec import Feature, Spec
from nbsql.pipeline.raw_data import target_of
from nbsql.pipeline.strays import parsed_columns
from nbsql.query.expressions import in_groups
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.writing import writable
from nbsql.sessions.session import Session
from nbsql.train.varieties import Compared, Variety, varieties_in

MOST_AT_ONCE = 200  # columns of each sort in a statement. Each column is still read just once.


@dataclass
class Findings:
    all_rows: int = 0
    labelled_rows: int = 0
    classes: int = 0
    has_strays: bool = False
    varieties: dict[Feature, Variety] = field(default_factory=dict)
    estimates: dict[Column, int] = field(default_factory=dict)  # of different values


def read_once(
    session: Session, source: Source, spec: Spec, exact: Sequence[Feature], rough: Sequence[Column]
) -> Findings:
    """Counts the values of the `exact` features, and estimates those of the `rough` columns."""
    rows, dialect, found = Relation.of(source), writable(source.dialect), Findings()
    strays = [each.is_stray for each in parsed_columns(source, spec, labelled=True)]
    groups = zip_longest(
        in_groups(exact, MOST_AT_ONCE), in_groups(rough, MOST_AT_ONCE), fillvalue=()
    )
    for features, columns in list(groups) or [((), ())]:
        select = rows.render(
            "survey/census",
            rows=rows.rows,
            label=target_of(source, spec).key(),
            compared=[Compared.of(rows.cell(source.column(each.column))) for each in features],
            estimates=[dialect.count_roughly(rows.cell(column).number()) for column in columns],
            strays=strays,
        )
        [(all_rows, labelled_rows, classes, *of_columns, stray_rows)] = session.rows(
            rows.statement("Survey", select)
        )
        found.all_rows, found.labelled_rows = int(all_rows), int(labelled_rows)
        found.classes = int(classes)
        found.has_strays = found.has_strays or bool(stray_rows)
        counted = len(of_columns) - len(columns)
        found.varieties.update(zip(features, varieties_in(of_columns[:counted]), strict=True))
        found.estimates.update(zip(columns, map(int, of_columns[counted:]), strict=True))
        strays = []
    return found
