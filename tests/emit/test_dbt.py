"""emit predict --dbt gives a model that dbt runs unedited, whatever the data holds."""

import os
import subprocess

import jinja2
import pytest
from conftest import only_on
from pytest import approx
from samples import KEYED_T, T, flat, keyed

import nbsql
from nbsql import emit

DBT = os.environ.get("NBSQL_TEST_DBT")
REF = "{{ ref('t') }}"
LIKE_JINJA = ["{{ 1 + 1 }}", "{% raw %}", "{# hidden #}", "{{{%", "{{ ref('t') }}"]
COLUMNS = {"{{ id }}": "integer", "{% if x %}": "text", "{#\r": "number", "y": "text"}
ROWS = [(n, LIKE_JINJA[n % 5], n * 0.5, LIKE_JINJA[n % 7 // 3]) for n in range(40)]
SCORING = {"id": "{{ id }}", "probabilities": True, "reasons": 2}


def models_of(engine):
    """Each way to write a model of the table t, and the rows that all of them must give."""
    engine.table("t", COLUMNS, ROWS)
    db = engine.connect()
    model = db.fit("t", target="y", id="{{ id }}", model="{{ m }}.json")
    db.fit("t", target="y", id="{{ id }}")
    blind = {"dialect": engine.name, "dbt": True, **SCORING}
    declared = {"columns": COLUMNS, "target": "y", "classes": model.parameters.classes}
    query = "SELECT * FROM {{ source('shop', 't') }} -- all of it"
    where = "{% if true %} y IN (SELECT y FROM {{ ref('t') }}) {% endif %}"
    bodies = {
        "from_file": emit.predict(REF, model=model, where=where, **blind),
        "from_tables": emit.predict(REF, model="nb_t", **blind, **declared),
        "connected": emit.predict(REF, source=db, model="nb_t", dbt=True, **SCORING),
        "inline": emit.predict(query=query, source=db, model="nb_t", inline=True, **blind),
    }
    expected = model.predict("t", **SCORING)
    return bodies, expected.columns, approx(flat(sorted(expected)), abs=1e-9)


def rendered(body):
    template = jinja2.Template(body, undefined=jinja2.StrictUndefined)
    return template.render(ref=lambda name: name, source=lambda schema, name: name)


@only_on("duckdb", "sqlite", "postgresql")
def test_only_the_users_own_sql_is_read_as_jinja(engine):
    bodies, _, expected = models_of(engine)
    for body in bodies.values():
        engine.sql("DROP VIEW IF EXISTS v", f"CREATE VIEW v AS SELECT * FROM ({rendered(body)}) m")
        assert flat(sorted(engine.sql("SELECT * FROM v"))) == expected


@pytest.mark.server
@pytest.mark.skipif(not DBT, reason="make test-engines installs dbt")
@only_on("duckdb")
def test_dbt_runs_each_model_as_a_table_and_as_a_view(engine):
    bodies, names, expected = models_of(engine)
    engine.release()
    files = {
        "dbt_project.yml": (
            "name: shop\nprofile: shop\nflags: {send_anonymous_usage_stats: false}\n"
            "models: {shop: {+schema: scores, table: {+materialized: table}}}"
        ),
        "profiles.yml": (
            f"shop: {{target: dev, outputs: {{dev: {{type: duckdb, path: '{engine.path}'}}}}}}"
        ),
        "models/sources.yml": "sources: [{name: shop, schema: main, tables: [{name: t}]}]",
        "models/t.sql": "{{ config(materialized='ephemeral') }} FROM {{ source('shop', 't') }}",
    }
    built = [(kind, name) for kind in ("table", "view") for name in bodies]
    files |= {f"models/{kind}/{name}_{kind}.sql": bodies[name] for kind, name in built}
    for name, text in files.items():
        path = engine.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    environment = os.environ | {"DO_NOT_TRACK": "1"}
    done = subprocess.run(
        [DBT, "run"], env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    for kind, name in built:
        relation = f"main_scores.{name}_{kind}"
        assert flat(sorted(engine.sql(f"FROM {relation}"))) == expected
        described = [column for column, *_ in engine.sql(f"DESCRIBE {relation}")]
        assert described == [str(getattr(column, "name", column)) for column in names]


def test_a_ref_is_looked_up_by_its_name_or_else_needs_an_id(embedded, caplog):
    embedded.table("t", KEYED_T, keyed(T))
    db = embedded.connect()
    db.fit("t", target="y", id="id")
    body = emit.predict("{{ref('shop', \"t\", v=2)}}", source=db, dbt=True)
    assert "{{ref('shop', \"t\", v=2)}}" in body and 'AS "y"' in body
    assert "looked up in t," in caplog.text

    with pytest.raises(nbsql.Error, match=r"(?s)no table or view 'later'.*Name the --id"):
        emit.predict("{{ ref('later') }}", source=db, dbt=True)
    body = emit.predict("{{ ref('later') }}", source=db, dbt=True, id="id")
    assert "types that they had in the fit" in caplog.text
    embedded.table("later", KEYED_T, keyed(T))
    expected = approx(flat(sorted(db.predict("t", id="id"))))
    assert flat(sorted(embedded.sql(rendered(body)))) == expected


def test_a_ref_without_dbt_points_to_it(embedded, cli):
    embedded.table("t", KEYED_T, keyed(T))
    embedded.connect().fit("t", target="y", id="id").save("m.json")
    embedded.release()
    blind = ["emit", "predict", "--dialect", "duckdb", "--model", "m.json"]
    for command in blind, ["predict", embedded.url]:
        for rows in ["--table", REF], ["--query", "SELECT * FROM {{ source('a', 'b') }}"]:
            outcome = cli(*command, *rows)
            assert outcome.status == 2 and "emit predict --dbt" in outcome.err
        assert cli(*command, "--table", "t", "--where", "color <> '{{ ref(t) }}'").status == 0
    refused = cli(*blind[:-1], REF, "--table", REF, "--dbt")
    assert refused.status == 2 and "--model cannot hold Jinja" in refused.err
