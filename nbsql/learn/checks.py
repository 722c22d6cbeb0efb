"""Looks at rows before they are learned from or scored, for what would go wrong in silence."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from nbsql.columns import Column
from nbsql.db.session import Session
from nbsql.errors import Error
from nbsql.knowledge import (
    MOST_CLASSES,
    MOST_VALUES,
    MOST_WEIGHTS,
    Counts,
    Knowledge,
    check_classes,
)
from nbsql.plan.inputs import bind, target_of
from nbsql.plan.source import Source
from nbsql.spec import Spec

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def head_rows(spec: Spec) -> int:
    """How many rows to look at for a first impression."""
    return max(100, min(1000, 40_000 // max(1, len(spec.features))))


def class_rows(session: Session, source: Source, spec: Spec) -> dict[str, float]:
    target, kind = target_of(source, spec)
    labels = source.add("rows/labels", target=target, kind=kind, most=MOST_CLASSES + 2)
    rows = session.rows(labels.query("Classes", labels.select(["class", "freq"], "FirstLabels")))
    return {label: float(freq) for label, freq in rows if label is not None}


def uniqueness(
    session: Session, source: Source, column: Column | None, distinct: bool = True
) -> tuple[Any, ...]:
    """Rows, filled cells, distinct cells and, for integers, the span."""
    select = source.render("rows/uniqueness", column=column, distinct=distinct)
    return session.rows(source.query("Survey", select))[0]


def check_target(spec: Spec, rows: Mapping[str, float], trusted: bool) -> None:
    """`trusted` if the user has said that the target is categorical."""
    total = sum(rows.values())
    numbers = all(NUMBER.fullmatch(label) for label in rows) or spec.target_kind == "date"
    fractions = sum(bool(re.search(r"\.\d*[1-9]", label)) for label in rows)
    many = len(rows) > 20 and (fractions or len(rows) > total / 4 or len(rows) > MOST_CLASSES)
    if numbers and not trusted and (many or (fractions > 2 and len(rows) > total / 2)):
        raise Error(
            f"The target {spec.target!r} looks continuous: it has {len(rows)} or more different"
            " numbers. Group them into classes in a --query, or if they are classes already,"
            f" add --categorical {spec.target}."
        )
    check_classes(spec, list(rows))


def refuse_size(name: str, values: int, classes: int) -> None:
    if values > MOST_VALUES or values * classes > MOST_WEIGHTS:
        raise Error(
            f"{name!r} has {values:,} different values. The limits are {MOST_VALUES:,} values in a"
            f" feature and {MOST_WEIGHTS:,} values times classes in a model. Leave it out with"
            " --exclude, or group its values in a --query."
        )


def check_size(knowledge: Knowledge, longest: int) -> None:
    cells, classes = knowledge.counts.size(), len(knowledge.classes)
    if cells > MOST_VALUES or cells * classes > MOST_WEIGHTS:
        sizes = Counter({name: len(own) for name, own in knowledge.counts.by_attribute.items()})
        name, largest = sizes.most_common(1)[0]
        refuse_size(name, largest, classes)
        if sizes.total() * classes > MOST_WEIGHTS:
            raise Error(
                f"The model would pass the limit of {MOST_WEIGHTS:,} values times classes."
                f" Its largest feature is {name!r}; leave some out with --exclude."
            )
    for attribute, *keys in knowledge.counts.freq if longest else ():
        if max(map(len, keys)) >= longest:
            name = knowledge.spec.target if len(keys[-1]) >= longest else attribute
            raise Error(
                f"{name!r} has a value of {longest} characters or more, which this engine cannot"
                " compare exactly. Leave it out with --exclude, or shorten it in a --query."
            )


def refuse_strays(session: Session, source: Source, spec: Spec, labelled: bool = False) -> None:
    """Text that does not parse would otherwise count as missing."""
    inputs = bind(source, spec, terms=spec.scoring_terms).values()
    parsed = [one.column for one in inputs if one.feature.kind not in ("text", "boolean")]
    target, kind = target_of(source, spec) if labelled else (None, "text")
    parsed += [target] if target and kind not in ("text", "boolean") else []
    columns = [column for column in parsed if column.loose or column.kind == "text"]
    names = [feature.name for feature in spec.features if feature.family == "number"]
    if source.long_value and names:
        columns = [Column(source.long_value.name, "text")]
        source = source.then("LongNumbers", "rows/long_numbers", column=columns[0], names=names)
    columns = list(dict.fromkeys(columns))
    for start in range(0, len(columns), 200):
        strays = source.add("rows/strays", columns=columns[start : start + 200])
        for index, value in session.rows(strays.query("Check", strays.select("*", "FirstStray"))):
            column = columns[start + index]
            wanted = "a date" if column.kind in ("date", "timestamp") else "a number"
            raise Error(
                f"The column {column.name!r} of {source.name} holds {value[:60]!r}, which is not"
                f" {wanted}. Mend the value, or fit with --categorical {column.name}."
            )


def attributes(session: Session, source: Source) -> list[str]:
    """The attributes that vertical rows have."""
    return [
        name for (name,) in session.rows(source.query("Check", source.render("rows/attributes")))
    ]


def check_change(old: Knowledge, new: Knowledge, rows: Counts, sign: int) -> None:
    """`new` is `old` with `rows` added or taken out."""
    if not new.is_consistent():
        raise Error("These rows hold more than the model has learned. Nothing was forgotten.")
    for cell, (_, squares) in rows.moments.items() if sign < 0 else ():
        if cell in new.counts.moments and new.counts.moments[cell][1] < 1e-9 * squares:
            raise Error(
                f"These values of {cell[0]!r} are so far from the rest that the Gaussian sums no"
                " longer hold the rest precisely. Nothing was forgotten; fit again without them."
            )
    if sign < 0 and len(new.classes) < 2:
        raise Error("The model would be left with under two classes. Nothing was forgotten.")
    check_classes(new.spec, new.classes)
    spelt = {float(label): label for label in old.classes if NUMBER.fullmatch(label)}
    for label in set(new.classes) - set(old.classes):
        if NUMBER.fullmatch(label) and float(label) in spelt:
            raise Error(f"The model spells {label!r} as {spelt[float(label)]!r}. Spell them alike.")
