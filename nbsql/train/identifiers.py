"""Finds the columns that only name a row, and leaves them out."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from nbsql.data.columns import Kind, match_name
from nbsql.errors import Error, listed, notice
from nbsql.model.parameters import MOST_VALUES
from nbsql.model.spec import Feature, Spec
from nbsql.query.relation import Relation
from nbsql.query.sampling import BLOCKS, LARGE, draws_blocks, first_rows
from nbsql.sources.checks import sample_size
from nbsql.train.limits import refuse_size
from nbsql.train.training import Training
from nbsql.train.varieties import Variety, column_varieties

LEAST_FOR_IDENTIFIERS = 50
DISTINCT_SHARE = 0.9  # of an identifier's text
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|no|nr|num|number))$|[a-z](Id|ID|Key|No|Number)$|^(?i:id)_"
)


def leave_out_identifiers(
    training: Training, counted: Mapping[Feature, Variety], classes: int
) -> Training:
    """Also refuses a feature with too many values, and notes the size of each that was counted."""
    if training.all_rows < LEAST_FOR_IDENTIFIERS:
        return training
    reasons, sizes = {}, dict(training.sizes)
    for feature, variety in counted.items():
        reason = identifier_reason(feature.name, feature.kind, variety, training.all_rows)
        if reason and not match_name(feature.name, training.options.named):
            reasons[feature.name] = reason
        elif feature.treatment == "category":
            sizes[feature.name] = variety.different
            refuse_size(feature.name, variety.different, classes)
    return replace(training, spec=without_identifiers(training.spec, reasons), sizes=sizes)


def may_count_rows(feature: Feature) -> bool:
    return feature.kind == "integer" and feature.is_discrete


def doubtful_features(training: Training, sample: dict[str, Variety]) -> dict[Feature, Variety]:
    """The exact variety of each feature that may be an identifier, or have too many values.

    The sample only spares the others their count. It decides nothing.
    """
    spec, rows = training.spec, training.all_rows
    if rows < LEAST_FOR_IDENTIFIERS:
        return {}
    sampled_rows = min(rows, sample_size(spec))
    # Rows of one block may be alike, and then tell no more than one of them.
    rows_per_draw = sampled_rows / BLOCKS if draws_blocks(training.source.dialect, rows) else 1
    large, suspects = [], []
    for feature in spec.features:
        seen = sample.get(feature.name, Variety())
        # Of all rows, about as many hold a value that the sample missed as are single in it.
        if feature.treatment == "category" and 2 * seen.single / sampled_rows * rows > MOST_VALUES:
            large.append(feature)
        elif may_be_identifier(feature, seen, rows_per_draw):
            suspects.append(feature)
    if rows > 2 * LARGE:
        suspects = not_cleared_by_first_rows(training, suspects)
    doubtful = [feature for feature in spec.features if feature in large or feature in suspects]
    return varieties(training, training.rows(), doubtful)


def may_be_identifier(feature: Feature, sample: Variety, rows_per_draw: float) -> bool:
    if may_count_rows(feature):
        return not sample.repeats
    # An identifier's sample has more repeats than this about once in a hundred million.
    expected = (1 - DISTINCT_SHARE) * sample.filled / rows_per_draw
    most_repeats = (expected + 6 * math.sqrt(expected) + 4) * rows_per_draw
    is_text = feature.kind == "text" and feature.treatment == "category"
    return is_text and sample.repeats <= most_repeats


def not_cleared_by_first_rows(training: Training, features: Sequence[Feature]) -> list[Feature]:
    """Some rows may hold more repeats than an identifier can have in all of them."""

    def still_suspect(some: Sequence[Feature], rows: int, most_repeats: int) -> list[Feature]:
        seen = varieties(training, first_rows(training.rows(), rows), some)
        return [feature for feature in some if seen[feature].repeats <= most_repeats]

    integers = [feature for feature in features if feature.kind == "integer"]
    texts = [feature for feature in features if feature.kind != "integer"]
    allowed = int((1 - DISTINCT_SHARE) * training.all_rows) + 1
    integers = still_suspect(integers, rows=LARGE, most_repeats=0)
    return integers + still_suspect(texts, rows=2 * allowed, most_repeats=allowed)


def varieties(
    training: Training, rows: Relation, features: Sequence[Feature]
) -> dict[Feature, Variety]:
    columns = [rows.source.column(feature.column) for feature in features]
    return dict(zip(features, column_varieties(training.session, rows, columns), strict=True))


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
