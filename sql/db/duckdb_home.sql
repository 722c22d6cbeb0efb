SELECT table_catalog, table_schema
FROM (
{% include "db/duckdb_named.sql" %}

)
WHERE is_elsewhere
