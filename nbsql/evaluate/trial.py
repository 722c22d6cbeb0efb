"""What an evaluation settles before it learns, and the models that it then learns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from nbsql.errors import Error
from nbsql.evaluate import test_table
from nbsql.evaluate.groups import Groups, find_groups
from nbsql.evaluate.question import Question
from nbsql.evaluate.rounds import Round, round_on_table, rounds
from nbsql.model.parameters import Counts, Parameters
from nbsql.model.spec import NOTHING, PRIOR
from nbsql.options import DecisionOptions
from nbsql.pipeline.scorer import Scorer
from nbsql.query.source import Source
from nbsql.sources.spelling import spelt_for
from nbsql.train.limits import check_limits
from nbsql.train.methods import method_named
from nbsql.train.survey import with_classes_checked
from nbsql.train.training import Training


@dataclass(frozen=True)
class Trial:
    training: Training
    tested: Source | Groups  # the rows of --test, or else the groups that splits deal out
    labelled_rows: float  # that may be tested
    question: Question

    @classmethod
    def of(
        cls, training: Training, test: Source | None, decision: DecisionOptions, top: int | None
    ) -> Self:
        training = with_classes_checked(training)
        known = classes_alone(training)
        held_labels = training.class_rows
        if test:
            test = spelt_for(test, known, labelled=True)
            held_labels = test_table.labels_of(
                training.session, test, training.spec, training.class_rows
            )
        question = Question.of(known, decision, top, held_labels)
        return cls(training, test or find_groups(training), sum(held_labels.values()), question)

    def rounds(self) -> Iterator[Round]:
        training, tested = self.training, self.tested
        if isinstance(tested, Source):
            learned = iter([round_on_table(training, tested)])
        else:
            learned = rounds(training, tested)
        for each in learned:
            if not all(model.classes for model in each.models):
                raise Error("A split left no rows to learn from. Hold out fewer rows.")
            check_limits(each.models[0], training.session.dialect.limits)
            yield each

    def scorer(self, models: list[Parameters]) -> Scorer:
        weights = method_named(self.training.spec.method).weights(models, self.question.classes)
        return Scorer.of(weights, self.question.positive)


def classes_alone(training: Training) -> Parameters:
    """A model that knows nothing else."""
    freq = {(PRIOR, NOTHING, NOTHING, label): n for label, n in training.class_rows.items()}
    return Parameters(training.spec, {}, Counts(freq))
