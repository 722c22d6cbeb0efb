"""What a name means to an engine that folds it, and what a type's name means to nbsql."""

import pytest

from nbsql import emit
from nbsql.data.columns import ExactName, OwnName, Table, match_name
from nbsql.data.type_names import column_of
from nbsql.engines import named_dialect
from nbsql.query.sql import unmarked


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
