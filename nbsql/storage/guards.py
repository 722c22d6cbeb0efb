"""Keeps SQL that was written for one model from running in silence with another."""

from collections.abc import Sequence

from nbsql.model.spec import BY_CHARACTER, Spec
from nbsql.query.guards import exactly, insist
from nbsql.query.sql import Sql, sql
from nbsql.query.templates import render
from nbsql.storage.tables import ModelTables
from nbsql.storage.versions import KNOWN_VERSIONS


def has_format(tables: ModelTables, fingerprints: Sequence[str] = ()) -> Sql:
    """And one of these fingerprints, if any are given."""
    dialect = tables.dialect
    test = sql("(item = 'format' AND name IN ({}))", dialect.literals(KNOWN_VERSIONS))
    if fingerprints:
        test = sql("{} OR (item = 'layout' AND name IN ({}))", test, dialect.literals(fingerprints))
    message = "The model is gone or has changed since this SQL was written. Write it again."
    condition = exactly(2 if fingerprints else 1, test)
    return insist(dialect, condition, dialect.identifier(tables.parts["info"]), message)


def has_classes(tables: ModelTables, labels: Sequence[str], and_no_others: bool) -> Sql:
    dialect = tables.dialect
    condition = exactly(len(labels), sql("class IN ({})", dialect.literals(labels)))
    if and_no_others:
        condition = sql("{} AND COUNT(*) = {}", condition, len(labels))
    message = "The model has other classes than this SQL was written for."
    return insist(dialect, condition, dialect.identifier(tables.parts["priors"]), message)


def is_declared(tables: ModelTables, declared: Spec, long: bool) -> Sql:
    """The model reads only what a blind script was told of. Long rows serve any attribute."""
    families: dict[str, list[str]] = {"text": [], "number": []} if long else {}
    for feature in declared.features:
        families.setdefault(feature.family, []).append(feature.name)
        if feature.is_words:
            families.setdefault(feature.family + BY_CHARACTER, []).append(feature.name)
    dialect = tables.dialect
    target_kind = declared.target_kind if declared.target else None
    test = render(dialect, "storage/is_undeclared", families=families, target_kind=target_kind)
    message = (
        "The model uses a column, type or pair that --columns does not declare."
        " Match its case, --calendar and --text."
    )
    return insist(dialect, exactly(0, test), dialect.identifier(tables.parts["info"]), message)
