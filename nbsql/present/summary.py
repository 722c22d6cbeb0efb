"""A model as `show` prints it: the priors, and what each feature says."""

from collections.abc import Iterator
from typing import Any, override

from nbsql.evaluate.metrics import whole
from nbsql.model.parameters import Parameters
from nbsql.model.spec import PRIOR
from nbsql.present.blocks import (
    Block,
    Paragraph,
    Record,
    Result,
    Table,
    amount,
    counted,
    cut_note,
    largest,
    shaded_share,
)
from nbsql.present.counted import CountedFeatures
from nbsql.present.effects import Effects
from nbsql.present.learned import LearnedFeatures

MOST_LISTED = 30
MOST_DRAWN = 12


def features_of(
    model: Parameters, positive: str | None = None
) -> CountedFeatures | LearnedFeatures:
    """Of two classes, learned weights speak for the `positive` one, by default the rarer."""
    if not model.learned:
        return CountedFeatures(model)
    if positive is None or positive not in model.class_rows:
        positive = model.positive()
    return LearnedFeatures(Effects(model, model.learned, positive))


class Summary(Result):
    def __init__(self, model: Parameters) -> None:
        self.model = model
        self.features = features_of(model)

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
        return facts_of(self.model) | {"priors": self.priors} | self.features.as_dict()

    @override
    def as_rows(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        columns = self.features.csv_columns
        rows = (tuple(map(record.get, columns)) for record in self.flat_records())
        return list(columns), rows

    def flat_records(self) -> Iterator[Record]:
        for label, prior in self.priors.items():
            count = whole(self.model.class_rows[label])
            record = {"feature": PRIOR, "class": label, "count": count, "probability": prior}
            yield record | self.features.prior_record(label)
        yield from self.features.flat_records()

    @override
    def blocks(self) -> list[Block]:
        spec = self.model.spec
        lead = Paragraph(f"A {spec.method} model of {spec.target}: {size_of(self.model)}.", "lead")
        return [lead, self.prior_table(), *self.features.blocks(MOST_LISTED, MOST_DRAWN)]

    def prior_table(self) -> Table:
        class_rows = self.model.class_rows
        priors = self.priors
        rows = [
            [label, amount(class_rows[label]), shaded_share(priors[label])]
            for label in largest(class_rows, MOST_LISTED)
        ]
        note = cut_note(len(rows), len(class_rows), "commonest classes")
        return Table("Priors", [self.model.spec.target, "rows", "prior"], rows, note)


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
