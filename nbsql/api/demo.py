"""The contact lenses example, start to finish, in memory."""

import math
from dataclasses import dataclass
from typing import override

from nbsql.api.database import connect
from nbsql.api.fitting import surveyed
from nbsql.api.model import Model
from nbsql.api.stored import OpenModel
from nbsql.conformance.articles import LENSES, SUBJECT
from nbsql.options import ModelOptions, RowOptions
from nbsql.predict.fitted import Fitted
from nbsql.present import figure_tables, verdict
from nbsql.present.blocks import Block, Document, Paragraph, Table, percent
from nbsql.present.evaluation import Evaluation
from nbsql.sessions.session import Watcher
from nbsql.train.fit import learn

HELD_OUT = 6
REPEATS = 100


@dataclass(repr=False)
class Demo(Document):
    model: Model
    predicted: str  # for the subject
    products: dict[str, float]  # the subject's exp(score), by class
    training: Evaluation
    holdouts: Evaluation

    @override
    def __repr__(self) -> str:
        return str(self)

    @override
    def blocks(self) -> list[Block]:
        (run,) = self.training.runs
        products = sorted(self.products.items(), key=lambda each: -each[1])
        return [
            *self.model.show().blocks(),
            Table(
                f"Subject 99 ({', '.join(SUBJECT.values())}) is predicted {self.predicted}",
                ["class", "exp(score)"],
                [[label, f"{product:.7f}"] for label, product in products],
                "The prior times each P(value | class), where a zero counts as"
                f" {self.model.parameters.spec.floor:g}.",
            ),
            Paragraph(
                f"On its own training rows the model gets {run.correct} of {run.rows} right"
                f" ({percent(self.training.accuracy)}). That flatters it, so {HELD_OUT} rows are"
                f" now held out at random, {len(self.holdouts.runs)} times."
            ),
            Paragraph(verdict.headline(self.holdouts), "lead"),
            figure_tables.run_histogram(self.holdouts),
            Paragraph("Next, on your own rows: nbsql evaluate FILE.csv --target COLUMN", "note"),
        ]


def demo(watcher: Watcher | None = None) -> Demo:
    with connect(LENSES) as db:
        if watcher:
            db.session.watchers.append(watcher)
        # Database.fit would keep the model of a data file in a file.
        training_rows = surveyed(db.reader, RowOptions(id="id"), ModelOptions(target="lens"))
        model = Model(OpenModel(Fitted(learn(training_rows))))
        training = db.evaluate(target="lens", id="id", test=LENSES.stem)
        holdouts = db.evaluate(target="lens", id="id", holdout=HELD_OUT, repeats=REPEATS)
    subject = next(iter(model.predict(row=SUBJECT, scores=True) or []))
    products = {label: math.exp(subject[f"score_{label}"]) for label in model.classes}
    return Demo(model, subject.predicted, products, training, holdouts)
