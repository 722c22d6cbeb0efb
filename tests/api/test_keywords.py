"""The keywords that editors and type checkers see are the options that each verb takes."""

import inspect
from typing import get_args, get_type_hints

import pytest

import nbsql
from nbsql import Database, Model, emit
from nbsql.api import requests
from nbsql.files.options import FileOptions
from nbsql.options import ModelOptions, SplitOptions

OF_CONNECT = set(FileOptions.names())
OF_THE_DATABASE = {"model"}
OF_FITTING = {*ModelOptions.names(), *SplitOptions.names()} - {"target"}

# Each function, its request, and the options of that request which belong to an earlier call.
FUNCTIONS = [
    (nbsql.connect, requests.ConnectRequest, set()),
    (Database.fit, requests.FitRequest, OF_CONNECT),
    (Database.evaluate, requests.EvaluateRequest, OF_CONNECT),
    (Database.predict, requests.PredictRequest, set()),
    (Database.explain, requests.ExplainRequest, set()),
    (Database.drift, requests.DriftRequest, set()),
    (Database.update, requests.UpdateRequest, set()),
    (Database.forget, requests.ForgetRequest, set()),
    (Model.predict, requests.PredictRequest, OF_THE_DATABASE),
    (Model.explain, requests.ExplainRequest, OF_THE_DATABASE),
    (Model.predict_one, requests.PredictOneRequest, set()),
    (Model.evaluate, requests.EvaluateRequest, OF_THE_DATABASE | OF_FITTING),
    (Model.drift, requests.DriftRequest, OF_THE_DATABASE),
    (Model.update, requests.UpdateRequest, OF_THE_DATABASE),
    (Model.forget, requests.ForgetRequest, OF_THE_DATABASE),
    (emit.fit, requests.FitScriptRequest, set()),
    (emit.evaluate, requests.EvaluateScriptRequest, set()),
    (emit.predict, requests.PredictScriptRequest, set()),
    (emit.explain, requests.ExplainScriptRequest, set()),
    (emit.update, requests.UpdateScriptRequest, set()),
    (emit.forget, requests.ForgetScriptRequest, set()),
    (emit.export, requests.ExportScriptRequest, set()),
]


@pytest.mark.parametrize(("function", "kind", "earlier"), FUNCTIONS)
def test_a_function_declares_the_options_of_its_request(function, kind, earlier):
    parameters = inspect.signature(function).parameters
    unpacked = list(parameters.values())[-1]
    (typed_dict,) = get_args(unpacked.annotation)
    keywords = get_type_hints(typed_dict)
    assert not typed_dict.__required_keys__

    explicit = parameters.keys() & {"table", "model"}
    assert keywords.keys() | explicit == kind.option_names() - earlier

    types = get_type_hints(kind)
    for group in kind.groups().values():
        types |= get_type_hints(group)
    assert keywords == {name: types[name] for name in keywords}


def test_export_declares_the_options_of_its_request():
    parameters = inspect.signature(Database.export).parameters
    assert parameters.keys() - {"self", "path"} == requests.ExportRequest.option_names()


def test_a_database_shows_only_its_verbs_and_connection():
    with nbsql.connect("sqlite://") as db:
        public = {name for name in dir(db) if not name.startswith("_")}
    verbs = (
        "check fit evaluate predict explain drift update forget model models show export drop close"
    )
    assert public == {*verbs.split(), "reader", "session"}
