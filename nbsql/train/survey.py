"""A first look at the rows: how many there are, and which columns only name them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import Column, Kind, match_name
from nbsql.errors import Error, listed, notice
from nbsql.model.parameters import MOST_VALUES
from nbsql.model.spec import Feature, Spec, Term
from nbsql.options import ModelOptions
from nbsql.pipeline.cells import cells
from nbsql.query.inputs import bind, target_of, term_inputs
from nbsql.query.source import BLOCKS, LARGE, Source
from nbsql.sessions.session import Session
from nbsql.train import checks

LEAST_FOR_IDENTIFIERS = 50
DISTINCT_SHARE = 0.9  # of an identifier's text
MOST_AT_ONCE = 20  # columns whose values one statement counts
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|no|nr|num|number))$|[a-z](Id|ID|Key|No|Number)$|^(?i:id)_"
)


@dataclass(frozen=True)
class Variety:
    """How much a column's cells differ, in all rows or in some."""

    filled: int = 0
    different: int = 0
    single: int = 0  # values that occur just once; only counted in a sample
    span: float = 0  # of integers, from the least to the greatest; not counted in a sample

    @property
    def repeats(self) -> int:
        return self.filled - self.different


def choose_features(
    session: Session,
    source: Source,
    spec: Spec,
    options: ModelOptions,
    sample: dict[str, Variety],
    rows: int,
) -> tuple[Spec, dict[str, int]]:
    """The spec less its identifiers, and the number of values in each feature that was counted."""
    if rows < LEAST_FOR_IDENTIFIERS:
        return spec, {}
    reasons, sizes = {}, {}
    classes = sample.get(spec.target, Variety()).different
    for feature, variety in doubtful_features(session, source, spec, sample, rows).items():
        reason = identifier_reason(feature.name, feature.kind, variety, rows)
        if reason and not match_name(feature.name, options.named):
            reasons[feature.name] = reason
        elif feature.treatment == "category":
            sizes[feature.name] = variety.different
            checks.refuse_size(feature.name, variety.different, classes)
    return without_identifiers(spec, reasons), sizes


def sampled_varieties(
    session: Session, source: Source, spec: Spec, rows: int, with_integers: bool
) -> dict[str, Variety]:
    target, kind = target_of(source, spec)
    features = [
        replace(feature, treatment="category")
        for feature in spec.features
        if feature.treatment == "category" or (with_integers and may_count_rows(feature))
    ]
    features.append(Feature(spec.target, target.name, kind, "category"))
    plain = replace(spec, features=tuple(features), pairs=(), missing="skip")
    terms = [Term(feature.name) for feature in features]
    drawn = source.drawn(checks.sample_size(spec), rows)
    drawn = cells(drawn, plain, "Cells", [], term_inputs(terms, bind(drawn, plain, terms=terms)))
    found = session.rows(drawn.query("Survey", drawn.render("rows/profile")))
    return {name: Variety(*map(int, counts)) for name, *counts in found}


def may_count_rows(feature: Feature) -> bool:
    return feature.kind == "integer" and feature.is_discrete


def doubtful_features(
    session: Session, source: Source, spec: Spec, sample: dict[str, Variety], rows: int
) -> dict[Feature, Variety]:
    """The exact variety of each feature that may be an identifier, or have too many values.

    The sample only spares the others their count. It decides nothing.
    """
    sampled_rows = min(rows, checks.sample_size(spec))
    # Rows of one block may be alike, and then tell no more than one of them.
    rows_per_draw = sampled_rows / BLOCKS if source.draws_blocks(rows) else 1
    large, suspects = [], []
    for feature in spec.features:
        seen = sample.get(feature.name, Variety())
        # Of all rows, about as many hold a value that the sample missed as are single in it.
        if feature.treatment == "category" and 2 * seen.single / sampled_rows * rows > MOST_VALUES:
            large.append(feature)
        elif may_be_identifier(feature, seen, rows_per_draw):
            suspects.append(feature)
    if rows > 2 * LARGE:
        suspects = not_cleared_by_first_rows(session, source, suspects, rows)
    doubtful = [feature for feature in spec.features if feature in large or feature in suspects]
    return dict(zip(doubtful, varieties(session, source, doubtful), strict=True))


def may_be_identifier(feature: Feature, sample: Variety, rows_per_draw: float) -> bool:
    if may_count_rows(feature):
        return not sample.repeats
    # An identifier's sample has more repeats than this about once in a hundred million.
    expected = (1 - DISTINCT_SHARE) * sample.filled / rows_per_draw
    most_repeats = (expected + 6 * math.sqrt(expected) + 4) * rows_per_draw
    is_text = feature.kind == "text" and feature.treatment == "category"
    return is_text and sample.repeats <= most_repeats


def not_cleared_by_first_rows(
    session: Session, source: Source, features: Sequence[Feature], rows: int
) -> list[Feature]:
    """Some rows may hold more repeats than an identifier can have in all of them."""
    integers = [feature for feature in features if feature.kind == "integer"]
    texts = [feature for feature in features if feature.kind != "integer"]
    allowed = int((1 - DISTINCT_SHARE) * rows) + 1
    remaining = []
    for some, first, most_repeats in (integers, LARGE, 0), (texts, 2 * allowed, allowed):
        seen = varieties(session, source.first(first), some)
        remaining += [f for f, each in zip(some, seen, strict=True) if each.repeats <= most_repeats]
    return remaining


def varieties(session: Session, source: Source, features: Sequence[Feature]) -> list[Variety]:
    columns = [source.column(feature.column) for feature in features]
    return column_varieties(session, source, columns)


def column_varieties(session: Session, source: Source, columns: Sequence[Column]) -> list[Variety]:
    result = []
    for start in range(0, len(columns), MOST_AT_ONCE):
        select = source.render("rows/uniqueness", columns=columns[start : start + MOST_AT_ONCE])
        [counts] = session.rows(source.query("Survey", select))
        for filled, different, span in zip(counts[::3], counts[1::3], counts[2::3], strict=True):
            result.append(Variety(int(filled), int(different), span=float(span or 0)))
    return result


def identifier_reason(name: str, kind: Kind, whole: Variety, rows: int) -> str | None:
    if whole.filled < LEAST_FOR_IDENTIFIERS:
        return None
    if kind == "text" and whole.different >= DISTINCT_SHARE * whole.filled:
        share = whole.different / whole.filled
        return f"{share:.0%} of its values are distinct (if it is free text, use --text)"
    if kind != "integer" or whole.repeats:
        return None
    if whole.span <= 1.2 * rows:
        return "it counts the rows"
    return "it is unique and named like an id" if ID_NAME.search(name) else None


def without_identifiers(spec: Spec, reasons: dict[str, str]) -> Spec:
    for name, reason in reasons.items():
        notice(f"Left out {name!r} as an identifier: {reason}.")
    kept = tuple(feature for feature in spec.features if feature.name not in reasons)
    if reasons and not kept and not spec.long:
        raise Error(
            f"Only identifiers are left to learn from: {listed(reasons)}. For free text use"
            " --text, or to keep a column as it is, name it in --features."
        )
    excluded = (*spec.excluded, *reasons) if spec.long else spec.excluded
    return replace(spec, features=kept, excluded=excluded)
