"""Matches a spec's features with the columns of some rows, and reads each as its key."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import Column
from nbsql.data.float32 import float32_edge
from nbsql.errors import Error
from nbsql.model.parameters import Edges
from nbsql.model.spec import MISSING, NOTHING, PARENT_SEPARATOR, Feature, Spec, Term
from nbsql.pipeline.binning import bin_of
from nbsql.pipeline.calendar_parts import calendar_part
from nbsql.pipeline.readable import readable_for
from nbsql.query.cell import Cell
from nbsql.query.dialect import Dialect
from nbsql.query.source import Source
from nbsql.query.sql import Sql, sql


@dataclass(frozen=True)
class Input:
    """A feature, with the cell that it is read from."""

    feature: Feature
    cell: Cell
    alias: Sql
    edges: tuple[tuple[float, ...], ...]  # for each split; if empty, a Bins relation has them
    counts_missing: bool
    has_key: bool  # an expression gives it, with no join to Bins
    has_number: bool  # for that join

    @property
    def name(self) -> str:
        return self.feature.name

    @property
    def column(self) -> Column:
        return self.cell.column

    @property
    def is_numbered(self) -> bool:
        """Whether its key is the text of a small integer: a bin, or a part of a date."""
        return bool(self.edges) or self.feature.is_calendar

    def key(self) -> Sql:
        return self.key_of_groupable(self.groupable())

    def groupable(self) -> Sql:
        if self.feature.is_calendar:
            return calendar_part(self.cell, self.feature.treatment)
        return bin_of(self.cell, self.edges) if self.edges else self.cell.groupable()

    def key_of_groupable(self, groupable: Sql) -> Sql:
        if self.is_numbered:
            return self.or_missing(self.cell.dialect.integer_text(groupable))
        return self.or_missing(self.cell.held_in(groupable).key_of_groupable(self.feature.kind))

    def or_missing(self, key: Sql) -> Sql:
        if not self.counts_missing:
            return key
        return sql("COALESCE({}, {})", key, self.cell.dialect.literal(MISSING))


# By each term's name: its feature's input, then its parents'. The prior has none.
TermInputs = dict[str, list[Input]]


def bind(
    source: Source, spec: Spec, edges: Sequence[Edges] = (), terms: Iterable[Term] | None = None
) -> dict[str, Input]:
    """The inputs of these terms. `edges`, one set for each split, are written into the SQL."""
    if source.long:
        return {}
    needed = {name for term in (spec.terms if terms is None else terms) for name in term.features}
    return {
        feature.name: input_of(source, spec, feature, number, edges)
        for number, feature in enumerate(spec.features, 1)
        if feature.name in needed
    }


def input_of(
    source: Source, spec: Spec, feature: Feature, number: int, edges: Sequence[Edges]
) -> Input:
    dialect = source.dialect
    if feature.is_words and not dialect.can(dialect.words):
        raise Error(
            f"This SQL for {dialect.name} cannot split {feature.column!r} into the same"
            " words as other engines do. Put the words in a vertical table and use --long."
        )
    own_edges: tuple[tuple[float, ...], ...] = ()
    if feature.treatment == "bins":
        own_edges = tuple(each.get(feature.name, ()) for each in edges)
    column = readable_for(source, feature)
    if own_edges and column.form == "float32":
        # Moving the edges costs nothing, while each cell would have to pass through text.
        own_edges = tuple(tuple(map(float32_edge, each)) for each in own_edges)
        column = replace(column, form=None)
    has_key = feature.treatment == "category" or feature.is_calendar or bool(own_edges)
    plain_name = re.sub(r"[^a-z0-9]+", "_", feature.name.lower())[:20]
    return Input(
        feature,
        Cell.of(dialect, column),
        alias=Sql(f"f{number}_{plain_name}"),
        edges=own_edges,
        counts_missing=spec.missing == "category" and feature.is_discrete,
        has_key=has_key,
        has_number=feature.is_numeric and not has_key,
    )


def term_inputs(terms: Iterable[Term], inputs: dict[str, Input]) -> TermInputs:
    return {
        term.name: [inputs[name] for name in term.features]
        for term in terms
        if term.feature in inputs
    }


def inputs_in(terms: TermInputs) -> list[Input]:
    return list({one.name: one for inputs in terms.values() for one in inputs}.values())


def split_by_keys(terms: TermInputs) -> tuple[TermInputs, TermInputs]:
    """The terms that can be grouped by as they are, and those that must be made vertical."""
    keyed = {name: inputs for name, inputs in terms.items() if all(one.has_key for one in inputs)}
    return keyed, {name: inputs for name, inputs in terms.items() if name not in keyed}


def given_key(dialect: Dialect, parents: Sequence[Sql]) -> Sql:
    """The keys of a term's parents as one text."""
    if not parents:
        return dialect.literal(NOTHING)
    if len(parents) == 1:
        return parents[0]
    first = dialect.concat(parents[0], dialect.literal(PARENT_SEPARATOR))
    return dialect.concat(first, given_key(dialect, parents[1:]))
