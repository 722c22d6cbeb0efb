"""Names, types, writes and transactions on Snowflake, through its real drivers, on fakesnow."""

import pytest
import snowflake_manual
import sqlalchemy as sa
import tricky_text
from pytest import approx
from samples import KEYED_T, T, exact, keyed
from snowflake_stand_in import PASSWORD

import nbsql
from nbsql import emit
from nbsql.engines import named_dialect
from nbsql.query.sql import Sql

pytest_plugins = ["snowflake_stand_in"]
pytestmark = [pytest.mark.stand_in, pytest.mark.xdist_group("snowflake")]

PARTS = ["ATTRCLASS", "BINS", "INFO", "PRIORS", "WEIGHTS"]
MODEL = [f"NB_T_{part}" for part in PARTS]
BLIND = {"dialect": "snowflake", "columns": KEYED_T, "id": "id", "target": "y"}


@pytest.fixture
def db(snowflake):
    snowflake.table("t", KEYED_T, keyed(T))
    return snowflake.connect()


def expected(training, rows=T):
    return approx([float(max(exact(training, row[:-1]).values())) for row in rows])


def probabilities(snowflake, table):
    return [p for (p,) in snowflake.sql(f"SELECT probability FROM {table} ORDER BY id")]


def test_the_manual_catches_what_fakesnow_would_take():
    statement = "SELECT LIST_SUM(x), 'ANY TEXT' AS start, CAST(\"Y\" AS TIMESTAMP) FROM t -- NOTE"
    assert snowflake_manual.unconfirmed([statement]) == {"LIST_SUM", "TIMESTAMP", "start"}


def test_the_drivers_codes_give_each_column_its_kind(snowflake):
    kinds = {
        "NUMBER(38, 0)": "integer",
        "NUMBER(10, 2)": "number",
        "FLOAT": "number",
        "TIME": "number",
        "VARCHAR(3)": "text",
        "BOOLEAN": "boolean",
        "DATE": "date",
        **dict.fromkeys(["TIMESTAMP_NTZ", "TIMESTAMP_LTZ", "TIMESTAMP_TZ"], "timestamp"),
        **dict.fromkeys(["VARIANT", "ARRAY", "OBJECT", "BINARY"], "other"),
    }
    snowflake.table("t", {type: type for type in kinds}, [])
    columns = snowflake.connect().session.columns(Sql("t"), None)
    assert {column.name: column.kind for column in columns} == kinds


def test_any_value_arrives_whole_and_holds_nothing_that_a_client_would_alter(snowflake):
    quoted = tricky_text.quoted_values(named_dialect("snowflake"), tricky_text.values(30))
    script = f"SELECT {', '.join(quoted.values())};"
    assert not [mark for mark in ("&", "<%", "$$", "{{", "\n") if mark in script]
    assert snowflake.select(script) == [tuple(quoted)]


def test_only_typed_lower_case_names_are_folded(snowflake):
    snowflake.sql('CREATE TABLE t ("color" TEXT, "shirtSize" TEXT, y TEXT)')
    snowflake.insert("t", T)
    model = snowflake.connect().fit("t", target="y")
    assert (model.features, model.target) == (["color", "shirtSize"], "Y")
    snowflake.received()
    model.predict("t", into="scores", probabilities=True)
    assert snowflake.tables() == [*MODEL, "SCORES", "T"]
    # fakesnow would find these in any case.
    [scoring] = [each for each in snowflake.received() if "CREATE TABLE" in each]
    for name in "color", "shirtSize", "Y", "P_A":
        assert f'"{name}"' in scoring


def test_views_follow_refits_updates_and_forgetting(snowflake, db):
    snowflake.table("more", KEYED_T, [(9, "red", "S", "b")])
    db.fit("t", target="y", id="id", where="id > 0").predict("t", id="id", view="live")
    assert probabilities(snowflake, "live") == expected(T[1:])
    model = db.fit("t", target="y", id="id")
    model.update("more").predict("t", id="id", view="live", replace=True)
    assert probabilities(snowflake, "live") == expected([*T, ("red", "S", "b")])
    model.forget("more")
    assert probabilities(snowflake, "live") == expected(T)
    db.drop("nb_t")
    assert snowflake.tables() == ["LIVE", "MORE", "T"]


def test_scripts_update_and_forget(snowflake, db):
    snowflake.run_statements(emit.fit("t", where="id > 0", **BLIND))
    rows = {"model": "nb_t", "source": snowflake.url}
    snowflake.run_statements(emit.update("t", where="id = 0", **rows))
    snowflake.run_statements(emit.forget("t", where="id = 4", **rows))
    assert [row.probability for row in sorted(db.predict("t", id="id"))] == expected(T[:4])


@pytest.mark.parametrize("scripted", [False, True], ids=["live", "script"])
def test_only_predictions_are_replaced_or_added_to(snowflake, db, scripted):
    snowflake.run_statements(emit.fit("t", **BLIND))

    def score(table="t", **options):
        if scripted:
            snowflake.run_statements(emit.predict(table, model="nb_t", **BLIND, **options))
        else:
            db.predict(table, id="id", **options)

    score(into="scores", where="id < 1")
    score(into="scores", where="id < 3", replace=True)
    score(into="scores", where="id > 1", append=True)
    assert probabilities(snowflake, "scores") == expected(T)

    snowflake.table("other", "x", [("keep",)])
    snowflake.sql(
        "CREATE VIEW shown AS SELECT * FROM scores",
        "CREATE VIEW hidden AS SELECT t.* FROM t JOIN shown USING (id)",
    )
    for table, into, reason in [
        ("t", "other", "holds no such predictions"),
        ("t", "shown", "is not a table"),
        ("hidden", "scores", "is read to make the result"),
    ]:
        with pytest.raises((nbsql.Error, sa.exc.DBAPIError)) as refusal:
            score(table, into=into, replace=True)
        assert reason in str(getattr(refusal.value, "orig", refusal.value))
    assert probabilities(snowflake, "scores") == expected(T)
    assert snowflake.sql("SELECT * FROM other") == [("keep",)]
    assert snowflake.tables() == ["HIDDEN", *MODEL, "OTHER", "SCORES", "SHOWN", "T"]


def test_a_view_in_another_schema_needs_whole_names(snowflake, db):
    snowflake.sql("CREATE SCHEMA marts", "USE SCHEMA public")
    db.fit("t", target="y", id="id")
    with pytest.raises(nbsql.Error, match=r"(?i)marts.live would look for t in marts"):
        db.predict("t", id="id", view="marts.live")
    with pytest.raises(nbsql.Error, match=r"look for nb_t_\w+ in marts. Write --model"):
        emit.predict("public.t", model="nb_t", view="marts.live", **BLIND)
    query = "WITH a AS (SELECT * FROM public.t) SELECT * FROM a"
    db.predict(query=query, model="public.nb_t", id="id", view="marts.live")
    assert probabilities(snowflake, "marts.live") == expected(T)


def test_a_fit_looks_for_its_old_model_only_in_its_own_schema(snowflake, db):
    snowflake.received()
    db.fit("t", target="y", id="id")
    first = next(each for each in snowflake.received() if "NB_T_INFO" in each)
    assert '"PUBLIC"."NB_T_INFO"' in first


def test_a_callers_connection_keeps_its_transaction_and_its_settings(snowflake, db):
    with snowflake.alchemy.connect() as connection:
        theirs = nbsql.connect(connection)
        connection.exec_driver_sql("DELETE FROM t WHERE id = 0")
        model = theirs.fit("t", target="y", id="id", model="m.json")
        with pytest.raises(nbsql.Error, match="would commit your open transaction"):
            model.predict("t", id="id", into="scores")
        connection.rollback()
        model.predict("t", id="id", into="scores")
        for _ in "first fit", "refit":
            theirs.fit("t", target="y", id="id").predict("t", id="id", into="all", replace=True)
        assert not connection.in_transaction()
        assert not connection.connection.dbapi_connection.get_autocommit()
    assert probabilities(snowflake, "scores") == expected(T[1:])
    assert probabilities(snowflake, '"ALL"') == expected(T)


def test_a_callers_engine_gets_its_connection_back_as_it_was(snowflake, db):
    engine = sa.create_engine(snowflake.url, pool_size=1)
    with nbsql.connect(engine) as theirs:
        theirs.fit("t", target="y", id="id")
    with engine.connect() as connection:
        connection.exec_driver_sql("DELETE FROM t")
        connection.rollback()
    engine.dispose()
    assert [row.probability for row in sorted(db.predict("t", id="id"))] == expected(T)


def test_no_secret_is_shown(snowflake, db, cli):
    url = f"{snowflake.url}&oauth_client_secret=s3cret-value&token=t0ken-value"
    for secret in PASSWORD, "s3cret-value", "t0ken-value":
        where = f"CAST('{secret[:3]}' || '{secret[3:]}' AS INTEGER) = id"
        outcome = cli("fit", url, "--table", "t", "--target", "y", "--where", where, "--verbose")
        assert outcome.status and "***" in outcome.err
        assert secret not in outcome.out + outcome.err


def test_a_url_may_name_a_profile_but_no_key_file(snowflake, db):
    with pytest.raises(nbsql.Error, match=r"write snowflake://\?connection_name=NAME"):
        nbsql.connect(f"{snowflake.url}&private_key_file=key.p8")
    with nbsql.connect("snowflake://?connection_name=stand_in") as anywhere:
        table = f"{snowflake.database}.public.t"
        model = anywhere.fit(table, target="y", id="id", model="m.json")
        assert [row.probability for row in sorted(model.predict(table, id="id"))] == expected(T)
