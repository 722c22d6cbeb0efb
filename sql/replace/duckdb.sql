{% macro existing() %}
{% set named %}{% include "db/duckdb_named.sql" %}{% endset %}
Named AS (
  {{ named | indent }}
),
Existing AS (
  SELECT IF(table_type = 'VIEW', 'view', 'table') AS kind, is_elsewhere,
    EXISTS (
      SELECT 1 FROM duckdb_constraints() k
      WHERE (k.database_name, k.schema_name, k.referenced_table) = (n.table_catalog, n.table_schema, n.table_name)
    ) AS is_referenced
  FROM Named n
)
{% endmacro %}

{% macro fields() %}
Fields AS (
  SELECT column_name AS name FROM information_schema.columns JOIN Named USING (table_catalog, table_schema, table_name)
)
{% endmacro %}

{# DuckDB keeps no links from views to tables, but it spells the SQL of every view and macro in one way. #}
{% macro readers() %}
Readers AS (
  SELECT table_catalog AS database_name, table_schema AS schema_name, table_name AS name FROM Named
  UNION
  SELECT v.database_name, v.schema_name, v.view_name
  FROM (
    SELECT database_name, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal
{% if source.indirect or source.options.query or source.options.where %}
    UNION ALL
    SELECT database_name, schema_name, function_name, macro_definition || ';' FROM duckdb_functions() WHERE NOT internal
{% endif %}
  ) v
  JOIN Readers r ON REGEXP_MATCHES(REPLACE(v.sql, '"', ''),
    '(?i)(FROM |JOIN | , |query_table[(].)[(]*((' || REGEXP_ESCAPE(r.database_name) || '|'
    || REGEXP_ESCAPE(r.schema_name) || ')[.])*' || REGEXP_ESCAPE(REPLACE(r.name, '"', '')) || '[^[:word:].]')
)
{% endmacro %}
