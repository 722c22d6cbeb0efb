"""The scripts of predict and explain."""

from collections.abc import Sequence
from dataclasses import replace

from nbsql.api import scoring
from nbsql.api.requests import ExplainRequest, PredictScriptRequest, ScoreScriptRequest
from nbsql.api.stored import OpenModel, is_model_file
from nbsql.data.columns import Column, Table
from nbsql.data.values import key_of
from nbsql.emit import agreement
from nbsql.emit.dbt import dbt_model, dbt_source, refuse_jinja_in_model
from nbsql.emit.site import Site, open_site, refuse_idle_source
from nbsql.emit.sources import ScriptRows, named_in_header, source_for
from nbsql.model.choosing import build_spec
from nbsql.model.spec import Spec
from nbsql.options import ModelOptions, names_of, require
from nbsql.predict.destination import checked_place
from nbsql.predict.differences import refuse_other_types
from nbsql.predict.explanations import explanations
from nbsql.predict.outputs import Output
from nbsql.predict.predictions import predictions
from nbsql.predict.scorers import blind_scorer
from nbsql.predict.scripted_delivery import scripted
from nbsql.query.script import script
from nbsql.query.source import Source
from nbsql.sources.reading import Reading
from nbsql.sources.spelling import spelt_for
from nbsql.storage.tables import ModelTables
from nbsql.train.methods import method_named


def score_script(request: ScoreScriptRequest) -> str:
    name = request.choice.model
    if is_model_file(name):
        refuse_idle_source(request)
    elif scoring.is_for_dbt(request):
        refuse_jinja_in_model(name)
    with open_site(request) as site:
        model = site.readable_model(name)
        if model:
            return script_of(site, request, known_output(site, request, model), model.table_names)
        inline = request.inlining.inline
        require(not inline, "--inline needs the weights: give a SOURCE or a .json model.")
        tables = site.model_tables(name)
        output = blind_output(site, request, tables)
        return script_of(site, request, output, list(tables.parts.values()))


def known_output(site: Site, request: ScoreScriptRequest, model: OpenModel) -> Output:
    """Scores with a model that was read."""
    agreement.refuse_contradictions(request, model)
    agreement.refuse_binning(request)
    if isinstance(request, PredictScriptRequest):
        agreement.refuse_other_classes(request.labels.classes, model)

    reading = Reading(model.fitted.kinds, strict=False)
    source = rows_to_score(site, request, reading, columns_as_fitted(model))
    source = spelt_for(source, model.parameters)
    followed = None if request.inlining.inline else model.tables
    return scoring.query(model.fitted, source, request, followed)


def rows_to_score(
    site: Site, request: ScoreScriptRequest, reading: Reading, as_fitted: Sequence[Column] = ()
) -> Source:
    """`as_fitted` are the model's columns, for rows of which nothing else is known."""
    rows = ScriptRows.of(request)
    if rows.options.long:
        as_fitted = ()
    if not (site.reader or rows.declared):
        rows = replace(rows, declared=as_fitted)
    if scoring.is_for_dbt(request):
        return dbt_source(site, rows, reading, as_fitted)
    return source_for(site, rows, reading)


def columns_as_fitted(model: OpenModel) -> list[Column]:
    """Whole numbers that were binned may since have become fractions, or NaN."""
    columns = {}
    for feature in model.fitted.wide_spec.features:
        is_measure = feature.is_numeric and feature.kind == "integer"
        columns[feature.column] = Column(feature.column, "number" if is_measure else feature.kind)
    return list(columns.values())


def blind_output(site: Site, request: ScoreScriptRequest, tables: ModelTables) -> Output:
    """Scores with a model of which nothing is known but what the options declare."""
    source = rows_to_score(site, request, Reading())
    require(source.ids, "A blind script over a model in tables needs a unique --id.")
    agreement.note_unchecked(request)
    target = declared_target(source, request.learning)
    spec = declared_spec(source, request.learning, target)
    ordered = scoring.keeps_order(request)
    if isinstance(request, ExplainRequest):
        scorer = blind_scorer(tables, source, spec, request.decision)
        return explanations(source, scorer, request.decision, request.explaining.top, ordered)

    assert isinstance(request, PredictScriptRequest)
    labels = names_of(request.labels.classes)
    by_class = request.extras.probabilities or request.extras.scores
    require(labels or not by_class, "Name the classes: --classes a,b")
    keys = [key_of(label, target.kind, "--classes") or "" for label in labels]
    scorer = blind_scorer(tables, source, spec, request.decision, keys)
    places = request.top_classes.places
    return predictions(source, scorer, request.decision, request.extras, places, keys, ordered)


def declared_target(source: Source, options: ModelOptions) -> Column:
    if options.target and not source.long:
        return source.column(options.target)
    return Column("", "text")


def declared_spec(source: Source, options: ModelOptions, target: Column) -> Spec:
    is_long = bool(source.long)
    dates = [Column(name, "text") for name in names_of(options.calendar)]
    columns = dates if is_long else source.columns
    spec = build_spec(options, source.name, target, columns, source.key_names, long=is_long)
    return method_named(options.method).adjusted(spec)


def read_by_scoring(model_tables: list[Table]) -> list[Table]:
    """For a script's header. Scores need the weights, and never the counts."""
    return [table for table in model_tables if not table.name.endswith("_attrclass")]


def script_of(
    site: Site, request: ScoreScriptRequest, output: Output, model_tables: list[Table]
) -> str:
    followed = [] if request.inlining.inline else read_by_scoring(model_tables)
    if scoring.is_for_dbt(request):
        return dbt_model(output, followed)

    destination, intent = request.destination, scoring.intent_of(request)
    plan = scripted(output, destination, intent, model_tables)
    if site.connected and intent != "create":
        place = checked_place(destination, intent, site.connected, output, model_tables)
        if place.is_refilled_by_a_script:
            refuse_other_types(place.session, output, place.table)
    reads = [named_in_header(output.source), *followed]
    creates = [place for place in (destination.into, destination.view) if place]
    job = request.verb.removeprefix("emit ")
    if intent == "append":
        job = "append by id" if output.source.ids else "append"
    return script(plan, job, reads, creates, destination.replace)
