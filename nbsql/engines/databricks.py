"""Databricks: Spark's SQL, on Delta tables in Unity Catalog. The tests run that SQL on Spark."""

import re
from collections.abc import Sequence
from typing import override

from nbsql.data.columns import Table
from nbsql.engines.spark import Spark, SparkSession
from nbsql.errors import UsageError
from nbsql.query.dialect import CONTROL
from nbsql.query.facts import Client, Limits, Tuning
from nbsql.query.sql import Sql
from nbsql.sessions.engine import Engine
from nbsql.sessions.warehouse import WarehouseSession

NOT_IN_A_TABLE_NAME = re.compile(f"[{CONTROL} ./]")


class Databricks(Spark):
    name = "databricks"
    limits = Limits(rows_per_insert=20_000)
    tuning = Tuning(is_metered=True, rereads_dearly=True, bundle_cells=None)
    client = Client(command="as a job's SQL file task, or with Run all in the SQL editor")

    unnameable = Spark.unnameable + " {}()="  # so that any Delta table can hold our columns
    # A schema's collation may ignore case. Without column mapping, Delta would refuse a column
    # of the user's whose name has a space, a bracket or one of ,;=
    table_options = Sql(
        "DEFAULT COLLATION UTF8_BINARY TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"
    )

    @override
    def identifier(self, name: str | Table) -> Sql:
        if isinstance(name, Table) and any(map(NOT_IN_A_TABLE_NAME.search, name.parts)):
            raise UsageError(
                f"{str(name)!r} cannot name a table on databricks. Leave spaces, slashes, dots"
                " and control characters out of each part of CATALOG.SCHEMA.NAME."
            )
        return super().identifier(name)


class DatabricksSession(WarehouseSession, SparkSession):
    @override
    def tables(self, schema: Sequence[str]) -> dict[str, bool]:
        """SHOW would take two statements."""
        found = self.ask("databricks/tables", catalog=schema[:-1], schema=schema[-1:])
        return {name: kind.endswith("VIEW") for name, kind in found}


ENGINE = Engine(
    dialect=Databricks(),
    driver="databricks",
    extra="databricks",
    url_form="databricks://token:TOKEN@HOST?http_path=PATH&catalog=CATALOG&schema=SCHEMA",
    session=DatabricksSession,
)
