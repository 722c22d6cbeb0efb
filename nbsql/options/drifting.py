"""The options of drift."""

import math
from dataclasses import dataclass

from nbsql.options.group import Options, option
from nbsql.options.parsing import Names, require


@dataclass(frozen=True)
class DriftOptions(Options):
    """Which columns to compare, and when to raise an alarm."""

    exclude: Names = option("Columns not to compare, such as a date that always moves on.")
    fail_over: float | None = option(
        "Exit with status 3 if any column's index is above this. 0.25 is usual.", metavar="PSI"
    )

    def __post_init__(self) -> None:
        limit = self.fail_over
        is_number = isinstance(limit, int | float) and not isinstance(limit, bool)
        require(
            limit is None or (is_number and 0 <= limit < math.inf),
            "--fail-over is an index of 0 or more, such as 0.25.",
        )
