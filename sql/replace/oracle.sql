{# A quoted name, less its quotes, is the name in the catalog. #}
{% set current %}SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA'){% endset %}
{% set given %}{% if table.schema %}TRIM('"' FROM {{ table.schema[-1] | ident | as_text }}){% endif %}{% endset %}

{% macro existing() %}
Existing AS (
  SELECT owner, object_name AS name, LOWER(object_type) AS kind,
    CASE WHEN EXISTS (
      SELECT 1 FROM all_constraints f
      JOIN all_constraints k ON k.owner = f.r_owner AND k.constraint_name = f.r_constraint_name
      WHERE k.owner = o.owner AND k.table_name = o.object_name
    ) THEN 1 ELSE 0 END AS is_referenced
  FROM all_objects o
  WHERE owner = {{ given or current }} AND object_name = TRIM('"' FROM {{ table.name | ident | as_text }})
    AND object_type IN ('TABLE', 'VIEW', 'MATERIALIZED VIEW', 'SYNONYM')
)
{% endmacro %}

{% macro fields() %}
Fields AS (
  SELECT column_name AS name FROM all_tab_columns c JOIN Existing e ON e.owner = c.owner AND e.name = c.table_name
)
{% endmacro %}

{% macro readers() %}
Readers AS (
  SELECT owner AS schema_name, name FROM Existing
  UNION ALL
  SELECT owner, name FROM all_dependencies
  START WITH (referenced_owner, referenced_name) IN (SELECT owner, name FROM Existing)
  CONNECT BY NOCYCLE referenced_owner = PRIOR owner AND referenced_name = PRIOR name
)
{% endmacro %}
