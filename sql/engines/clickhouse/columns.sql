{# Those that SELECT * gives, each with the table's engine. #}
SELECT name, type,
  (SELECT any(engine) FROM system.tables WHERE database = {{ schema }} AND name = {{ table.name | lit }}) AS stored_by
FROM system.columns
WHERE database = {{ schema }} AND table = {{ table.name | lit }} AND default_kind IN ('', 'DEFAULT')
ORDER BY position
