"""What is asked of the stage Picks, which follows the fast form of Decision. leads.py makes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nbsql.pipeline.fast.fit import lookups_for
from nbsql.pipeline.fast.lookups import Lookup
from nbsql.pipeline.scorer import Scorer
from nbsql.query.relation import Relation
from nbsql.query.sql import Sql, sql

COLUMNS_PER_TERM = 4  # at most: its code, its value, its lead and its strength


class Part(NamedTuple):
    """A feature as the user sees it."""

    name: str
    terms: Mapping[str, int]  # those that it has a share in, and among how many each is shared


@dataclass(frozen=True, kw_only=True)
class Picking:
    """What the stage Picks is to have."""

    parts: Sequence[Part]  # a tie goes to the earlier
    count: int
    by_size: bool  # whatever the sign. Otherwise only a weight above 0 is picked.
    positive: str | None = None  # the class that the weights speak for, if not the chosen one
    kept: Mapping[Sql, Sql]  # expressions over Decision, by name

    @property
    def places(self) -> range:
        return range(1, self.count + 1)

    @property
    def takes_all(self) -> bool:
        return self.by_size and self.count >= len(self.parts)

    @property
    def selected(self) -> list[Sql]:
        """What is kept, for the first stage after Decision to select."""
        return [
            name if each == name else sql("{} AS {}", each, name)
            for name, each in self.kept.items()
        ]


def pick_at(place: int) -> Sql:
    """The column with the number of the part in this place, from 1, or NULL."""
    return sql("pick{}", place)


def weight_at(place: int) -> Sql:
    return sql("weight{}", place)


def lookups_for_picks(
    rows: Relation, scorer: Scorer, true_scores: bool, others: int
) -> list[Lookup]:
    """Empty where only the article's form will do. A row has so many `others` columns besides."""
    width = COLUMNS_PER_TERM * len(scorer.spec.scoring_terms) + 2 * len(scorer.classes) + others
    return lookups_for(rows, scorer, true_scores) if width < rows.dialect.limits.columns else []
