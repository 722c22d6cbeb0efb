{% macro existing() %}
Existing AS (
  SELECT object_id, CASE type WHEN 'U' THEN N'table' WHEN 'V' THEN N'view' ELSE N'other' END AS kind,
    CASE WHEN object_id IN (SELECT referenced_object_id FROM sys.foreign_keys) THEN 1 ELSE 0 END AS is_referenced
  FROM sys.objects WHERE object_id = OBJECT_ID({{ table | ident | as_text }})
)
{% endmacro %}

{% macro fields() %}
Fields AS (
  SELECT c.name FROM sys.columns c JOIN Existing e ON e.object_id = c.object_id
)
{% endmacro %}

{% macro readers() %}
Reached AS (
  SELECT object_id FROM Existing
  UNION ALL
  SELECT v.object_id
  FROM sys.sql_expression_dependencies d
  JOIN sys.views v ON v.object_id = d.referencing_id
  JOIN Reached r ON r.object_id = d.referenced_id AND d.referenced_minor_id = 0
),
Readers AS (
  SELECT OBJECT_SCHEMA_NAME(object_id) AS schema_name, OBJECT_NAME(object_id) AS name FROM Reached
)
{% endmacro %}
