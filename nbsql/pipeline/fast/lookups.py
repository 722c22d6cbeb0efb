"""The ways to look one term's weight up, for the fast form of Fit."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import override

from nbsql.model.parameters import Gaussian
from nbsql.model.spec import NOTHING
from nbsql.pipeline.fast.codes import Code
from nbsql.pipeline.inputs import given_key
from nbsql.query.constants import Columns, ConstantRow, constants
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import all_of
from nbsql.query.relation import SPLIT
from nbsql.query.sql import Sql, join, sql
from nbsql.query.templates import render


@dataclass(frozen=True, kw_only=True)
class Lookup(ABC):
    """`from_coded` says whether the codes come from a Coded stage."""

    dialect: Dialect
    name: str
    codes: Sequence[Code]
    by_split: bool = False
    relative: bool = False  # the first class's weight is taken from all, and so is 0

    @abstractmethod
    def weight(self, class_index: int, from_coded: bool) -> Sql: ...

    def keys(self, from_coded: bool) -> list[Sql]:
        keys = [code.reference(from_coded) for code in self.codes]
        return [*keys, SPLIT] if self.by_split else keys


@dataclass(frozen=True, kw_only=True)
class ListLookup(Lookup):
    """In a list of constants for each class."""

    lists: Sequence[Sequence[float]]
    strides: Sequence[int]  # how far each key moves along a list

    def index(self, from_coded: bool) -> Sql:
        keys = self.keys(from_coded)
        steps = [sql("({} - 1) * {}", keys[n], self.strides[n]) for n in range(1, len(keys))]
        return join([keys[0], *steps], " + ")

    @override
    def weight(self, class_index: int, from_coded: bool) -> Sql:
        dialect, weights = self.dialect, self.lists[class_index]
        if not self.codes and not self.by_split:
            return dialect.literal(weights[0])
        is_one_search = len(self.codes) == 1 and not (from_coded or self.by_split)
        if is_one_search and not dialect.can(dialect.element):
            return sql("COALESCE({}, 0)", self.codes[0].read(results=weights))
        return dialect.element_or_zero(weights, self.index(from_coded))


@dataclass(frozen=True, kw_only=True)
class GaussianLookup(Lookup):
    weights: Sequence[float]
    gaussians: Sequence[Gaussian]

    @override
    def weight(self, class_index: int, from_coded: bool) -> Sql:
        literal, gaussian = self.dialect.literal, self.gaussians[class_index]
        return sql(
            "COALESCE({weight} - {curve} * ({x} - {mean}) * ({x} - {mean}), 0)",
            weight=literal(self.weights[class_index]),
            curve=literal(gaussian.curve),
            x=self.codes[0].reference(from_coded),
            mean=literal(gaussian.mean),
        )


@dataclass(frozen=True, kw_only=True)
class JoinedLookup(Lookup):
    """By a join to a relation with the columns w1, w2 and so on, one for each class."""

    alias: Sql

    @abstractmethod
    def join(self, from_coded: bool) -> Sql: ...

    @override
    def weight(self, class_index: int, from_coded: bool) -> Sql:
        return sql("COALESCE({}.w{}, 0)", self.alias, class_index + 1)


@dataclass(frozen=True, kw_only=True)
class ConstantsLookup(JoinedLookup):
    columns: Columns  # k1, k2 and so on for the keys, then the weights
    rows: Sequence[ConstantRow]

    @override
    def join(self, from_coded: bool) -> Sql:
        keys = enumerate(self.keys(from_coded), 1)
        return render(
            self.dialect,
            "fast/join_constants",
            alias=self.alias,
            weights=constants(self.dialect, self.columns, self.rows),
            matches=all_of(sql("{}.k{} = {}", self.alias, number, key) for number, key in keys),
        )


@dataclass(frozen=True, kw_only=True)
class TableLookup(JoinedLookup):
    """In the model's own table of weights."""

    weights: Sql
    classes: Sequence[str]

    @override
    def join(self, from_coded: bool) -> Sql:
        keys = self.keys(from_coded)
        can_join_left = keys or not self.dialect.left_joins_need_equality
        return render(
            self.dialect,
            "fast/join_table" if can_join_left else "fast/join_prior",
            alias=self.alias,
            name=self.name,
            weights=self.weights,
            classes=self.classes,
            val=keys[0] if keys else self.dialect.literal(NOTHING),
            given=given_key(self.dialect, keys[1:]) if keys[1:] else None,
        )


def codes_of(lookups: Sequence[Lookup]) -> list[Code]:
    return list({code.input.name: code for each in lookups for code in each.codes}.values())


def joins_of(lookups: Sequence[Lookup], from_coded: bool) -> list[Sql]:
    return [each.join(from_coded) for each in lookups if isinstance(each, JoinedLookup)]
