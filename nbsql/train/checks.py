"""Looks at rows before they are learned from or scored, for what would go wrong in silence."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from unicodedata import normalize

from nbsql.data.columns import Column, Kind
from nbsql.data.values import NUMBER
from nbsql.errors import Error, notice
from nbsql.model.parameters import (
    MOST_CLASSES,
    MOST_VALUES,
    MOST_WEIGHTS,
    Counts,
    Parameters,
    check_classes,
)
from nbsql.model.spec import Spec
from nbsql.pipeline.cells import refuse_unfit_for_long
from nbsql.query.inputs import bind, target_of
from nbsql.query.source import Source
from nbsql.sessions.session import Session

MOST_AT_ONCE = 200  # columns that one statement searches for strays
MOST_COMPARED = 2000  # values of a feature that are searched for twins


@dataclass(frozen=True)
class Parsed:
    """A column whose cells may not all be what its feature needs."""

    column: Column
    as_truth: bool


def sample_size(spec: Spec) -> int:
    """How many rows to look at for a first impression."""
    return max(100, min(1000, 40_000 // max(1, len(spec.features))))


def count_rows(session: Session, source: Source) -> int:
    return int(session.rows(source.query("Survey", source.render("rows/count")))[0][0])


def has_values(session: Session, source: Source, column: Column) -> bool:
    return bool(session.rows(source.query("Check", source.render("rows/filled", column=column))))


def class_rows(session: Session, source: Source, spec: Spec) -> dict[str, float]:
    target, kind = target_of(source, spec)
    labels = source.add("rows/labels", target=target, kind=kind, most=MOST_CLASSES + 2)
    rows = session.rows(labels.query("Classes", labels.select(["class", "freq"], "FirstLabels")))
    return {label: float(freq) for label, freq in rows if label is not None}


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


def check_size(parameters: Parameters, longest: int) -> None:
    cells, classes = parameters.counts.size(), len(parameters.classes)
    if cells > MOST_VALUES or cells * classes > MOST_WEIGHTS:
        sizes = Counter({name: len(own) for name, own in parameters.counts.by_attribute.items()})
        name, largest = sizes.most_common(1)[0]
        refuse_size(name, largest, classes)
        if sizes.total() * classes > MOST_WEIGHTS:
            raise Error(
                f"The model would pass the limit of {MOST_WEIGHTS:,} values times classes."
                f" Its largest feature is {name!r}; leave some out with --exclude."
            )
    for attribute, *keys in parameters.counts.freq if longest else ():
        if max(map(len, keys)) >= longest:
            name = parameters.spec.target if len(keys[-1]) >= longest else attribute
            raise Error(
                f"{name!r} has a value of {longest} characters or more, which this engine cannot"
                " compare exactly. Leave it out with --exclude, or shorten it in a --query."
            )


def refuse_strays(session: Session, source: Source, spec: Spec, labelled: bool = False) -> None:
    """A cell that does not parse would otherwise count as missing."""
    inputs = bind(source, spec, terms=spec.scoring_terms).values()
    read = [(one.column, one.feature.kind) for one in inputs]
    read += [target_of(source, spec)] if labelled else []
    parsed = list(dict.fromkeys(filter(None, (parsing(column, kind) for column, kind in read))))
    for start in range(0, len(parsed), MOST_AT_ONCE):
        strays = source.add("rows/strays", parsed=parsed[start : start + MOST_AT_ONCE])
        for index, value in session.rows(strays.query("Check", strays.select("*", "FirstStray"))):
            each = parsed[start + index]
            kind: Kind = "boolean" if each.as_truth else each.column.kind
            raise stray_error("column", each.column.name, source, value, kind)
    if source.long_id:
        refuse_vertical_strays(session, source, spec)


def parsing(column: Column, kind: Kind) -> Parsed | None:
    as_truth = kind == "boolean" or column.truth_keys is not None
    if column.form == "empty" or (column.checked and column.loose and not column.truth_keys):
        return None
    if as_truth and (column.holds_text or column.kind != "boolean"):
        return Parsed(column, as_truth=True)
    return Parsed(column, as_truth=False) if column.holds_text and kind != "text" else None


def refuse_vertical_strays(session: Session, source: Source, spec: Spec) -> None:
    readers = {
        "number": Column("val", "text"),
        "date": Column("val", "timestamp", "text"),
        "boolean": Column("val", "boolean", "text"),
    }
    for family, column in readers.items():
        if names := [feature.name for feature in spec.features if feature.family == family]:
            refuse_unfit_for_long(source, spec)
            select = source.render("rows/long_strays", names=names, column=column)
            for name, value in session.rows(source.query("Check", select)):
                raise stray_error("attribute", name, source, value, column.kind)


def stray_error(what: str, name: str, source: Source, value: str, kind: Kind) -> Error:
    wanted = {"date": "a date", "timestamp": "a date", "boolean": "true or false"}
    return Error(
        f"The {what} {name!r} of {source.name} holds {value[:60]!r}, which is not"
        f" {wanted.get(kind, 'a number')}. Mend the value, or fit with --categorical {name}."
    )


def note_odd_values(parameters: Parameters) -> None:
    """Categories compare exactly, so two spellings of one word split its rows between them."""
    spec = parameters.spec
    if "" in parameters.class_rows:
        notice("Empty labels are a class of their own. To leave them out, use --where.")
    values = {spec.target: parameters.classes, **parameters.counts.values(MOST_COMPARED)}
    found = []
    for name, own in values.items():
        if name in spec.by_name and spec.by_name[name].treatment != "category":
            continue
        first_spelling: dict[str, str] = {}
        for value in sorted(own):
            twin = first_spelling.setdefault(normalize("NFC", value).strip().casefold(), value)
            if twin != value:
                found.append(f"{twin[:40]!r} and {value[:40]!r} in {name!r}")
                break
    if found:
        more = f", and more in {len(found) - 5} other columns" if len(found) > 5 else ""
        notice(
            f"These count as different values: {'; '.join(found[:5])}{more}."
            " If they mean the same, spell them alike."
        )


def attributes(session: Session, source: Source) -> list[str]:
    """The attributes that vertical rows have."""
    return [
        name for (name,) in session.rows(source.query("Check", source.render("rows/attributes")))
    ]


def check_change(old: Parameters, new: Parameters, rows: Counts, sign: int) -> None:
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
