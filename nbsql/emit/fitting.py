"""The script of fit."""

from dataclasses import dataclass, replace

from nbsql.api.requests import FitScriptRequest
from nbsql.emit.site import Site, open_site, refuse_idle_source
from nbsql.emit.sources import ScriptRows, named_in_header, source_for
from nbsql.errors import Error
from nbsql.model.parameters import Edges
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions
from nbsql.query.inputs import spec_for
from nbsql.query.script import script
from nbsql.query.source import Source
from nbsql.sources.reader import Reading
from nbsql.train.learner import Learner


@dataclass(frozen=True)
class Training:
    """The rows that a script learns from, and the features that it finds in them."""

    source: Source
    spec: Spec
    learner: Learner | None  # if connected


def fit_script(request: FitScriptRequest) -> str:
    refuse_idle_source(request)
    options = request.learning
    with open_site(request) as site:
        training = training_for(site, ScriptRows.of(request), options)
        store = site.store(request.choice.model, training.source)
        spec = training.spec
        edges: Edges | None = None
        if training.learner and options.searches:
            spec, edges = training.learner.structure(training.learner.source)
        else:
            mend = "Emit with a connection, or fit a .json model and emit predict from that."
            refuse_search(options, mend)
        plan = store.learn(training.source, spec, options, edges, request.overwriting.replace)
        reads = [named_in_header(training.source)]
        return script(plan, "fit", reads, list(store.tables().values()))


def training_for(site: Site, rows: ScriptRows, options: ModelOptions) -> Training:
    """If connected, the rows are surveyed as for a live fit."""
    source = source_for(site, rows, Reading.to_learn(options), options.target)
    spec = spec_for(source, options)
    if not site.connected:
        return Training(source, spec, learner=None)
    session = site.connected.session
    learner = Learner(session, replace(source, dialect=session.dialect), spec, options)
    learner.survey()
    learner.check_classes()
    return Training(replace(source, columns=learner.source.columns), learner.spec, learner)


def refuse_search(options: ModelOptions, mend: str) -> None:
    if options.searches:
        what = "--binning supervised" if options.method == "naive" else f"--method {options.method}"
        raise Error(f"{what} makes choices between queries, which a script cannot do. {mend}")
