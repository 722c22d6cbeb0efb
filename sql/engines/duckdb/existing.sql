Named AS (
  {{ entry | indent }}
),
Existing AS (
  SELECT IF(table_type = 'VIEW', 'view', 'table') AS kind, is_elsewhere,
    EXISTS (
      SELECT 1 FROM duckdb_constraints() k
      WHERE (k.database_name, k.schema_name, k.referenced_table) = (n.table_catalog, n.table_schema, n.table_name)
    ) AS is_referenced
  FROM Named n
)
