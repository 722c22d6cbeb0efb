"""A model as `show` prints it: the priors, and a table for each feature."""

from collections.abc import Iterator
from typing import Any

from typing_extensions import override

from nbsql.evaluate.metrics import whole
from nbsql.model.parameters import Parameters
from nbsql.model.spec import PRIOR
from nbsql.present.bins import DAY, TO_MINUTE, moment
from nbsql.present.blocks import (
    Block,
    Paragraph,
    Result,
    Shaded,
    Table,
    amount,
    counted,
    cut_note,
    largest,
    percent,
)
from nbsql.present.terms import TermCounts, ranked_terms

MOST_LISTED = 30
MOST_TABLES = 12
MOST_VALUES = 16
MOST_CLASS_COLUMNS = 6
CSV_COLUMNS = (
    "feature",
    "information",
    "value",
    "class",
    "count",
    "probability",
    "mean",
    "standard_deviation",
)

Record = dict[str, Any]


class Summary(Result):
    def __init__(self, model: Parameters) -> None:
        self.model = model
        self.terms = ranked_terms(model)

    @override
    def __repr__(self) -> str:
        return str(self)

    @property
    def priors(self) -> dict[str, float]:
        spec = self.model.spec
        class_rows = self.model.class_rows
        sizes = spec.priors or (dict.fromkeys(class_rows, 1.0) if spec.uniform else class_rows)
        return {label: sizes[label] / sum(sizes.values()) for label in class_rows}

    @override
    def as_dict(self) -> dict[str, Any]:
        features = [
            {
                "name": counts.term.name,
                "treatment": counts.feature.treatment,
                "information": counts.information,
                "strength": counts.strength,
                "values": list(value_records(counts)),
            }
            for counts in self.terms
        ]
        return facts_of(self.model) | {"priors": self.priors, "features": features}

    @override
    def as_rows(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        rows = (tuple(map(record.get, CSV_COLUMNS)) for record in self.flat_records())
        return list(CSV_COLUMNS), rows

    def flat_records(self) -> Iterator[Record]:
        for label, prior in self.priors.items():
            count = whole(self.model.class_rows[label])
            yield {"feature": PRIOR, "class": label, "count": count, "probability": prior}
        for counts in self.terms:
            for record in value_records(counts):
                yield {"feature": counts.term.name, "information": counts.information} | record

    @override
    def blocks(self) -> list[Block]:
        spec = self.model.spec
        lead = Paragraph(f"A {spec.method} model of {spec.target}: {size_of(self.model)}.", "lead")
        return [lead, self.prior_table(), *self.feature_blocks(MOST_LISTED, MOST_TABLES)]

    def prior_table(self) -> Table:
        class_rows = self.model.class_rows
        priors = self.priors
        rows = [
            [label, amount(class_rows[label]), shaded_share(priors[label])]
            for label in largest(class_rows, MOST_LISTED)
        ]
        note = cut_note(len(rows), len(class_rows), "commonest classes")
        return Table("Priors", [self.model.spec.target, "rows", "prior"], rows, note)

    def feature_blocks(self, most_listed: int, most_tables: int) -> list[Block]:
        classes = largest(self.model.class_rows, MOST_CLASS_COLUMNS)
        scoring = [counts for counts in self.terms if counts.strength and counts.cells]
        tables = [
            gaussian_table(counts, classes) if counts.gaussians else value_table(counts, classes)
            for counts in scoring[:most_tables]
        ]
        note = cut_note(len(tables), len(scoring), "strongest tables")
        note += cut_note(len(classes), len(self.model.class_rows), "commonest classes")
        if note:
            note += "nbsql show --format csv lists everything."
        heading = Paragraph(f"P(value | class), as counted, before smoothing. {note}")
        return [self.ranking(most_listed), heading, *tables]

    def ranking(self, most: int) -> Table:
        shown = self.terms[:most]
        best = max((counts.information for counts in shown), default=0) or 1
        header = ["feature", "bits"]
        rows = [
            [counts.term.name, Shaded(f"{counts.information:.3f}", counts.information / best)]
            for counts in shown
        ]
        note = cut_note(len(shown), len(self.terms), "strongest")
        if self.model.spec.strengths:
            header.append("strength")
            for row, counts in zip(rows, shown, strict=True):
                row.append(f"{counts.strength:.2f}")
            note += "A term's weights are multiplied by its strength."
        return Table("What each feature tells about the class", header, rows, note)


def value_records(counts: TermCounts) -> Iterator[Record]:
    """One for each value and class."""
    keys = list(counts.cells) if counts.gaussians else counts.in_order()
    for key in keys:
        value = counts.label(key)
        for label in counts.model.class_rows:
            record = {"class": label, "count": whole(counts.cells[key].get(label, 0))}
            if not counts.gaussians:
                yield {"value": value} | record | {"probability": counts.probability(key, label)}
            elif label in counts.gaussians:
                gaussian = counts.gaussians[label]
                yield record | {"mean": gaussian.mean, "standard_deviation": gaussian.deviation}
            else:
                yield record | {"mean": None, "standard_deviation": None}


def value_table(counts: TermCounts, classes: list[str]) -> Table:
    keys = counts.in_order()
    if counts.feature.is_words:
        heading = "word"
        shown = keys[:MOST_VALUES]
        note = cut_note(len(shown), len(keys), "most telling words")
    else:
        heading = "value"
        shown = largest({key: counts.size(key) for key in keys}, MOST_VALUES)
        note = cut_note(len(shown), len(keys), "commonest values")
    rows = []
    for key in shown:
        by_class = [shaded_share(counts.probability(key, label)) for label in classes]
        overall = shaded_share(counts.probability_in_any_class(key))
        rows.append([counts.label(key) or "(empty)", *by_class, overall])
    return Table(counts.term.name, [heading, *classes, "(all)"], rows, note)


def gaussian_table(counts: TermCounts, classes: list[str]) -> Table:
    means = ["mean"]
    deviations = ["standard deviation"]
    for label in classes:
        gaussian = counts.gaussians.get(label)
        if gaussian is None:
            means.append("")
            deviations.append("")
        elif counts.feature.family == "date":
            means.append(moment(gaussian.mean)[:TO_MINUTE])
            deviations.append(f"{gaussian.deviation / DAY:.4g} days")
        else:
            means.append(f"{gaussian.mean:.6g}")
            deviations.append(f"{gaussian.deviation:.4g}")
    return Table(counts.term.name, ["normal density", *classes], [means, deviations])


def shaded_share(share: float | None) -> Shaded:
    return Shaded(percent(share, digits=2), share or 0)


def feature_count(model: Parameters) -> int:
    """Columns, or the attributes of vertical rows. Several terms may read one."""
    spec = model.spec
    names = {feature.column for feature in spec.features}
    if spec.long:
        listed = {term.name for term in spec.terms}
        names |= model.counts.by_attribute.keys() - listed - {PRIOR}
    return len(names)


def facts_of(model: Parameters) -> dict[str, Any]:
    return {
        "source": model.spec.source,
        "target": model.spec.target,
        "method": model.spec.method,
        "rows": whole(sum(model.class_rows.values())),
        "classes": {label: whole(rows) for label, rows in model.class_rows.items()},
    }


def size_of(model: Parameters) -> str:
    rows = counted(sum(model.class_rows.values()), "row")
    return f"{rows}, {counted(feature_count(model), 'feature')}, {len(model.classes)} classes"
