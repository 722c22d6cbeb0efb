{% set schema = table.schema[-1] | lit if table.schema else "DATABASE()" | safe %}
{% set name = table.name | lit %}

{% macro existing() %}
Existing AS (
  SELECT table_schema AS schema_name, table_name AS name, IF(table_type = 'VIEW', 'view', 'table') AS kind,
    EXISTS (
      SELECT 1 FROM information_schema.referential_constraints
      WHERE unique_constraint_schema = {{ schema }} AND referenced_table_name = {{ name }}
    ) AS is_referenced
  FROM information_schema.tables WHERE table_schema = {{ schema }} AND table_name = {{ name }}
)
{% endmacro %}

{% macro fields() %}
Fields AS (
  SELECT {{ d.to_text("column_name" | safe) }} AS name
  FROM information_schema.columns WHERE table_schema = {{ schema }} AND table_name = {{ name }}
)
{% endmacro %}

{# The server spells each table of a view as `schema`.`name`. #}
{% macro readers() %}
Readers AS (
  SELECT {{ d.to_text("schema_name" | safe) }} AS schema_name, {{ d.to_text("name" | safe) }} AS name FROM Existing
  UNION
  SELECT v.table_schema, v.table_name
  FROM information_schema.views v JOIN Readers r
    ON LOCATE(CONCAT('`', r.schema_name, '`.`', r.name, '`'), {{ d.to_text("v.view_definition" | safe) }}) > 0
)
{% endmacro %}
