"""Databricks' SQL runs on Spark. Its real driver, which refuses Spark, only gets to knock."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import engines
import pytest
import sqlalchemy as sa
from conftest import only_on
from metered import fit_that_fails_at
from pytest import approx
from samples import KEYED_T, MIXED_COLUMNS, chances, flat, mixed

import nbsql
from nbsql import emit

TOKEN = "dapi0123456789abcdef"


def as_databricks(spark):
    """A connection that goes by that name, and has the one view of Unity Catalog that we read."""
    alchemy = sa.create_engine(spark.url, poolclass=sa.NullPool)
    alchemy.dialect.name = "databricks"

    @sa.event.listens_for(alchemy, "before_cursor_execute", retval=True)
    def with_catalog(_connection, _cursor, statement, parameters, *_):
        if "information_schema.tables" in statement:
            views = {row[1] for row in spark.sql("SHOW VIEWS")}
            rows = ", ".join(
                f"('{spark.database}', '{name}', '{'VIEW' if name in views else 'MANAGED'}')"
                for name in spark.tables()
            )
            tables = f"VALUES {rows} v (table_schema, table_name, table_type)"
            statement = statement.replace("information_schema.tables", tables)
        return statement, parameters

    spark.opened.append(nbsql.connect(alchemy))
    return spark.opened[-1]


@only_on("spark")
def test_its_sql_gives_duckdbs_answers_on_spark(engine, tmp_path_factory):
    duck = engines.Engine("duckdb", tmp_path_factory.mktemp("reference"))
    for each in engine, duck:
        each.table("train", MIXED_COLUMNS, mixed(120))
    learning, scoring = {"target": "class", "id": "id"}, {"id": "id", "probabilities": True}
    expected = duck.connect().fit("train", **learning).predict("train", **scoring)
    expected = approx(flat(chances(expected)), abs=1e-9)
    duck.close()

    db = as_databricks(engine)
    db.fit("train", where="id < 60", **learning)
    db.fit("train", **learning).predict("train", id="id", into="Scores")
    # With no transaction, the old model is written back.
    assert fit_that_fails_at(3, db, "train", where="id < 30", **learning)
    assert flat(chances(db.predict("train", model="NB_Train", **scoring))) == expected
    with pytest.raises(nbsql.Error, match="is not a view"):
        db.predict("train", id="id", view="SCORES", replace=True)

    script = emit.fit("train", dialect="databricks", columns=MIXED_COLUMNS, model="b", **learning)
    engine.run_statements(script)
    assert flat(chances(db.predict("train", model="b", **scoring))) == expected


def test_names_keep_to_delta_and_unity_catalog():
    blind = {"dialect": "databricks", "columns": KEYED_T, "id": "id", "target": "y", "model": "m"}
    options = {"classes": ["no (a=b)", "yes; {c}"], "probabilities": True}
    script = emit.predict("main.shop.t", into="main.shop.scores", **blind, **options)
    assert "AS `p_no__a_b_`" in script and "AS `p_yes___c_`" in script
    assert "FROM `main`.`shop`.`t`" in script
    assert "'delta.columnMapping.mode' = 'name'" in script
    for name in "my scores", "a/b", 'shop."a.b"':
        with pytest.raises(nbsql.Error, match="cannot name a table on databricks"):
            emit.predict("t", into=name, **blind)


class Refusing(BaseHTTPRequestHandler):
    """Quotes the credentials that it is shown."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(403)
        self.send_header("X-Thriftserver-Error-Message", f"No {self.headers['Authorization']}")
        self.send_header("Content-Length", "0")
        self.end_headers()


@pytest.mark.stand_in
def test_the_real_driver_takes_the_url_and_its_token_is_never_shown():
    pytest.importorskip("databricks.sqlalchemy")
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever).start()
        host = f"127.0.0.1:{server.server_port}"
        # A URL alone would go to port 443.
        here = {"server_hostname": host, "_connection_uri": f"http://{host}/sql"}
        alchemy = sa.create_engine(
            f"databricks://token:{TOKEN}@{host}?http_path=/sql&catalog=main&schema=shop",
            connect_args={**here, "enable_telemetry": False},
        )
        try:
            with pytest.raises(nbsql.Error, match=r"No Bearer \*\*\*") as refusal:
                nbsql.connect(alchemy).models()
        finally:
            server.shutdown()
    assert TOKEN not in str(refusal.value)
