"""The options of evaluate."""

from dataclasses import dataclass
from typing import Any

from nbsql.options.group import Options, option
from nbsql.options.model import PathName
from nbsql.options.parsing import Names, finite_number, require


@dataclass(frozen=True)
class SplitOptions(Options):
    """Which rows are held out."""

    holdout: float | None = option("A share, or a whole number of rows. Default: 0.25.")
    repeats: int = option("How many holdouts to draw.", 1)
    folds: int | None = option("Cross-validate with this many folds.")
    test: Any = option("Score this table or file in place of a holdout.")
    test_where: str | None = option(
        "Score the rows that meet this, and train on the others.", metavar="SQL"
    )
    group: Names = option(
        "Rows that share a value here stay on one side of every split.", metavar="COL"
    )
    seed: int = option("The split is a function of this.", 0)

    def __post_init__(self) -> None:
        ways = [self.holdout, self.folds, self.test, self.test_where]
        require(
            sum(way is not None for way in ways) < 2,
            "Give only one of --holdout, --folds, --test and --test-where.",
        )
        require(self.test_where != "", "--test-where needs a condition.")
        require(
            self.test is None or not self.group,
            "--group keeps rows together in a split, and --test makes none. Use --test-where.",
        )
        require(self.repeats in range(1, 10_001), "--repeats is a whole number from 1 to 10000.")
        holds_out = self.folds is None and self.test is None and self.test_where is None
        require(self.repeats == 1 or holds_out, "--repeats goes with --holdout.")
        require(
            self.seed == 0 or (self.test is None and self.test_where is None),
            "--seed has no effect with --test or --test-where, which draw no rows.",
        )
        require(
            self.folds is None or self.folds in range(2, 1001),
            "--folds is a whole number from 2 to 1000.",
        )
        size = finite_number(self.size, "--holdout")
        require(
            0 < size < 1 or (size >= 1 and size.is_integer()),
            "--holdout is a share between 0 and 1, or a whole number of rows.",
        )

    @property
    def size(self) -> float:
        return 0.25 if self.holdout is None else self.holdout

    @property
    def count(self) -> int:
        return self.folds or self.repeats


@dataclass(frozen=True)
class ReportOptions(Options):
    """What to write beside the figures."""

    report: PathName | None = option("Also write a page with charts.", metavar="FILE.html")
