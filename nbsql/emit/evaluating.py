"""The script of evaluate."""

from dataclasses import replace

from nbsql.api.evaluating import open_test_rows
from nbsql.api.requests import EvaluateScriptRequest
from nbsql.emit.fitting import ScriptTraining, refuse_search, training_for
from nbsql.emit.site import Site, open_site, refuse_idle_source
from nbsql.emit.sources import ScriptRows, named_in_header, source_for
from nbsql.errors import each_notice_once
from nbsql.evaluate.queries import refuse_own_rows, verdict
from nbsql.evaluate.replay import replayed_verdict
from nbsql.evaluate.trial import Trial
from nbsql.options import RowOptions
from nbsql.query.plan import Plan
from nbsql.query.script import script
from nbsql.sources.reading import Reading


def evaluate_script(request: EvaluateScriptRequest) -> str:
    refuse_idle_source(request)
    rows = ScriptRows.of(request, request.split)
    with open_site(request) as site:
        if not site.connected:
            mend = "Emit with a connection, or run nbsql evaluate, which only needs SELECT."
            refuse_search(request.learning, mend)
        training = training_for(site, rows, request.learning)
        if request.learning.searches:
            return script_that_scores(site, request, training)
        return script_that_learns(site, request, rows, training)


def script_that_learns(
    site: Site, request: EvaluateScriptRequest, rows: ScriptRows, training: ScriptTraining
) -> str:
    spec = training.spec
    reads = [named_in_header(training.source)]
    test = None
    if request.split.test is not None:
        options = RowOptions(request.split.test, long=request.rows.long)
        test = source_for(site, replace(rows, options=options), Reading(spec.kinds), spec.target)
        refuse_own_rows(training.source, test)
        reads.append(named_in_header(test))
    query = verdict(training.source, test, spec, request.learning, request.decision)
    return script(Plan(site.dialect, [query], writes=False), "evaluate", reads, [])


def script_that_scores(site: Site, request: EvaluateScriptRequest, training: ScriptTraining) -> str:
    """With the weights of models that are learned here and now."""
    assert site.connected
    assert training.live
    with site.connected.session.transaction(), each_notice_once():
        test = None
        if request.split.test is not None:
            test = open_test_rows(site.connected, training.live, request.split.test)
        trial = Trial.of(training.live, test, request.decision)
        query = replayed_verdict(trial, site.dialect, request.decision)
    reads = [named_in_header(test or training.source)]
    return script(Plan(site.dialect, [query], writes=False), "replay", reads, [])
