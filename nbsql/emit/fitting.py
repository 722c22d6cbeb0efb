"""The script of fit."""

from dataclasses import dataclass, replace

from nbsql.api.requests import FitScriptRequest
from nbsql.emit.site import Site, open_site, refuse_idle_source
from nbsql.emit.sources import ScriptRows, named_in_header, source_for
from nbsql.errors import Error, each_notice_once
from nbsql.model.parameters import Edges
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions
from nbsql.query.script import script
from nbsql.query.source import Source
from nbsql.sources.reading import Reading
from nbsql.storage.plans import scripted_fit, scripted_save
from nbsql.train.fit import learn
from nbsql.train.methods import method_named
from nbsql.train.methods.naive import is_counted
from nbsql.train.survey import spec_for, survey, with_classes_checked
from nbsql.train.training import Training


@dataclass(frozen=True)
class ScriptTraining:
    """The rows that a script learns from, and the features that it finds in them."""

    source: Source
    spec: Spec
    live: Training | None  # if connected


def fit_script(request: FitScriptRequest) -> str:
    refuse_idle_source(request)
    options = request.learning
    with open_site(request) as site:
        training = training_for(site, ScriptRows.of(request), options)
        tables = site.model_tables(request.choice.model, training.source)
        writes, overwrite = list(tables.parts.values()), request.overwriting.replace
        reads = [named_in_header(training.source)]
        spec, method = training.spec, method_named(options.method)
        edges: Edges | None = None
        if not (training.live and options.searches):
            mend = "Emit with a connection, or fit a .json model and emit predict from that."
            refuse_search(options, mend)
        elif is_counted(method):
            spec, edges = method.structure(training.live, training.live.rows())
        else:
            with training.live.session.transaction(), each_notice_once():
                model = learn(training.live)
            return script(scripted_save(tables, model, overwrite), "store", reads, writes)
        plan = scripted_fit(tables, training.source, spec, options, edges, overwrite)
        return script(plan, "fit", reads, writes)


def training_for(site: Site, rows: ScriptRows, options: ModelOptions) -> ScriptTraining:
    """If connected, the rows are surveyed as for a live fit."""
    source = source_for(site, rows, Reading.to_learn(options), options.target)
    spec = spec_for(source, options)
    if not site.connected:
        return ScriptTraining(source, spec, live=None)
    session = site.connected.session
    live = survey(session, replace(source, dialect=session.dialect), spec, options)
    live = with_classes_checked(live)
    return ScriptTraining(replace(source, columns=live.source.columns), live.spec, live)


def refuse_search(options: ModelOptions, mend: str) -> None:
    if options.searches:
        what = "--binning supervised" if options.method == "naive" else f"--method {options.method}"
        raise Error(f"{what} makes choices between queries, which a script cannot do. {mend}")
