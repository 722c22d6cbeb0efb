"""Looks at rows before they are learned from or scored, for what would go wrong in silence."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from nbsql.columns import Column
from nbsql.db.session import Session
from nbsql.errors import Error, listed, notice
from nbsql.knowledge import MOST_CLASSES, MOST_VALUES, MOST_WEIGHTS, Knowledge, check_classes
from nbsql.plan.inputs import bind, cells, target_of, term_inputs
from nbsql.plan.source import Source
from nbsql.spec import NOTHING, PRIOR, Spec, Term
from nbsql.values import key_of

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def head_rows(spec: Spec) -> int:
    """How many rows to look at for a first impression."""
    return max(100, min(1000, 40_000 // max(1, len(spec.features))))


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


def check_size(knowledge: Knowledge, longest: int) -> None:
    freq, classes = knowledge.counts.freq, len(knowledge.classes)
    if len(freq) > MOST_VALUES or len(freq) * classes > MOST_WEIGHTS:
        sizes = Counter({name: len(own) for name, own in knowledge.counts.by_attribute.items()})
        name, largest = sizes.most_common(1)[0]
        refuse_size(name, largest, classes)
        if sizes.total() * classes > MOST_WEIGHTS:
            raise Error(
                f"The model would pass the limit of {MOST_WEIGHTS:,} values times classes."
                f" Its largest feature is {name!r}; leave some out with --exclude."
            )
    for attribute, *keys in freq if longest else ():
        if max(map(len, keys)) >= longest:
            name = knowledge.spec.target if len(keys[-1]) >= longest else attribute
            raise Error(
                f"{name!r} has a value of {longest} characters or more, which this engine cannot"
                " compare exactly. Leave it out with --exclude, or shorten it in a --query."
            )


def refuse_strays(session: Session, source: Source, spec: Spec) -> None:
    """Text that does not parse would otherwise count as missing."""
    inputs = bind(source, spec, terms=spec.scoring_terms).values()
    parsed = [one.column for one in inputs if one.feature.kind not in ("text", "boolean")]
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


def check_scoring(session: Session, source: Source, knowledge: Knowledge, spec: Spec) -> None:
    refuse_strays(session, source, spec)
    counts = knowledge.counts
    categories = [Term(name) for name in spec.treated("category")]
    used = {name for term in spec.scoring_terms for name in term.features}
    categories = [term for term in categories if term.feature in used]
    plain = replace(spec, pairs=(), missing="skip")
    inputs = bind(source, plain, terms=categories)
    for name, one in inputs.items():
        if one.feature.kind == "text" and one.column.kind != "text":
            numbers = [value for value, _ in counts.of(name) if NUMBER.fullmatch(value)]
            if counts.of(name) and (
                any(key_of(value, "number", name) != value for value in numbers)
                or not (numbers or one.column.loose)
            ):
                known_values = listed((value for value, _ in counts.of(name)), 2)
                raise Error(
                    f"The column {name!r} of {source.name} holds numbers, but the model knows it as"
                    f" text such as {known_values}. Convert it in a --query."
                )
    if not inputs and not source.long_id:
        return
    head = source.first(head_rows(spec))
    head = cells(head, plain, "Cells", [], term_inputs(categories, inputs))
    balance: Counter[str] = Counter()
    for name, value, freq in session.rows(head.query("Check", head.render("rows/seen"))):
        if name != PRIOR:
            known = (value, NOTHING) in counts.of(name)
            balance["the vertical rows" if spec.long and source.long_id else name] += (
                -freq if known else freq
            )
    if unseen := sorted(name for name, excess in balance.items() if excess > 0):
        notice(
            f"Most values of {listed(unseen)} in the first rows were never seen in training,"
            " so they add nothing to the scores."
        )
