"""The quick check on connecting, to an engine that CI does not execute or to a look-alike."""

import pytest
import sqlalchemy as sa
from conftest import only_on
from impostors import mysql_as, postgresql_as
from pytest import approx
from samples import T
from sqlalchemy.dialects.sqlite.pysqlite import SQLiteDialect_pysqlite

import nbsql
from nbsql import engines

QUICK = "WITH Probe AS"
ESCAPING = "-c standard_conforming_strings=off"

NEW_ENGINE = """
from nbsql.engines.sqlite.dialect import SQLite
from nbsql.query.sql import Sql
from nbsql.sessions.engine import Engine

class New(SQLite):
    name = "{name}"
    ln = Sql("{ln}")

ENGINE = Engine(dialect=New())
"""


def renamed(name, driver):
    """A real engine's driver, under a name that nbsql does not know it by."""
    dialect = type(name, (driver,), {"name": name, "supports_statement_cache": True})
    sa.dialects.registry.impls[name] = lambda: dialect
    return name


@pytest.fixture
def new_engine(tmp_path, monkeypatch):
    """The URL of SQLite with a file of its own, which does not say how it is tested."""
    monkeypatch.setattr(engines, "__path__", [*engines.__path__, str(tmp_path)])

    def url(name, ln):
        (tmp_path / f"{name}.py").write_text(NEW_ENGINE.format(name=name, ln=ln))
        return f"{renamed(name, SQLiteDialect_pysqlite)}:///{tmp_path}/scratch.db"

    return url


def test_a_new_engine_is_checked_by_one_statement_for_each_connection(new_engine):
    alchemy, sent = sa.create_engine(new_engine("rightdb", ln="LN")), []
    sa.event.listen(alchemy, "before_cursor_execute", lambda *call: sent.append(call[2]))
    with alchemy.connect() as first, alchemy.connect() as second:
        for connection in first, first, second:
            nbsql.connect(connection).close()
        assert not first.in_transaction()
    nbsql.connect(alchemy).close()  # one of those two, from the pool
    alchemy.dispose()
    assert [each[: len(QUICK)] for each in sent] == [QUICK, QUICK]


def test_a_wrong_engine_is_refused_and_can_still_be_checked(new_engine, cli):
    url = new_engine("wrongdb", ln="LOG10")
    for command in ["models"], ["emit", "fit", "--table", "t", "--target", "y"]:
        done = cli(*command, url)
        assert (done.status, done.out) == (1, "")
        assert "natural logarithms failed (ln 100: expected 4.60517018599, found 2)" in done.err
        assert "nbsql check SOURCE" in done.err
    done = cli("check", url, "--format", "csv")
    results = {row["check"]: row["result"] for row in done.rows}
    assert (done.status, results["natural logarithms"], results["splits"]) == (1, "wrong", "holds")


def test_an_engine_without_standard_sql_is_refused_with_its_complaint():
    url = f"{renamed('otherdb', SQLiteDialect_pysqlite)}://"
    with pytest.raises(nbsql.DatabaseError, match=r"could not check otherdb.*syntax error"):
        nbsql.connect(url)
    assert "refused" in {each.status for each in nbsql.check(url).findings}


@only_on("postgresql")
def test_standard_sql_is_refused_where_a_setting_makes_it_wrong(engine):
    url = sa.make_url(engine.url)
    url = url.set(drivername=renamed("otherpg", url.get_dialect()))
    nbsql.connect(url).close()
    with pytest.raises(
        nbsql.Error, match=r"on otherpg: its check of literals failed \(backslashes"
    ):
        nbsql.connect(url.update_query_dict({"options": ESCAPING}))


def fits_and_scores(engine, url):
    engine.table("t", "color size y", T)
    with nbsql.connect(url) as db:
        model = db.fit("t", target="y", smoothing="laplace")
        rows = list(model.predict("t", where="color = 'red' AND size = 'S'"))
    return rows[0].probability == approx(216 / 241)


@only_on("postgresql")
@pytest.mark.parametrize(
    ("claims", "is_genuine"),
    [
        ({}, True),
        ({"server_version": "19beta1"}, True),
        ({"server_version": "15.2-YB-2.25.0.0-b0"}, False),
        (
            {
                "server_version": "13.0.0",
                "crdb_version": "CockroachDB CCL v24.1.0",
                "lacks": "parallel_tuple_cost",
            },
            False,
        ),
    ],
)
def test_only_a_look_alike_of_postgresql_pays_for_a_check(engine, claims, is_genuine):
    with postgresql_as(engine.url, **claims) as (url, sent):
        assert fits_and_scores(engine, url)
    assert sent.count(QUICK.encode()) == (0 if is_genuine else 1)
    assert (b"SET LOCAL jit" in sent) == is_genuine


@only_on("mariadb")
@pytest.mark.parametrize(
    ("version", "checks"),
    [
        ("5.5.5-10.11.19-MariaDB-0+deb12u1", 0),
        ("8.0.35-0ubuntu0.22.04.1", 0),
        ("8.0.11-TiDB-v7.5.0", 1),
        ("8.0.30-Vitess", 1),
    ],
)
def test_only_a_look_alike_of_mysql_pays_for_a_check(engine, version, checks):
    with mysql_as(engine.url, version) as (url, sent):
        nbsql.connect(url).close()
    assert sent.count(QUICK.encode()) == checks


@only_on("postgresql")
def test_a_look_alike_that_is_wrong_is_refused_by_name(engine, cli):
    claims = {"server_version": "8.0.2", "padb_version": "1.0.49676"}
    with postgresql_as(engine.url, options="-c extra_float_digits=-10", **claims) as (url, _):
        refused, listed = cli("models", url), cli("check", url)
    name = "Amazon Redshift (behind a postgresql URL)"
    assert (refused.status, listed.status) == (1, 1)
    assert f"nbsql cannot be right on {name}: its check of 64-bit floats failed" in refused.err
    assert f"checks failed on {name}." in listed.out


@only_on("postgresql")
@pytest.mark.parametrize(
    ("name", "claims", "cause"),
    [
        ("CockroachDB", {"product": "CockroachDB", "crdb_version": "v24.1.0"}, "determine version"),
        (
            "Amazon Redshift",
            {"padb_version": "1.0.49676", "lacks": "standard_conforming_strings"},
            "unrecognized configuration parameter",
        ),
    ],
)
def test_a_look_alike_on_which_sqlalchemy_fails_is_refused_by_name(
    engine, cli, name, claims, cause
):
    with postgresql_as(engine.url, **claims) as (url, _):
        done = cli("check", url)
    assert (done.status, done.out) == (1, "")
    assert done.err.startswith(f"Error: This is {name}, on which SQLAlchemy's postgresql dialect")
    assert cause in done.err
