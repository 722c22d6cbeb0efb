"""The commands."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from nbsql import emit
from nbsql.api.database import Database, connect, load
from nbsql.api.model import Model
from nbsql.cli import flags, terminal
from nbsql.files.options import FileOptions
from nbsql.options import (
    DecisionOptions,
    Destination,
    ModelOptions,
    RowOptions,
    ScoreColumns,
    SplitOptions,
    require,
)
from nbsql.storage import formats

Given = dict[str, Any]


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="nbsql")
def nbsql() -> None:
    """Naive Bayes classification that runs as SQL inside your own database.

    SOURCE is a SQLAlchemy URL, a DuckDB or SQLite file, a data file (CSV, TSV, Parquet, JSON
    Lines, xlsx; compressed or not), a folder or glob of Parquet files, or - for stdin. NBSQL_URL
    stands in when it is left out. Start with: nbsql demo
    """


def command(group: click.Group, *decorators: flags.Decorator) -> Callable[..., click.Command]:
    """Registers a function that takes the given options as one dictionary."""

    def register(function: Callable[[Given], None]) -> click.Command:
        def run(**options: Any) -> None:
            function({k: v for k, v in options.items() if v is not None and v != ()})

        decorated: Callable[..., Any] = run
        for decorate in reversed(decorators):
            decorated = decorate(decorated)
        return group.command(function.__name__, help=function.__doc__)(decorated)

    return register


@contextmanager
def opened(given: Given, writes: bool = False) -> Iterator[Database]:
    file_options = vars(FileOptions.take(given))
    with connect(given.pop("source", None), read_only=not writes, **file_options) as db:
        db.session.watchers.append(terminal.watcher(given.pop("verbose")))
        yield db


@contextmanager
def opened_model(given: Given, needs_rows: bool = True, writes: bool = False) -> Iterator[Model]:
    name = given.pop("model", None)
    if name and formats.is_file(name) and not needs_rows:
        given.pop("source", None), given.pop("verbose")
        yield load(name)
    else:
        with opened(given, writes) as db:
            yield db.model(name)


def in_tables(given: Given) -> bool:
    return not formats.is_file(given.get("model", ""))


FILE = flags.flags(FileOptions)
FIT = flags.model, flags.replace, flags.flags(RowOptions, ModelOptions)
PREDICT = (
    flags.model,
    flags.flags(RowOptions, Destination, ScoreColumns, DecisionOptions),
    flags.inline,
)
EXPLAIN = flags.model, flags.flags(RowOptions, Destination), flags.top, flags.inline
EVALUATE = (flags.flags(RowOptions, ModelOptions, SplitOptions, DecisionOptions),)
CHANGE = flags.model, flags.flags(RowOptions)
COMMON = flags.format, flags.verbose


@command(nbsql, flags.verbose)
def demo(given: Given) -> None:
    """Run the contact lenses example, start to finish, in memory."""
    from nbsql.api.demo import demo

    terminal.show(demo(terminal.watcher(given["verbose"])), "table")


@command(nbsql, flags.source, *FIT, FILE, *COMMON)
def fit(given: Given) -> None:
    """Learn a model from a table, view, query or file."""
    format = given.pop("format", None)
    with opened(given, writes=in_tables(given)) as db:
        terminal.report_model("Fitted", db.fit(**given), format)


def score(job: str, given: Given) -> None:
    format, place = given.pop("format", None), given.get("into") or given.get("view")
    if "row" in given:
        require(all("=" in cell for cell in given["row"]), "Write it as --row COL=VALUE.")
        cells, given["row"] = given["row"], dict(cell.split("=", 1) for cell in given["row"])
        require(len(cells) == len(given["row"]), "--row names a column twice. It takes one row.")
    with opened_model(given, "row" not in given, writes=bool(place)) as model:
        rows = getattr(model, job)(**given)
        if rows is not None:
            batches = rows.batches(for_csv=format in (None, "csv") and not sys.stdout.isatty())
            terminal.print_rows(rows.columns, batches, format, bars=job == "explain")


@command(nbsql, flags.source, *PREDICT, flags.row, FILE, *COMMON)
def predict(given: Given) -> None:
    """Classify rows with a model."""
    score("predict", given)


@command(nbsql, flags.source, *EXPLAIN, flags.row, FILE, *COMMON)
def explain(given: Given) -> None:
    """Show what each feature adds to each prediction."""
    score("explain", given)


report = click.option("--report", metavar="FILE.html", help="Also write a page with charts.")


@command(nbsql, flags.source, *EVALUATE, report, FILE, *COMMON)
def evaluate(given: Given) -> None:
    """Fit on some rows and score the others. Writes nothing to the database."""
    format = given.pop("format", None)
    with opened(given) as db:
        terminal.show(db.evaluate(**given), format)


@command(nbsql, flags.source, flags.model, FILE, *COMMON)
def show(given: Given) -> None:
    """Print a model: priors, P(value | class) tables, strongest features first."""
    with opened_model(given, needs_rows=False) as model:
        terminal.show(model.show(), given.get("format"))


def change(job: str, done: str, given: Given) -> None:
    format = given.pop("format", None)
    with opened_model(given, writes=in_tables(given)) as model:
        terminal.report_model(done, getattr(model, job)(**given), format)


@command(nbsql, flags.source, *CHANGE, FILE, *COMMON)
def update(given: Given) -> None:
    """Add these rows' counts to a model."""
    change("update", "Updated", given)


@command(nbsql, flags.source, *CHANGE, FILE, *COMMON)
def forget(given: Given) -> None:
    """Take these rows' counts out of a model."""
    change("forget", "Updated", given)


places = click.argument("places", nargs=-1, required=True, metavar="[SOURCE] FILE.json")


@command(nbsql, places, flags.model, flags.replace, flags.verbose)
def export(given: Given) -> None:
    """Save a model as a file."""
    *source, path = given["places"]
    require(len(source) < 2, "export takes a SOURCE and a FILE.json.")
    given["source"] = source[0] if source else None
    with opened_model(given, needs_rows=False) as model:
        model.save(path, given["replace"])
    terminal.say(f"Wrote {path}.")


@command(nbsql, flags.source, click.option("--schema", help="Look in this schema."), *COMMON)
def models(given: Given) -> None:
    """List the models in a database."""
    with opened(given) as db:
        rows = [(name, *db.describe(name)) for name in db.models(given.get("schema"))]
    terminal.print_rows(
        ["model", "source", "target", "method"], [rows] if rows else [], given.get("format")
    )


@command(nbsql, flags.source, flags.model, flags.verbose)
def drop(given: Given) -> None:
    """Delete a model."""
    require("model" in given, "Name the model to delete with --model.")
    with opened(given, writes=in_tables(given)) as db:
        db.drop(given["model"])
    terminal.say(f"Dropped {given['model']}.")


@nbsql.group("emit")
def emitters() -> None:
    """Print a command's SQL for someone else to run, and change nothing.

    With --dialect no SOURCE is needed; declare the columns with --columns instead.
    """


def add_emitter(name: str, summary: str, *decorators: flags.Decorator) -> None:
    def run(given: Given) -> None:
        sys.stdout.buffer.write(getattr(emit, name)(**given).encode())

    run.__name__, run.__doc__ = name, summary
    command(emitters, flags.source, flags.dialect, *decorators)(run)


DECLARED = flags.columns, FILE
BLIND_MODEL = flags.flags(ModelOptions)
add_emitter("fit", "A script that fits a model in tables.", *FIT, *DECLARED)
add_emitter("predict", "SQL that classifies rows.", *PREDICT, flags.classes, BLIND_MODEL, *DECLARED)
add_emitter("explain", "SQL that explains predictions.", *EXPLAIN, BLIND_MODEL, *DECLARED)
add_emitter("evaluate", "One SELECT that evaluates a model.", *EVALUATE, *DECLARED)
add_emitter("update", "A script that adds rows to a model.", *CHANGE, BLIND_MODEL, *DECLARED)
add_emitter("forget", "A script that takes rows out of a model.", *CHANGE, BLIND_MODEL, *DECLARED)
add_emitter("export", "A SELECT whose saved result is a file model.", flags.model)
