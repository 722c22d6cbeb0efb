"""Drift as people read it: a verdict, the figures, and what became of each column that moved."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nbsql.drift.figures import FeatureDrift, Judged
from nbsql.drift.index import SHIFTED, SHIFTED_MUCH
from nbsql.model.tallies import Comparison
from nbsql.predict import symptoms
from nbsql.present.blocks import Block, Paragraph, Table, counted, cut_note, percent
from nbsql.present.values import value_label

MOST_ROWS = 40
MOST_FINDINGS = 10
LONGEST_VALUE = 40


class Change(NamedTuple):
    """Of the share of some rows, words or values."""

    what: str  # with a place for the new share
    then: float
    now: float


def findings_of(columns: Sequence[Judged]) -> dict[str, str]:
    """By column, worst first."""
    found = {}
    for each in columns:
        finding = symptoms.symptom_of(each.column)
        if finding is None and each.figures.psi > SHIFTED:
            finding = largest_change(each.column)
        if finding:
            found[each.figures.feature] = finding
    return found


def largest_change(column: Comparison) -> str:
    feature, then, now = column.feature, column.then, column.now
    changes = [Change("is missing in {} of the rows", then.missing, now.missing)]
    if then.cells and now.cells:
        if feature.treatment == "gaussian" and abs(now.missing - then.missing) < SHIFTED:
            return symptoms.curves_in_words(column)
        changes += changes_of_bins(column) if feature.is_numeric else changes_of_values(column)
    # Of two values, name the one that rose.
    change = max(changes, key=lambda each: (round(abs(each.now - each.then), 9), each.now))
    what = change.what.replace("{}", symptoms.percent(change.now), 1)
    return f"{feature.column!r} {what}, against {symptoms.percent(change.then)} in training."


def changes_of_bins(column: Comparison) -> Iterator[Change]:
    if column.feature.treatment != "bins":
        return
    side = "dates after" if column.feature.reads_dates else "values above"
    then = now = 0.0
    for number, edge in reversed(list(enumerate(column.edges, 2))):
        then += column.then.values.get(str(number), 0) / column.then.cells
        now += column.now.values.get(str(number), 0) / column.now.cells
        yield Change(f"has {{}} of its {side} {symptoms.shown(column.feature, edge)}", then, now)


def changes_of_values(column: Comparison) -> Iterator[Change]:
    feature, then, now = column.feature, column.then, column.now
    things = "words" if feature.is_words else "values"
    yield Change(f"has {{}} of its {things} new to the model", 0, column.unseen)
    for key, freq in then.values.items():
        value = value_label(feature, key, bins=[])[:LONGEST_VALUE]
        share = now.values.get(key, 0) / now.cells
        yield Change(f"has {{}} of its {things} equal to {value!r}", freq / then.cells, share)


def caveat(columns: Sequence[Judged]) -> str | None:
    noisy = sum(each.is_noise for each in columns)
    if not noisy:
        return None
    return (
        f"With so few rows, chance alone could explain the index of {counted(noisy, 'column')}."
        f" Such an index is scaled to under {SHIFTED}; more rows would tell."
    )


def verdict(features: Sequence[FeatureDrift], rows: int) -> str:
    much = sum(each.psi > SHIFTED_MUCH for each in features)
    some = sum(each.psi > SHIFTED for each in features) - much
    start = f"In {counted(rows, 'row')},"
    if not (much or some):
        return f"{start} no column has shifted from training."
    parts = [f"{much} by a lot"] * bool(much) + [f"{some} by a little"] * bool(some)
    verb = "has" if much + some == 1 else "have"
    return (
        f"{start} {much + some} of {counted(len(features), 'column')} {verb} shifted from"
        f" training: {' and '.join(parts)}."
    )


def blocks(features: Sequence[FeatureDrift], rows: int, notes: Sequence[str]) -> list[Block]:
    lines = [
        [
            each.feature,
            f"{each.psi:.3f}" if each.psi < 1000 else f"{each.psi:.0e}",
            percent(each.missing),
            percent(each.missing_when_fitted),
            percent(each.unseen),
        ]
        for each in features[:MOST_ROWS]
    ]
    note = cut_note(len(lines), len(features), "worst columns")
    note += f"An index over {SHIFTED} is a small shift, and over {SHIFTED_MUCH} a large one."
    return [
        Paragraph(verdict(features, rows), "lead"),
        Table("Population stability index", FeatureDrift._fields, lines, note),
        *(Paragraph(text, "warning") for text in notes),
    ]


def notes_of(findings: dict[str, str], caveat: str | None) -> list[str]:
    notes = list(findings.values())[:MOST_FINDINGS]
    if others := len(findings) - len(notes):
        notes.append(f"{counted(others, 'more column')} moved too.")
    return [*notes, caveat] if caveat else notes
