"""A model as `show` prints it: the priors, and a table for each feature."""

from collections.abc import Iterator
from typing import Any

from nbsql.evaluate.metrics import whole
from nbsql.model.parameters import Parameters
from nbsql.model.spec import NOTHING, PRIOR
from nbsql.present.bins import DAY, moment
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
from nbsql.present.terms import Key, TermCounts, ranked_terms

MOST_LISTED, MOST_TABLES, MOST_VALUES, MOST_CLASS_COLUMNS = 30, 12, 16, 6


class Summary(Result):
    def __init__(self, model: Parameters) -> None:
        self.model, self.terms = model, ranked_terms(model)

    def __repr__(self) -> str:
        return str(self)

    @property
    def priors(self) -> dict[str, float]:
        spec, rows = self.model.spec, self.model.class_rows
        sizes = spec.priors or (dict.fromkeys(rows, 1.0) if spec.uniform else rows)
        return {label: sizes[label] / sum(sizes.values()) for label in rows}

    def as_dict(self) -> dict[str, Any]:
        return facts_of(self.model) | {
            "priors": self.priors,
            "features": [
                {
                    "name": each.term.name,
                    "treatment": each.feature().treatment,
                    "information": each.information,
                    "strength": each.strength,
                    "values": list(self.records(each)),
                }
                for each in self.terms
            ],
        }

    def as_rows(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        names = ["value", "class", "count", "probability", "mean", "standard_deviation"]
        rows_of = self.model.class_rows

        def rows() -> Iterator[tuple[Any, ...]]:
            for label, prior in self.priors.items():
                yield PRIOR, None, None, label, whole(rows_of[label]), prior, None, None
            for each in self.terms:
                for record in self.records(each):
                    yield each.term.name, each.information, *map(record.get, names)

        return ["feature", "information", *names], rows()

    def records(self, counts: TermCounts) -> Iterator[dict[str, Any]]:
        for key in list(counts.cells) if counts.gaussians else counts.in_order():
            value = counts.label(key)
            for label in self.model.class_rows:
                record = {"class": label, "count": whole(counts.cells[key].get(label, 0))}
                if counts.gaussians:
                    mean, deviation = counts.gaussians.get(label, (None, None))
                    yield record | {"mean": mean, "standard_deviation": deviation}
                else:
                    yield {"value": value, **record, "probability": counts.probability(key, label)}

    def blocks(self) -> list[Block]:
        spec, rows, priors = self.model.spec, self.model.class_rows, self.priors
        shown = largest(rows, MOST_LISTED)
        return [
            Paragraph(f"A {spec.method} model of {spec.target}: {size_of(self.model)}.", "lead"),
            Table(
                "Priors",
                [spec.target, "rows", "prior"],
                [[c, amount(rows[c]), Shaded(percent(priors[c], 2), priors[c])] for c in shown],
                cut_note(len(shown), len(rows), "commonest classes"),
            ),
            *self.feature_blocks(MOST_LISTED, MOST_TABLES),
        ]

    def feature_blocks(self, most_listed: int, most_tables: int) -> list[Block]:
        scoring = [each for each in self.terms if each.strength and each.cells]
        tables = [self.table(each) for each in scoring[:most_tables]]
        classes = len(self.model.class_rows)
        note = cut_note(len(tables), len(scoring), "strongest tables")
        note += cut_note(MOST_CLASS_COLUMNS, classes, "commonest classes")
        note += "nbsql show --format csv lists everything." if note else ""
        heading = Paragraph(f"P(value | class), as counted, before smoothing. {note}")
        return [self.ranking(most_listed), heading, *tables]

    def ranking(self, most: int) -> Table:
        shown, weighted = self.terms[:most], bool(self.model.spec.strengths)
        best = max((each.information for each in shown), default=0) or 1
        return Table(
            "What each feature tells about the class",
            ["feature", "bits", *["strength"] * weighted],
            [
                [each.term.name, Shaded(f"{each.information:.3f}", each.information / best)]
                + [f"{each.strength:.2f}"] * weighted
                for each in shown
            ],
            cut_note(len(shown), len(self.terms), "strongest")
            + "A term's weights are multiplied by its strength." * weighted,
        )

    def table(self, counts: TermCounts) -> Table:
        classes, name = largest(self.model.class_rows, MOST_CLASS_COLUMNS), counts.term.name
        if counts.gaussians:
            return bell_table(counts, classes)
        keys, is_words = counts.in_order(), counts.feature().is_words
        sizes = {key: sum(counts.cells[key].values()) for key in keys}
        shown = keys[:MOST_VALUES] if is_words else largest(sizes, MOST_VALUES)

        def row(key: Key) -> list[str]:
            shares = [counts.probability(key, label) for label in classes]
            shares.append(sizes[key] / sum(counts.totals[key[1]].values()))
            cells = (Shaded(percent(share, 2), share or 0) for share in shares)
            return [counts.label(key) or "(empty)", *cells]

        what = "most telling words" if is_words else "commonest values"
        header = ["word" if is_words else "value", *classes, "(all)"]
        return Table(name, header, list(map(row, shown)), cut_note(len(shown), len(keys), what))


def bell_table(counts: TermCounts, classes: list[str]) -> Table:
    is_time = counts.feature().family == "date"
    means, deviations = ["mean"], ["standard deviation"]
    for label in classes:
        mean, deviation = counts.gaussians.get(label, (0, 0))
        seen = label in counts.totals[NOTHING]
        means.append((moment(mean)[:16] if is_time else f"{mean:.6g}") * seen)
        deviations.append((f"{deviation / DAY:.4g} days" if is_time else f"{deviation:.4g}") * seen)
    return Table(counts.term.name, ["normal density", *classes], [means, deviations])


def feature_count(model: Parameters) -> int:
    """Columns, or the attributes of vertical rows. Several terms may read one."""
    spec = model.spec
    attributes = {cell[0] for cell in model.counts.freq} if spec.long else set()
    unlisted = attributes - {PRIOR, *(term.name for term in spec.terms)}
    return len(unlisted | {feature.column for feature in spec.features})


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
