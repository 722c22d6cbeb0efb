"""The script of evaluate."""

from dataclasses import replace

from nbsql.api.evaluating import label_column, open_test_rows
from nbsql.api.requests import EvaluateScriptRequest
from nbsql.api.stored import OpenModel, is_model_file
from nbsql.data.columns import Column
from nbsql.emit.fitting import ScriptTraining, refuse_search, training_for
from nbsql.emit.scoring import columns_as_fitted, read_by_scoring
from nbsql.emit.site import Site, open_site, refuse_idle_source
from nbsql.emit.sources import ScriptRows, named_in_header, source_for
from nbsql.errors import UsageError, each_notice_once
from nbsql.evaluate.judging import Hearing, labelled_reading, scripted_verdict
from nbsql.evaluate.queries import refuse_own_rows, verdict
from nbsql.evaluate.question import Question
from nbsql.evaluate.replay import replayed_verdict
from nbsql.evaluate.trial import Trial, classes_alone
from nbsql.options import RowOptions
from nbsql.query.plan import Plan
from nbsql.query.script import script
from nbsql.sources.reading import Reading


def evaluate_script(request: EvaluateScriptRequest) -> str:
    if request.choice.model is not None:
        return script_that_judges(request)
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
    decision, top = request.decision, request.top_classes.top
    if training.live:
        question = Question.of(classes_alone(training.live), decision, top)
    else:
        question = Question.blind(spec.target_kind, decision, top)
    query = verdict(training.source, test, spec, request.learning, question)
    return script(Plan(site.dialect, [query], writes=False), "evaluate", reads, [])


def script_that_scores(site: Site, request: EvaluateScriptRequest, training: ScriptTraining) -> str:
    """With the weights of models that are learned here and now."""
    assert site.connected
    assert training.live
    with site.connected.session.transaction(), each_notice_once():
        test = None
        if request.split.test is not None:
            test = open_test_rows(site.connected, training.live, request.split.test)
        trial = Trial.of(training.live, test, request.decision, request.top_classes.top)
        query = replayed_verdict(trial, site.dialect)
    reads = [named_in_header(test or training.source)]
    return script(Plan(site.dialect, [query], writes=False), "replay", reads, [])


def script_that_judges(request: EvaluateScriptRequest) -> str:
    """With a model that is fitted already. One in tables is read from them when the script runs."""
    if is_model_file(request.choice.model):
        refuse_idle_source(request)
    with open_site(request) as site:
        model = site.readable_model(request.choice.model)
        if model is None:
            raise UsageError(
                "emit evaluate must read the model, to know its target and how it weighs rows."
                " Give a SOURCE, or fetch the model as a .json file with nbsql emit export."
            )
        target, rows = label_column(model, request), ScriptRows.of(request)
        if not (site.reader or rows.declared or rows.options.long):
            rows = replace(rows, declared=labelled_columns_as_fitted(model, target))
        source = source_for(site, rows, labelled_reading(model.fitted, target), target)
        hearing = Hearing.of(model.fitted, source, target)
        if site.connected:
            hearing.checked_labels(site.connected.session)
    question = Question.of(model.parameters, request.decision, request.top_classes.top)
    query = scripted_verdict(hearing, question, followed=model.tables)
    reads = [named_in_header(source), *read_by_scoring(model.table_names)]
    return script(Plan(site.dialect, [query], writes=False), "judge", reads, [])


def labelled_columns_as_fitted(model: OpenModel, target: str) -> list[Column]:
    spec = model.parameters.spec
    weight = [Column(spec.weight, "number")] if spec.weight else []
    return [*columns_as_fitted(model), Column(target, spec.target_kind), *weight]
