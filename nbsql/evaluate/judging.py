"""Judges a model that is fitted already, on all of some labelled rows."""

from dataclasses import dataclass, replace
from typing import Self

from nbsql.data.columns import match_name
from nbsql.errors import Error, notice
from nbsql.evaluate import sums, test_table
from nbsql.evaluate.groups import count_groups
from nbsql.evaluate.judgement import warnings_for
from nbsql.evaluate.metrics import Figures
from nbsql.evaluate.question import Question
from nbsql.evaluate.summary import summary
from nbsql.evaluate.tally import Tally
from nbsql.model.spec import Spec
from nbsql.options import DecisionOptions
from nbsql.pipeline.raw_data import raw_data
from nbsql.pipeline.scorer import Scorer
from nbsql.pipeline.strays import stray_guards
from nbsql.predict.checks import check_scoring
from nbsql.predict.fitted import Fitted
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.query.sql import Statement
from nbsql.sessions.session import Session
from nbsql.sources.reading import Reading
from nbsql.sources.spelling import spelt_for
from nbsql.storage.tables import ModelTables


def labelled_reading(fitted: Fitted, target: str) -> Reading:
    return Reading(fitted.kinds | {target: fitted.parameters.spec.target_kind}, strict=False)


@dataclass(frozen=True)
class Hearing:
    """A model, and the rows that it is to be judged on."""

    fitted: Fitted
    source: Source
    spec: Spec  # the model's, with the target and the weight as these rows have them

    @classmethod
    def of(cls, fitted: Fitted, source: Source, target: str) -> Self:
        spec = replace(fitted.spec_for(source), target=target)
        names = list(source.by_name)
        if not source.long and not match_name(target, names):
            raise Error(
                f"{source.name} has no column {target!r} to judge the predictions by."
                " Name the column that holds the labels with --target."
            )
        if spec.weight and not match_name(spec.weight, names):
            notice(
                f"The model was fitted with --weight {spec.weight}, but {source.name} has no such"
                " column, so each row counts once."
            )
            spec = replace(spec, weight=None)
        source = spelt_for(source, replace(fitted.parameters, spec=spec), labelled=True)
        return cls(fitted, source, spec)

    def rows(self) -> Relation:
        return raw_data(Relation.of(self.source), self.spec)

    def scorer(self, question: Question, followed: ModelTables | None) -> Scorer:
        return replace(self.fitted.scorer(self.source, followed), positive=question.positive)

    def checked_labels(self, session: Session) -> dict[str, float]:
        """The rows of each label, once it is clear that the model can read the rows."""
        model, source = self.fitted.parameters, replace(self.source, dialect=session.dialect)
        labels = test_table.labels_of(session, source, self.spec, model.class_rows)
        check_scoring(session, source, model, self.spec)
        return labels


def judge(
    session: Session,
    hearing: Hearing,
    decision: DecisionOptions,
    top: int | None,
    followed: ModelTables | None,
) -> Figures:
    model, labels = hearing.fitted.parameters, hearing.checked_labels(session)
    question = Question.of(model, decision, top, labels)
    source, labelled_rows = hearing.source, sum(labels.values())
    subjects = labelled_rows
    if source.ids and not source.long:  # rows that share an id are no independent evidence
        subjects = count_groups(session, source, hearing.spec, source.ids).total

    tally = Tally(question)
    query = summary(hearing.rows(), hearing.scorer(question, followed), question)
    tally.add([model], session.rows(query))
    if not tally.runs:
        raise Error(f"No labelled row of {source.name} has a weight above 0.")
    figures = tally.figures(labelled_rows, rows_per_group=labelled_rows / subjects)
    figures.judged_on = source.name
    figures.warnings = warnings_for(figures, tally.absent)
    if warning := own_rows_warning(source, figures):
        figures.warnings.insert(0, warning)
    return figures


def own_rows_warning(source: Source, figures: Figures) -> str | None:
    """A model keeps no rows to compare, only their name and the size of each class."""
    model = figures.model
    if source.name != model.spec.source:
        return None
    if {label: each.rows for label, each in figures.classes.items()} == model.class_rows:
        return "These seem to be the training rows, so these figures flatter the model."
    is_frame = source.facts.position is not None  # every frame has the same name
    if source.options.where or is_frame:
        return None
    return (
        f"The model was fitted on {source.name} too, and any rows that it learned from flatter it."
        " Leave them out with --where."
    )


def scripted_verdict(
    hearing: Hearing, question: Question, followed: ModelTables | None
) -> Statement:
    guards = stray_guards(hearing.source, hearing.spec, labelled=True)
    scorer = hearing.scorer(question, followed).guarded(guards)
    rows = sums.with_sums(hearing.rows(), scorer, question)
    return sums.verdict(rows, question, weighted=bool(hearing.spec.weight))
