"""Databricks: Spark's SQL, on Delta tables."""

from nbsql.engines.spark import Spark, SparkSession
from nbsql.query.dialect import CONTROL
from nbsql.query.facts import Client, Limits, Tuning
from nbsql.sessions.engine import Engine
from nbsql.sessions.warehouse import WarehouseSession


class Databricks(Spark):
    name = "databricks"
    limits = Limits(rows_per_insert=20_000)
    tuning = Tuning(is_metered=True, rereads_dearly=True, bundle_cells=None)
    client = Client(command="as the SQL file task of a job, or in the SQL editor")

    unnameable = CONTROL + " ,;{}()=$"


class DatabricksSession(WarehouseSession, SparkSession):
    pass


ENGINE = Engine(
    dialect=Databricks(), driver="databricks", extra="databricks", session=DatabricksSession
)
