"""A fixture for each warehouse that can tell which statements it got."""

import engines
import pytest

RUNNING = [pytest.param("clickhouse", marks=pytest.mark.server)] * ("clickhouse" in engines.URLS)
STAND_INS = [
    pytest.param(name, marks=[pytest.mark.stand_in, pytest.mark.xdist_group(name)])
    for name in ("bigquery", "snowflake")
]


@pytest.fixture(params=RUNNING + STAND_INS)
def warehouse(request, tmp_path, monkeypatch):
    if request.param != "clickhouse":
        yield request.getfixturevalue(request.param)
        return
    monkeypatch.chdir(tmp_path)
    engine = engines.scratch(request.param, tmp_path)
    yield engine
    engine.close()


def sent_by(engine, job):
    """All that the engine receives meanwhile, with any BEGIN and COMMIT."""
    if engine.name == "bigquery":
        start = len(engine.statements)
        job()
        return engine.statements[start:]
    engine.received()
    job()
    return [getattr(each, "sql", each) for each in engine.received()]
