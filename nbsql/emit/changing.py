"""The scripts of update and forget."""

from dataclasses import replace

from nbsql.api.changing import refuse_fixed_model
from nbsql.api.requests import ChangeScriptRequest
from nbsql.api.stored import OpenModel
from nbsql.emit.agreement import refuse_contradictions
from nbsql.emit.fitting import refuse_search, training_for
from nbsql.emit.site import Site, open_site
from nbsql.emit.sources import ScriptRows, named_in_header, source_for
from nbsql.model.parameters import Edges
from nbsql.model.spec import Spec
from nbsql.query.script import script
from nbsql.query.source import Source
from nbsql.sources.reading import Reading
from nbsql.sources.spelling import spelt_for
from nbsql.storage.plans import scripted_change
from nbsql.storage.tables import ModelTables


def change_script(request: ChangeScriptRequest) -> str:
    with open_site(request) as site:
        model = site.readable_model(request.choice.model)
        if model:
            return known_script(site, request, model)
        return blind_script(site, request)


def known_script(site: Site, request: ChangeScriptRequest, model: OpenModel) -> str:
    refuse_fixed_model(model.parameters.spec.method)
    tables = site.model_tables(model.name)
    refuse_contradictions(request, model)
    spec = model.parameters.spec
    source = source_for(site, ScriptRows.of(request), Reading(spec.kinds), spec.target)
    source = spelt_for(source, model.parameters, labelled=True)
    return script_of(request, tables, source, spec, model.parameters.edges)


def blind_script(site: Site, request: ChangeScriptRequest) -> str:
    """The options describe the model, and the script checks that they do."""
    refuse_fixed_model(request.learning.method)
    # The edges are read from the model's tables, however they were found.
    refuse_search(replace(request.learning, binning="quantile"), "Emit with a connection.")
    training = training_for(site, ScriptRows.of(request), request.learning)
    tables = site.model_tables(request.choice.model)
    return script_of(request, tables, training.source, training.spec, edges=None)


def script_of(
    request: ChangeScriptRequest,
    tables: ModelTables,
    source: Source,
    spec: Spec,
    edges: Edges | None,
) -> str:
    plan = scripted_change(tables, source, spec, edges, request.sign)
    command = request.verb.removeprefix("emit ")
    return script(plan, command, [named_in_header(source)], list(tables.parts.values()))
