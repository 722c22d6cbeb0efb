"""The features of a model with learned weights: what each adds to the log odds."""

from collections.abc import Iterator

from nbsql.evaluate.metrics import whole
from nbsql.present.bars import BarRow, Bars
from nbsql.present.blocks import SEE_THE_CSV, Block, Paragraph, Record, cut_note, signed
from nbsql.present.drawing import drawing_of
from nbsql.present.effects import Effect, Effects
from nbsql.present.steps import Steps

FEWEST_PAIRS = 3
LEAST_PAIR = 0.02  # as a share of the largest effect


class LearnedFeatures:
    csv_columns = ("feature", "effect", "value", "class", "count", "probability", "weight")

    def __init__(self, effects: Effects) -> None:
        self.classes = effects.model.classes
        self.positive = effects.positive if len(self.classes) == 2 else None
        self.prior = dict(zip(self.classes, effects.prior(), strict=True))
        self.effects = effects.ranked()

    def as_dict(self) -> Record:
        features = [
            {
                "name": effect.name,
                "columns": list(dict.fromkeys(axis.feature.column for axis in effect.axes)),
                "treatment": effect.feature.treatment,
                "effect": effect.size,
                "values": list(self.value_records(effect)),
            }
            for effect in self.effects
        ]
        return {"prior_weights": self.prior, "features": features}

    def prior_record(self, label: str) -> Record:
        return {"weight": self.prior[label]}

    def flat_records(self) -> Iterator[Record]:
        for effect in self.effects:
            heading = {"feature": effect.name, "effect": effect.size}
            for record in self.value_records(effect):
                yield heading | record

    def value_records(self, effect: Effect) -> Iterator[Record]:
        """One for each value and class."""
        counts = effect.axes[0].counts if len(effect.axes) == 1 else None
        for keys in effect.in_order():
            value = effect.label(keys)
            for index, label in enumerate(self.classes):
                count = None if counts is None else whole(counts.get(keys[0], {}).get(label, 0))
                weight = effect.weight(keys, index)
                yield {"value": value, "class": label, "count": count, "weight": weight}

    def blocks(self, most_listed: int, most_drawn: int) -> list[Block]:
        moving = [effect for effect in self.effects if effect.size > 1e-6]
        drawn = worth_drawing(moving, most_drawn)
        drawings = [drawing_of(effect, self.classes, self.positive) for effect in drawn]
        notes = ""
        if any(isinstance(drawing, Steps) for drawing in drawings):
            notes += "A curve gives each bin the same width. "
        if any(len(effect.axes) > 1 for effect in drawn):
            notes += "The weights of a | b come on top of those of a and of b. "
        if len(drawn) < len(self.effects):
            notes += f"Drawing {len(drawn)} of {len(self.effects):,}. "
        notes += SEE_THE_CSV
        key = [Paragraph(self.unit()), Paragraph(notes, "note")]
        return [self.ranking(most_listed), *key, *drawings]

    def unit(self) -> str:
        if self.positive is None:
            return (
                "Weights are natural-log odds of each class over the average class. Where one"
                " class gets 0.7 more than another, its odds over that class double."
            )
        (other,) = set(self.classes) - {self.positive}
        return (
            f"Weights are natural-log odds of {self.positive!r} over {other!r}: +0.7 doubles the"
            f" odds, and -0.7 halves them. A row starts at {signed(self.prior[self.positive])}"
            " and adds the weight of each of its values."
        )

    def ranking(self, most: int) -> Bars:
        rows = [BarRow([effect.name], [effect.size]) for effect in self.effects[:most]]
        note = cut_note(len(rows), len(self.effects), "strongest")
        note += "An effect is the standard deviation of a weight over the training rows."
        title = "How far each feature moves the log odds"
        return Bars(title, ["feature", "effect"], rows, note, has_signs=False)


def worth_drawing(ranked: list[Effect], most: int) -> list[Effect]:
    """The strongest, and a few pairs even where single features crowd them out."""
    pairs = [
        effect
        for effect in ranked
        if len(effect.axes) == 2 and effect.size >= LEAST_PAIR * ranked[0].size
    ]
    strongest = ranked[:most]
    return strongest + [pair for pair in pairs[:FEWEST_PAIRS] if pair not in strongest]
