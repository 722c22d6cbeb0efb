"""Results go to stdout; notices and progress go to stderr."""

import codecs
import io
import json
import math
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import date
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import click

from nbsql.api.model import Model
from nbsql.cli.progress import status
from nbsql.errors import hide_passwords
from nbsql.files.csv_writer import Batches, as_text, write_csv
from nbsql.present.blocks import Document, Result
from nbsql.present.summary import facts_of, size_of
from nbsql.present.text import in_ascii, visible
from nbsql.query.sql import Statement
from nbsql.sessions.session import Session, Watcher

BOOKKEEPING = ("Catalog", "Columns")
CSV_BATCH = 10_000
LOOKALIKES = "nbsql.lookalikes"  # a codec's error handler


def say(message: str) -> None:
    with status.lock:
        status.draw("")
        print(visible(hide_passwords(message), keep="\n"), file=sys.stderr)


def watcher(verbose: bool) -> Watcher:
    # Bookkeeping statements are printed at the end, and only if nothing else ran.
    held: list[str] = []
    worked = False

    def print_held() -> None:
        if not worked:
            for message in held:
                say(message)

    if context := click.get_current_context(silent=True):
        context.call_on_close(print_held)
        context.call_on_close(status.end)

    @contextmanager
    def watch(session: Session, statement: Statement) -> Iterator[None]:
        nonlocal worked
        stage = statement.stage
        start = time.perf_counter()
        worked = worked or stage not in BOOKKEEPING
        try:
            with status.following(session, statement) if sys.stderr.isatty() else nullcontext():
                yield
        finally:
            if verbose:
                message = account_of(statement, time.perf_counter() - start)
                if stage in BOOKKEEPING:
                    held.append(message)
                else:
                    say(message)

    return watch


def account_of(statement: Statement, seconds: float) -> str:
    timing = f"-- {statement.stage}: {seconds:.3f} s"
    if statement.repeats:
        return f"{timing} (as {statement.repeats}, with other weights)\n"
    return f"{statement.sql};\n{timing}\n"


def report_model(done: str, model: Model, format: str | None) -> None:
    say(f"{done} {model.name or 'the model'}: {size_of(model.parameters)}.")
    if format == "json":
        print_json({"model": model.name, **facts_of(model.parameters), "features": model.features})


def show(result: Document, format: str | None) -> None:
    prepare_stdout()
    if format == "json" and isinstance(result, Result):
        print_json(result.as_dict())
    elif format == "csv" and isinstance(result, Result):
        names, rows = result.as_rows()
        print_rows(names, iter(lambda: list(islice(rows, CSV_BATCH)), []), format)
    elif sys.stdout.isatty():
        from rich.console import Console

        Console().print(result)
    else:
        print(result)


def print_rows(
    names: Sequence[str], batches: Batches, format: str | None, bars: bool = False
) -> None:
    rest = iter(batches)
    batches = chain([next(rest, [])], rest)  # a query that fails at once prints nothing
    on_terminal = sys.stdout.isatty()
    if on_terminal or not sys.stdout.seekable():  # a pipe may end on the terminal too
        status.stop()
    prepare_stdout()
    if format == "json":
        print_json_rows(names, batches)
    elif format == "table" or (format is None and on_terminal):
        from nbsql.cli.row_table import reason_lines, table_lines  # rich is slow to import

        width = shutil.get_terminal_size().columns if on_terminal else sys.maxsize
        lines_of = reason_lines if bars else table_lines
        for batch in batches:
            print("\n".join(lines_of(names, batch, width)))
    else:
        if on_terminal:
            names = harmless(names)
            batches = ([harmless(row) for row in batch] for batch in batches)
        # A file may be opened in a spreadsheet, while a pipe feeds a program.
        write_csv(sys.stdout, names, filter(None, batches), defuse=sys.stdout.seekable())


def harmless(row: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(cell if cell is None else visible(as_text(cell)) for cell in row)


def prepare_stdout() -> None:
    """A pipe gets UTF-8 whatever the locale. A terminal gets what it can show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        codecs.register_error(LOOKALIKES, lookalikes)
        sys.stdout.reconfigure(encoding=encoding, errors=LOOKALIKES)


def lookalikes(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return in_ascii(error.object[error.start : error.end]), error.end


def print_json(value: object) -> None:
    print(as_json(value))


def print_json_rows(names: Sequence[str], batches: Batches) -> None:
    opening = "["
    for batch in filter(None, batches):
        sys.stdout.write(opening + as_json([dict(zip(names, r, strict=True)) for r in batch])[1:-1])
        opening = ",\n"
    print("[]" if opening == "[" else "]")


def as_json(value: object) -> str:
    try:
        return json.dumps(value, allow_nan=False, default=plain)
    except ValueError, TypeError:  # rare, and walking every cell is slow
        return json.dumps(plain(value))


def plain(value: Any) -> Any:
    """The nearest thing that JSON has. NaN and the infinities become null."""
    if isinstance(value, dict):
        return {str(plain(key)): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, float | Decimal) and not math.isfinite(value):
        return None
    if isinstance(value, Decimal):
        if value == int(value):
            return int(value)
        return float(value) if Decimal(repr(float(value))) == value else as_text(value)
    if isinstance(value, date):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int | float) else as_text(value)
