"""fit: find the rows, claim a place for the model, learn, and store what was learned."""

from contextlib import ExitStack
from dataclasses import replace

from nbsql.api.readers import rows_to_learn
from nbsql.api.requests import FitRequest
from nbsql.api.stored import OpenModel, storage_for_new
from nbsql.errors import each_notice_once
from nbsql.options import ModelOptions, RowOptions, SplitOptions
from nbsql.predict.fitted import Fitted
from nbsql.sources.reader import Reader
from nbsql.sources.reading import Reading
from nbsql.storage.in_tables import TableStorage
from nbsql.train.fit import learn
from nbsql.train.staged_counts import staging
from nbsql.train.survey import WrongGuess, spec_for, survey
from nbsql.train.training import Training


def fit(reader: Reader, request: FitRequest) -> OpenModel:
    session, options = reader.session, request.learning
    overwrite = request.overwriting.replace
    with session.lock, ExitStack() as afterwards:
        with session.transaction(), each_notice_once():
            rows = rows_to_learn(reader, request)
            # It is left to the counts to show if a column has more values than it first seemed.
            source = reader.source(rows, Reading.to_learn(options), options.target, trusting=True)
            spec = spec_for(source, options)

            storage = storage_for_new(reader, source, request.choice.model)
            if storage:
                storage.claim(spec, overwrite)

            for_tables = isinstance(storage, TableStorage)
            staged = afterwards.enter_context(staging(session, for_tables))
            # With a model file, the user's own database only ever gets a SELECT.
            may_stage = for_tables or reader.in_memory
            try:
                training = survey(session, source, spec, options)
                parameters = learn(replace(training, may_stage=may_stage), staged)
            except WrongGuess:
                training = surveyed(reader, rows, options)
                parameters = learn(replace(training, may_stage=may_stage), staged)

        if isinstance(storage, TableStorage):
            storage.save(parameters, overwrite, staged)
        elif storage:
            storage.save(parameters, overwrite)
    return OpenModel(Fitted(parameters), storage, reader)


def surveyed(
    reader: Reader, rows: RowOptions, options: ModelOptions, split: SplitOptions = SplitOptions()
) -> Training:
    """With every column's kind settled beforehand."""
    source = reader.source(rows, Reading.to_learn(options), options.target, split=split)
    return survey(reader.session, source, spec_for(source, options), options)
