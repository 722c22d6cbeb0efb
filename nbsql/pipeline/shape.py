"""The columns of the relations that make up a model, some of which not every model needs."""

from dataclasses import dataclass
from typing import Self

from nbsql.model.spec import Spec
from nbsql.query.constants import Columns
from nbsql.query.dialect import Dialect
from nbsql.query.expressions import all_of
from nbsql.query.sql import Sql, join, sql

BIN_COLUMNS: Columns = {
    "attribute": "text",
    "val": "text",
    "low": "double",
    "high": "double",
    "centre": "double",
}
COUNT_COLUMNS: Columns = {
    "attribute": "text",
    "val": "text",
    "given": "text",
    "class": "text",
    "freq": "double",
    "total": "double",
    "squares": "double",
}
PRIOR_COLUMNS: Columns = {
    "class": "text",
    "class_rank": "integer",
    "freq": "double",
    "probability": "double",
}
WEIGHT_COLUMNS: Columns = {
    "attribute": "text",
    "val": "text",
    "given": "text",
    "class": "text",
    "probability": "double",
    "weight": "double",
    "mean": "double",
    "curve": "double",
}
MOMENTS = ("total", "squares", "mean", "curve")


def names_in(columns: Columns) -> list[Sql]:
    return [Sql(name) for name in columns]


@dataclass(frozen=True)
class Shape:
    """Which optional columns there are, and the lists of keys that templates make of them."""

    split: bool  # several models side by side, one for each split
    pairs: bool  # a value may be `given` others
    moments: bool  # for Gaussian features

    @classmethod
    def of(cls, spec: Spec, split: bool = False) -> Self:
        return cls(split, pairs=bool(spec.pairs), moments=bool(spec.treated("gaussian")))

    def has(self, name: str) -> bool:
        if name == "split":
            return self.split
        if name == "given":
            return self.pairs
        return self.moments or name not in MOMENTS

    def only(self, columns: Columns) -> Columns:
        with_split: Columns = {"split": "integer", **columns}
        return {name: type for name, type in with_split.items() if self.has(name)}

    def padded(self, columns: Columns, with_split: bool = True) -> list[Sql]:
        """All the columns, with NULL for those that are not there."""
        names = ["split", *columns] if with_split else columns
        return [Sql(name if self.has(name) else "NULL") for name in names]

    def present(self, *names: str) -> list[Sql]:
        return [Sql(name) for name in names if self.has(name)]

    def null_moments(self, dialect: Dialect, first: str, second: str) -> Sql:
        """The end of a SELECT for attributes that are not Gaussian."""
        if not self.moments:
            return Sql()
        return sql(", {0} AS {1}, {0} AS {2}", dialect.null("double"), Sql(first), Sql(second))

    @property
    def cell(self) -> Sql:
        return join(self.present("attribute", "val", "given"))

    @property
    def keys(self) -> Sql:
        return join(self.key_names)

    @property
    def key_names(self) -> list[Sql]:
        return self.present("split", "attribute", "val", "given")

    def keys_of(self, alias: str) -> Sql:
        """Each is named anew, since after two joins ClickHouse would call it alias.key."""
        return join(sql("{0}.{1} AS {1}", Sql(alias), key) for key in self.key_names)

    def same_keys(self, one: str, other: str) -> Sql:
        return all_of(sql("{1}.{0} = {2}.{0}", key, Sql(one), Sql(other)) for key in self.key_names)

    @property
    def split_and(self) -> Sql:
        return Sql("split, " if self.split else "")

    @property
    def per_split(self) -> Sql:
        return Sql("PARTITION BY split " if self.split else "")

    @property
    def over_class(self) -> Sql:
        """A window over one class's values of an attribute."""
        return sql(
            "OVER (PARTITION BY {})", join(self.present("split", "attribute", "given", "class"))
        )
