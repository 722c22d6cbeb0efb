"""The options by which emit is told what it cannot look up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from nbsql.options.group import Options, option
from nbsql.options.parsing import Names


@dataclass(frozen=True)
class DialectChoice(Options):
    dialect: str | None = option("Write for this engine, without a connection.")


@dataclass(frozen=True)
class DeclaredColumns(Options):
    columns: Mapping[str, str] | Sequence[str] | str | None = option(
        "With --dialect: the columns.", metavar="NAME:KIND,..."
    )


@dataclass(frozen=True)
class DeclaredClasses(Options):
    classes: Names = option("With --dialect: the classes.", metavar="A,B")


@dataclass(frozen=True)
class DbtChoice(Options):
    dbt: bool = option(
        "Write the body of a dbt model. --table and --query may hold ref() and source().",
        default=False,
    )
