"""Where the rows of predict and explain go."""

from dataclasses import dataclass

from nbsql.options.group import Options, option
from nbsql.options.model import PathName
from nbsql.options.parsing import require


@dataclass(frozen=True)
class Destination(Options):
    """Where rows go, if not back to the caller."""

    into: str | None = option("Create this table.")
    view: str | None = option("Create this view.")
    output: PathName | None = option("Write this CSV, Parquet or xlsx file.")
    replace: bool = option("Replace earlier predictions there.", default=False)

    def __post_init__(self) -> None:
        given = [place for place in (self.into, self.view, self.output) if place]
        require(len(given) < 2, "Give only one of --into, --view and --output.")
        require(given or not self.replace, "--replace goes with --into, --view or --output.")

    @property
    def in_database(self) -> bool:
        return bool(self.into or self.view)


@dataclass(frozen=True)
class Appending(Options):
    """Whether predictions join earlier ones."""

    append: bool = option(
        "Add to the --into table, or create it. A row whose --id is there replaces that one.",
        default=False,
    )
