"""Scorers that read a model's tables, and so follow a refit or fail."""

from collections.abc import Sequence

from nbsql.data.columns import Column
from nbsql.data.values import key_of
from nbsql.model.costs import costs_of
from nbsql.model.parameters import Parameters
from nbsql.model.spec import Spec
from nbsql.options import DecisionOptions
from nbsql.pipeline.scorer import ModelRelations, Scorer
from nbsql.pipeline.strays import stray_guards
from nbsql.query.expressions import any_of
from nbsql.query.guards import insist_on_none
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.sql import Sql, sql
from nbsql.storage.fingerprints import layout_fingerprint
from nbsql.storage.guards import has_classes, has_format, is_declared
from nbsql.storage.tables import ModelTables


def known_scorer(tables: ModelTables, model: Parameters, spec: Spec) -> Scorer:
    """For as long as the tables hold a model of this shape."""
    guards = [
        has_format(tables, [layout_fingerprint(model.spec, model.edges)]),
        has_classes(tables, model.classes, and_no_others=True),
    ]
    return Scorer(
        spec=spec,
        classes=model.classes,
        relations=relations(tables, has_bins=bool(spec.numeric)),
        edges=model.edges if spec.pairs else None,
        guards=guards,
    )


def blind_scorer(
    tables: ModelTables,
    source: Source,
    declared: Spec,
    decision: DecisionOptions,
    labels: Sequence[str] = (),
) -> Scorer:
    """With whatever model the tables hold, if the declared columns serve it."""
    is_long = source.long is not None
    guards = [has_format(tables), is_declared(tables, declared, is_long)]
    positive = key_of(decision.positive, declared.target_kind, "--positive")
    named = {*labels, positive} if positive else set(labels)
    for mistake in costs_of(decision, declared.target_kind, labels):
        named.update(mistake)
    if named:
        guards.append(has_classes(tables, sorted(named), and_no_others=bool(labels)))
    if not is_long:
        guards.append(has_unique_ids(source))
    guards += stray_guards(source, declared)
    return Scorer(
        spec=declared,
        positive=positive,
        relations=relations(tables, has_bins=is_long or bool(declared.numeric)),
        guards=guards,
        row_name=row_name(source),
        blind_info=tables.parts["info"],
    )


def row_name(source: Source) -> Column | None:
    """The id, where to number the rows would cost a sort of them all and a second reading."""
    if source.long or len(source.ids) != 1 or not source.dialect.tuning.rereads_dearly:
        return None
    return source.ids[0] if source.ids[0].kind in ("integer", "text") else None


def relations(tables: ModelTables, has_bins: bool) -> ModelRelations:
    names = {part: tables.dialect.identifier(table) for part, table in tables.parts.items()}
    return ModelRelations(names["priors"], names["weights"], names["bins"] if has_bins else None)


def has_unique_ids(source: Source) -> Sql:
    rows = Relation.of(source)
    ids = [rows.cell(column).value for column in source.ids]
    any_is_null = any_of(sql("{} IS NULL", id) for id in ids)
    repeated = rows.render("checks/repeated_ids", rows=rows.rows, ids=ids, any_is_null=any_is_null)
    return insist_on_none(source.dialect, repeated, "The --id must be unique and never NULL.")
