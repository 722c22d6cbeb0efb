{# DuckDB keeps no links from views to tables, but it spells the SQL of every view and macro in one way. #}
Fields AS (
  SELECT column_name AS name, (COALESCE(column_default, 'NULL') <> 'NULL')::INT AS has_default
  FROM information_schema.columns JOIN Named USING (table_catalog, table_schema, table_name)
),
Readers AS (
  SELECT table_catalog AS database_name, table_schema AS schema_name, table_name AS name FROM Named
  UNION
  SELECT v.database_name, v.schema_name, v.view_name
  FROM (
    SELECT database_name, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal
{% if may_call_functions %}
    UNION ALL
    SELECT database_name, schema_name, function_name, macro_definition || ';' FROM duckdb_functions() WHERE NOT internal
{% endif %}
  ) v
  JOIN Readers r ON REGEXP_MATCHES(REPLACE(v.sql, '"', ''),
    '(?i)(FROM |JOIN | , |query_table[(].)[(]*((' || REGEXP_ESCAPE(r.database_name) || '|'
    || REGEXP_ESCAPE(r.schema_name) || ')[.])*' || REGEXP_ESCAPE(REPLACE(r.name, '"', '')) || '[^[:word:].]')
)
