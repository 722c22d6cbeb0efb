{% set schema = table.schema[-1] if table.schema else "main" %}

{% macro existing() %}
Existing AS (
  SELECT name, type AS kind,
    EXISTS (
      SELECT 1 FROM {{ schema | ident }}.sqlite_master t, pragma_foreign_key_list(t.name, {{ schema | lit }}) k
      WHERE t.type = 'table' AND k."table" = e.name COLLATE NOCASE
    ) AS is_referenced,
    schema <> 'main' AS is_elsewhere
  FROM pragma_table_list({{ table.name | lit }}) e
{% if table.schema %}
  WHERE schema = {{ schema | lit }} COLLATE NOCASE
{% endif %}
)
{% endmacro %}

{% macro fields() %}
Fields AS (
  SELECT name FROM pragma_table_info({{ table.parts | reverse | lits }})
)
{% endmacro %}

{# SQLite keeps no links from views to tables, so any use of the name after a FROM counts. #}
{% macro readers() %}
Readers AS (
  SELECT {{ schema | lit }} AS schema_name, name FROM Existing
  UNION
  SELECT v.schema_name, v.name
  FROM (
    SELECT {{ schema | lit }} AS schema_name, * FROM {{ schema | ident }}.sqlite_master
    UNION ALL SELECT 'temp', * FROM temp.sqlite_master
  ) v
  JOIN Readers r ON v.type = 'view' AND LOWER(v.sql) || ' '
    GLOB '*from*[^a-z0-9_]' || REPLACE(REPLACE(LOWER(r.name), '[', '?'), '"', '*') || '[^a-z0-9_]*'
)
{% endmacro %}
