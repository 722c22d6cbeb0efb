"""The commands. Each parses its request, runs the verb's flow, and prints the result."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import click

from nbsql import emit
from nbsql.api import changing, checking, drifting, evaluating, fitting, requests, scoring, stored
from nbsql.api.demo import demo as run_demo
from nbsql.api.model import Model
from nbsql.cli import terminal
from nbsql.cli.call import Call
from nbsql.cli.flags import Command, Formatting, SchemaChoice, Verbosity
from nbsql.errors import Error, UsageError
from nbsql.files.options import FileOptions
from nbsql.options import ModelChoice, Options, require

Action = Callable[[Call], None]

SOURCE = click.Argument(["source"], required=False)
SOURCE_AND_FILE = click.Argument(["places"], nargs=-1, required=True, metavar="[SOURCE] FILE.json")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="nbsql")
def nbsql() -> None:
    """Naive Bayes classification that runs as SQL inside your own database.

    SOURCE is a SQLAlchemy URL, a DuckDB or SQLite file, a data file (CSV, TSV, Parquet, JSON
    Lines, xlsx; compressed or not), a folder or glob of Parquet files, or - for stdin. NBSQL_URL
    stands in when it is left out. Start with: nbsql demo
    """


def command(
    request: type[requests.Request] | None = None,
    groups: Sequence[type[Options]] = (Formatting, Verbosity),
    argument: click.Argument | None = SOURCE,
) -> Callable[[Action], Action]:
    """Registers a function as the command of its name."""

    def register(action: Action) -> Action:
        def run(**arguments: Any) -> None:
            action(Call.of(arguments))

        nbsql.add_command(Command(action.__name__, run, action.__doc__, argument, request, groups))
        return action

    return register


@command(groups=[Verbosity], argument=None)
def demo(call: Call) -> None:
    """Run the contact lenses example, start to finish, in memory."""
    terminal.show(run_demo(terminal.watcher(verbose=call.verbose)), "table")


@command(requests.FitRequest)
def fit(call: Call) -> None:
    """Learn a model from a table, view, query or file."""
    request = call.request(requests.FitRequest)
    with call.database(writes=call.model_in_tables) as db:
        model = Model(fitting.fit(db.reader, request))
        terminal.report_model("Fitted", model, call.format)


@command(requests.PredictRequest)
def predict(call: Call) -> None:
    """Classify rows with a model."""
    score(call, call.request(requests.PredictRequest))


@command(requests.ExplainRequest)
def explain(call: Call) -> None:
    """Show what each feature adds to each prediction."""
    score(call, call.request(requests.ExplainRequest))


def score(call: Call, request: requests.ScoreRequest) -> None:
    writes = request.destination.in_database
    with call.open_model(needs_rows=not request.typed.row, writes=writes) as model:
        rows = scoring.score(model, request)
        if rows is not None:
            batches = rows.batches(for_csv=call.format in (None, "csv") and not sys.stdout.isatty())
            bars = isinstance(request, requests.ExplainRequest)
            terminal.print_rows(rows.columns, batches, call.format, bars=bars)


@command(requests.EvaluateRequest)
def evaluate(call: Call) -> None:
    """Fit on some rows and score the others, or judge a --model on all. Changes no table."""
    request = call.request(requests.EvaluateRequest)
    if call.model is None:
        with call.database() as db:
            terminal.show(evaluating.evaluate(db.reader, request), call.format)
    else:
        with call.open_model(needs_rows=True) as model:
            terminal.show(evaluating.judge(model, request), call.format)


@command(requests.DriftRequest)
def drift(call: Call) -> None:
    """Show how these rows differ from those that a model learned. Writes nothing."""
    request = call.request(requests.DriftRequest)
    with call.open_model(needs_rows=True) as model:
        result = drifting.measure(model, request)
    if call.format == "table" or (call.format is None and sys.stdout.isatty()):
        terminal.show(result, "table")
    else:
        terminal.print_rows(result.columns, [result.features], call.format)
        sys.stdout.flush()
        for note in result.notes:
            terminal.say(note)
    drifting.raise_alarm(result, request.drifting.fail_over)


@command(groups=[ModelChoice, FileOptions, Formatting, Verbosity])
def show(call: Call) -> None:
    """Print a model: priors, P(value | class) tables, strongest features first."""
    with call.open_model(needs_rows=False) as model:
        terminal.show(Model(model).show(), call.format)


@command(requests.UpdateRequest)
def update(call: Call) -> None:
    """Add these rows' counts to a model."""
    change(call, call.request(requests.UpdateRequest))


@command(requests.ForgetRequest)
def forget(call: Call) -> None:
    """Take these rows' counts out of a model."""
    change(call, call.request(requests.ForgetRequest))


def change(call: Call, request: requests.ChangeRequest) -> None:
    with call.open_model(needs_rows=True, writes=call.model_in_tables) as model:
        terminal.report_model("Updated", Model(changing.change(model, request)), call.format)


@command(requests.ExportRequest, groups=[Verbosity], argument=SOURCE_AND_FILE)
def export(call: Call) -> None:
    """Save a model as a file."""
    request = call.request(requests.ExportRequest)
    places = call.typed["places"]
    require(len(places) <= 2, "export takes a SOURCE and a FILE.json.")
    path = places[-1]
    if len(places) == 2:
        call = replace(call, source=places[0])
    with call.open_model(needs_rows=False) as model:
        stored.save_as_file(model, path, replace=request.overwriting.replace)
    terminal.say(f"Wrote {path}.")


@command(groups=[SchemaChoice, Formatting, Verbosity])
def models(call: Call) -> None:
    """List the models in a database."""
    schema = SchemaChoice.take(call.typed).schema
    with call.database() as db:
        listings = db.models(schema, details=True)
    rows = [(*each[:-1], utc_text(each.fitted_at)) for each in listings]
    terminal.print_rows(stored.Listing._fields, [rows] if rows else [], call.format)


def utc_text(moment: datetime | None) -> str | None:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ") if moment else None


@command(groups=[ModelChoice, Verbosity])
def drop(call: Call) -> None:
    """Delete a model."""
    if call.model is None:
        raise UsageError("Name the model to delete with --model.")
    with call.database(writes=call.model_in_tables) as db:
        db.drop(call.model)
    terminal.say(f"Dropped {call.model}.")


@command()
def check(call: Call) -> None:
    """Test whether an engine gives the right answers. Reads and writes no table."""
    result = checking.check(call.source, watcher=terminal.watcher(verbose=call.verbose))
    terminal.show(result, call.format)
    if not result.passed:
        sys.stdout.flush()
        raise Error(result.verdict)


@nbsql.group("emit")
def emitters() -> None:
    """Print a command's SQL for someone else to run, and change nothing.

    With --dialect no SOURCE is needed; declare the columns with --columns instead.
    """


def add_emitter(twin: Callable[..., str], request: type[requests.Request]) -> None:
    def run(**arguments: Any) -> None:
        sys.stdout.buffer.write(twin(**Call.of(arguments).typed).encode())

    emitters.add_command(Command(twin.__name__, run, twin.__doc__, SOURCE, request, groups=()))


add_emitter(emit.fit, requests.FitScriptRequest)
add_emitter(emit.predict, requests.PredictScriptRequest)
add_emitter(emit.explain, requests.ExplainScriptRequest)
add_emitter(emit.evaluate, requests.EvaluateScriptRequest)
add_emitter(emit.update, requests.UpdateScriptRequest)
add_emitter(emit.forget, requests.ForgetScriptRequest)
add_emitter(emit.export, requests.ExportScriptRequest)
