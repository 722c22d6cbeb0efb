Existing AS (
  SELECT database AS schema_name, name, 0 AS is_referenced,
    CASE engine WHEN 'View' THEN 'view' WHEN 'MaterializedView' THEN 'other' WHEN 'Dictionary' THEN 'other'
      ELSE 'table' END AS kind
  FROM system.tables WHERE database = {{ schema }} AND name = {{ table.name | lit }}
)
