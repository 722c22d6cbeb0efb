"""What a name means to an engine that folds it, and what a type's name means to nbsql."""

import pytest
import sqlalchemy as sa
from conftest import only_on

from nbsql import Error, emit
from nbsql.data.columns import ExactName, OwnName, Table, match_name
from nbsql.data.type_names import column_of
from nbsql.engines import named_dialect
from nbsql.query.sql import Sql, Statement, unmarked
from nbsql.sessions.alchemy import AlchemySession
from nbsql.storage.in_tables import model_name
from nbsql.storage.tables import ModelTables


@pytest.mark.parametrize(
    ("name", "quoted"),
    [
        ("customer_id", '"CUSTOMER_ID"'),
        ("größe$2", '"GRÖßE$2"'),
        ("customerId", '"customerId"'),
        ("customer id", '"customer id"'),
        ("2nd", '"2nd"'),
        (ExactName("age"), '"age"'),
        (match_name("age", [ExactName("age")]), '"age"'),
        (OwnName("p_Yes"), '"P_YES"'),
        (OwnName("p_No way"), '"p_No way"'),
        (Table.parse('shop."orders"'), '"SHOP"."orders"'),
    ],
)
def test_only_a_plain_lower_case_name_that_was_typed_means_its_capitals(name, quoted):
    assert unmarked(named_dialect("oracle").identifier(name)) == quoted


def test_a_script_for_oracle_keeps_a_name_in_mixed_case():
    columns = {"customerId": "integer", "plan": "text", "churned": "text"}
    options = {"columns": columns, "target": "churned", "id": "customerId"}
    script = emit.predict("t", dialect="oracle", model="m", into="shop.scores", **options)
    assert 't."customerId"' in script
    assert 't."PLAN"' in script
    assert "CUSTOMERID" not in script


@pytest.mark.parametrize(
    ("model", "weights"),
    [
        ("nb_Orders", '"NB_ORDERS_WEIGHTS"'),
        (model_name(ExactName("NB_T_INFO")), '"NB_T_WEIGHTS"'),
        (model_name(ExactName("Churn_info")), '"Churn_weights"'),
        (Table.parse('"Churn"').name, '"Churn_weights"'),
    ],
)
def test_a_models_tables_are_in_capitals_unless_it_was_found_or_quoted_otherwise(model, weights):
    oracle = named_dialect("oracle")
    assert (
        unmarked(oracle.identifier(ModelTables.of(oracle, Table((model,))).parts["weights"]))
        == weights
    )


@pytest.mark.parametrize(
    ("kind", "type_names"),
    [
        ("text", "CLOB;NCLOB;STRING;FixedString(3);LowCardinality(Nullable(String));nvarchar(max)"),
        ("text", "uniqueidentifier;Nullable(Enum8('json' = 1, 'b)' = 2))"),
        ("integer", "INT64;Nullable(UInt8);Nullable(Decimal(20, 0));numeric(9,0);BIGNUM"),
        ("number", "FLOAT64;BIGNUMERIC;FIXED;Nullable(Decimal(9, 2));smallmoney"),
        ("date", "Nullable(Date32)"),
        ("timestamp", "Nullable(DateTime64(3, 'UTC'));TIMESTAMP_NTZ;datetimeoffset(7)"),
        ("boolean", "Nullable(Bool)"),
        ("other", "BLOB;BYTES;VARIANT;Array(Nullable(String));Nullable(Nothing);varbinary(max)"),
        ("other", "INTERVAL_YEAR_MONTH;INTERVAL_YM;sql_variant;"),
    ],
)
def test_the_kinds_of_vendors_types(kind, type_names):
    kinds = {name: column_of("x", name).kind for name in type_names.split(";")}
    assert kinds == dict.fromkeys(kinds, kind)


def test_a_wrapper_hides_neither_a_short_float_nor_a_string():
    assert column_of("x", "Nullable(Float32)").form == "float32"
    assert column_of("x", "Nullable(Float64)").form is None
    assert column_of("x", "LowCardinality(Nullable(String))").is_string


@only_on("postgresql")
def test_a_drivers_numbers_for_types_are_read_by_its_own_groups(engine):
    """psycopg stands for any driver of an engine that has no file."""
    with engine.alchemy.connect() as connection:
        session = AlchemySession(connection, True, named_dialect("postgresql"))
        query = Sql("(SELECT 'a'::text AS a, 1.5::float8 AS b, NOW() AS c, '{}'::json AS d)")
        kinds = [column.kind for column in session.columns(query, None)]
    assert kinds == ["text", "number", "timestamp", "other"]


def test_a_refused_setting_is_reported_each_time():
    class Unsettled(AlchemySession):
        def settings(self, write):
            return ["SET no_such_thing"]

    with sa.create_engine("sqlite://", poolclass=sa.NullPool).connect() as connection:
        session = Unsettled(connection, True, named_dialect("sqlite"))
        for _ in range(2):
            with pytest.raises(Error, match="syntax error"):
                session.rows(Statement("Count", "SELECT 1"))
