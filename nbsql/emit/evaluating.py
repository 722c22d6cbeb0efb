"""The script of evaluate."""

from dataclasses import replace

from nbsql.api.requests import EvaluateScriptRequest
from nbsql.emit.fitting import refuse_search, training_for
from nbsql.emit.site import open_site, refuse_idle_source
from nbsql.emit.sources import ScriptRows, named_in_header, source_for
from nbsql.evaluate.queries import refuse_own_rows, verdict
from nbsql.options import RowOptions
from nbsql.query.plan import Plan
from nbsql.query.script import script
from nbsql.sources.reading import Reading


def evaluate_script(request: EvaluateScriptRequest) -> str:
    refuse_idle_source(request)
    refuse_search(request.learning, "Run nbsql evaluate, which only needs SELECT.")
    rows = ScriptRows.of(request, request.split)
    with open_site(request) as site:
        training = training_for(site, rows, request.learning)
        spec = training.spec
        reads = [named_in_header(training.source)]
        test = None
        if request.split.test is not None:
            options = RowOptions(request.split.test, long=request.rows.long)
            test = source_for(
                site, replace(rows, options=options), Reading(spec.kinds), spec.target
            )
            refuse_own_rows(training.source, test)
            reads.append(named_in_header(test))
        query = verdict(training.source, test, spec, request.learning, request.decision)
        return script(Plan(site.dialect, [query], writes=False), "evaluate", reads, [])
