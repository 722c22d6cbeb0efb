"""fit: find the rows, claim a place for the model, count, and store the counts."""

from contextlib import ExitStack

from nbsql.api.readers import rows_to_learn
from nbsql.api.requests import FitRequest
from nbsql.api.stored import OpenModel, storage_for_new
from nbsql.errors import each_notice_once
from nbsql.model.parameters import Parameters
from nbsql.options import ModelOptions, RowOptions, SplitOptions
from nbsql.predict.fitted import Fitted
from nbsql.query.inputs import spec_for
from nbsql.sources.reader import Reader, Reading
from nbsql.storage.shelf import TableShelf
from nbsql.train import checks
from nbsql.train.learner import Learner, Misled
from nbsql.train.staged_counts import Scratch, scratch_for


def fit(reader: Reader, request: FitRequest) -> OpenModel:
    session = reader.session
    overwrite = request.overwriting.replace
    with session.lock, ExitStack() as afterwards:
        with session.transaction(), each_notice_once():
            rows = rows_to_learn(reader, request)
            learner = learner_for(reader, rows, request.learning, trusting=True)

            storage = storage_for_new(reader, learner.source, request.choice.model)
            if storage:
                storage.claim(learner.spec, overwrite)

            in_tables = isinstance(storage, TableShelf)
            scratch = afterwards.enter_context(scratch_for(session, in_tables))
            try:
                parameters = learn(learner, scratch)
            except Misled:
                parameters = learn(learner_for(reader, rows, request.learning), scratch)

        if isinstance(storage, TableShelf):
            storage.save(parameters, overwrite, scratch.table if scratch else None)
        elif storage:
            storage.save(parameters, overwrite)
    return OpenModel(Fitted(parameters), storage, reader)


def learner_for(
    reader: Reader,
    rows: RowOptions,
    options: ModelOptions,
    *,
    trusting: bool = False,
    split: SplitOptions = SplitOptions(),
) -> Learner:
    """A `trusting` one leaves it to the counts to show if a column has few values after all."""
    source = reader.source(rows, Reading.to_learn(options), options.target, trusting, split)
    return Learner(reader.session, source, spec_for(source, options), options)


def learn(learner: Learner, scratch: Scratch | None) -> Parameters:
    learner.survey()
    parameters = learner.learn_from_all(scratch)
    learner.check_target(parameters.class_rows)
    learner.note_unlabelled()
    checks.note_odd_values(parameters)
    return parameters
