"""The features of a model whose weights follow from its counts: P(value | class)."""

from collections.abc import Iterator

from nbsql.evaluate.metrics import whole
from nbsql.model.parameters import Parameters
from nbsql.present.bins import DAY, TO_MINUTE, moment
from nbsql.present.blocks import (
    SEE_THE_CSV,
    Block,
    Paragraph,
    Record,
    Shaded,
    Table,
    cut_note,
    largest,
    shaded_share,
)
from nbsql.present.terms import TermCounts, ranked_terms
from nbsql.present.values import MOST_CLASS_COLUMNS, MOST_VALUES


class CountedFeatures:
    csv_columns = (
        "feature",
        "information",
        "value",
        "class",
        "count",
        "probability",
        "mean",
        "standard_deviation",
    )

    def __init__(self, model: Parameters) -> None:
        self.model = model
        self.terms = ranked_terms(model)

    def as_dict(self) -> Record:
        features = [
            {
                "name": counts.term.name,
                "treatment": counts.feature.treatment,
                "information": counts.information,
                "strength": 1.0,  # programs may still read it
                "values": list(value_records(counts)),
            }
            for counts in self.terms
        ]
        return {"features": features}

    def prior_record(self, label: str) -> Record:
        return {}

    def flat_records(self) -> Iterator[Record]:
        for counts in self.terms:
            for record in value_records(counts):
                yield {"feature": counts.term.name, "information": counts.information} | record

    def blocks(self, most_listed: int, most_drawn: int) -> list[Block]:
        classes = largest(self.model.class_rows, MOST_CLASS_COLUMNS)
        filled = [counts for counts in self.terms if counts.cells]
        tables = [
            gaussian_table(counts, classes) if counts.gaussians else value_table(counts, classes)
            for counts in filled[:most_drawn]
        ]
        note = cut_note(len(tables), len(filled), "strongest tables")
        note += cut_note(len(classes), len(self.model.class_rows), "commonest classes")
        if note:
            note += SEE_THE_CSV
        heading = Paragraph(f"P(value | class), as counted, before smoothing. {note}")
        return [self.ranking(most_listed), heading, *tables]

    def ranking(self, most: int) -> Table:
        shown = self.terms[:most]
        best = max((counts.information for counts in shown), default=0) or 1
        rows = [
            [counts.term.name, Shaded(f"{counts.information:.3f}", counts.information / best)]
            for counts in shown
        ]
        note = cut_note(len(shown), len(self.terms), "strongest")
        return Table("What each feature tells about the class", ["feature", "bits"], rows, note)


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
    elif len(counts.features) == 1 and counts.feature.is_calendar:
        heading, shown, note = counts.feature.treatment, keys, ""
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
