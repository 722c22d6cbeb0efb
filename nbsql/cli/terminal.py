"""Results go to stdout; notices and progress go to stderr."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from nbsql.db.output import write_csv
from nbsql.db.session import Session, Watcher
from nbsql.errors import listed
from nbsql.model import Model
from nbsql.templates import Statement


def say(message: str) -> None:
    print(re.sub(r"(://[^:/@\s]*:)\S*@", r"\1***@", message), file=sys.stderr)


def watcher(verbose: bool) -> Watcher:
    @contextmanager
    def watch(session: Session, statement: Statement) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            if verbose:
                say(
                    f"{statement.sql};\n-- {statement.stage}: {time.perf_counter() - start:.3f} s\n"
                )

    return watch


def report_model(done: str, model: Model, format: str | None) -> None:
    rows = sum(model.knowledge.class_rows.values())
    say(
        f"{done} {model.name}: {rows:,.0f} rows, {len(model.features)} features, classes {listed(model.classes)}."
    )


def print_rows(
    names: Sequence[str], batches: Iterable[Sequence[Any]], format: str | None, bars: bool = False
) -> None:
    if format == "json":
        json.dump(
            [dict(zip(names, row)) for batch in batches for row in batch], sys.stdout, default=str
        )
    else:
        write_csv(sys.stdout, names, batches, defuse=False)


def show(result: Any, format: str | None) -> None:
    print(json.dumps(result.as_dict()))
