"""The target's classes, and whether they can be learned."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from nbsql.data.columns import match_name
from nbsql.data.values import NUMBER, is_mark, marks_mean_missing
from nbsql.errors import Error
from nbsql.model.parameters import MOST_CLASSES, check_classes
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions, names_of
from nbsql.pipeline.raw_data import target_of
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql
from nbsql.sessions.session import Session

MANY_CLASSES = 20


@dataclass(frozen=True)
class Labels:
    session: Session
    source: Source
    spec: Spec  # for its target
    counted_rows: int | None = None  # those with a label, if the survey came across that

    @property
    def rows(self) -> float:
        """Those with a label."""
        return sum(self.class_rows.values()) if self.counted_rows is None else self.counted_rows

    @cached_property
    def class_rows(self) -> dict[str, float]:
        """Of just enough classes to tell that there are too many."""
        rows, target = Relation.of(self.source), target_of(self.source, self.spec)
        rows = rows.add(
            "Labels",
            "survey/labels",
            rows=rows.rows,
            label=target.cell.groupable(),
            key=target.cell.held_in(Sql("label")).key_of_groupable(target.kind),
        )
        query = rows.statement("Classes", rows.dialect.first_rows(Sql("Labels"), MOST_CLASSES + 2))
        return {label: float(n) for label, n in self.session.rows(query) if label is not None}

    def without_marks(self, classes: Collection[str]) -> Labels:
        """Among labels such as 0 and 1, NA is no class. The same labels if there is no such one."""
        real = [label for label in classes if not is_mark(label)]
        if len(real) in (0, len(classes)) or not marks_mean_missing(real):
            return self
        column = self.source.column(target_of(self.source, self.spec).cell.column.name)
        source = self.source.with_column(replace(column, marks_missing=True))
        return Labels(self.session, source, self.spec)


def check_target(spec: Spec, options: ModelOptions, class_rows: Mapping[str, float]) -> None:
    said_categorical = match_name(spec.target, names_of(options.categorical))
    if not said_categorical and looks_continuous(spec, class_rows):
        raise Error(
            f"The target {spec.target!r} looks continuous: it has {len(class_rows)} or more"
            " different numbers. Group them into classes in a --query, or if they are classes"
            f" already, add --categorical {spec.target}."
        )
    check_classes(spec, list(class_rows))


def looks_continuous(spec: Spec, class_rows: Mapping[str, float]) -> bool:
    if spec.target_kind != "date" and not all(NUMBER.fullmatch(label) for label in class_rows):
        return False
    classes, rows = len(class_rows), sum(class_rows.values())
    fractions = len([label for label in class_rows if re.search(r"\.\d*[1-9]", label)])
    if classes > MANY_CLASSES and (fractions or classes > rows / 4 or classes > MOST_CLASSES):
        return True
    return fractions > 2 and classes > rows / 2
