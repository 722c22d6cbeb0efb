import csv
import gc
import io
import json
import logging
import os
from dataclasses import dataclass
from pathlib import Path

import engines
import pytest

from nbsql.cli import main

ROOT = Path(__file__).parent.parent


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all the modules and tests again


def marks(name):
    # All Firebird tests share one database, so they must share one worker.
    alone = [pytest.mark.xdist_group(name)] if name == "firebird" else []
    return [] if name in engines.EMBEDDED else [pytest.mark.server, *alone]


def scratch_engine(names):
    @pytest.fixture(params=[pytest.param(name, marks=marks(name)) for name in names])
    def fixture(request, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        engine = engines.scratch(request.param, tmp_path)
        yield engine
        engine.close()

    return fixture


engine = scratch_engine(engines.CONFORMING)
embedded = scratch_engine(engines.EMBEDDED)
writing_engine = scratch_engine(engines.WRITING)
any_engine = scratch_engine(engines.EVERY)


def only_on(*names):
    """Narrows a test's `engine` to these, of those that are running."""
    running = [pytest.param(name, marks=marks(name)) for name in names if name in engines.EVERY]
    return pytest.mark.parametrize("engine", running, indirect=True)


def all_but(name, because):
    """Narrows a test's `engine` to the conforming ones but this, for the fact that is given."""
    return only_on(*(other for other in engines.CONFORMING if other != name))


with_transactions = all_but("clickhouse", because="it has no transactions")
with_keys = all_but("clickhouse", because="it has no unique or foreign keys")


@pytest.fixture
def public_data():
    folder = Path(os.environ.get("NBSQL_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set NBSQL_DATA to the folder of public data sets")
    return folder


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    from nbsql.errors import log

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NBSQL_URL", raising=False)

    def run(*arguments):
        status, before = 0, (log.handlers, log.propagate)
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        log.handlers, log.propagate = before
        log.setLevel(logging.NOTSET)
        return Outcome(status, *capfd.readouterr())

    return run
