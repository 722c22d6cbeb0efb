Existing AS (
  SELECT IF(table_type = 'VIEW', 'view', 'table') AS kind, 0 AS is_referenced
  FROM {{ entry }}.tables WHERE table_schema = LOWER({{ schema }}) AND table_name = LOWER({{ table.name | lit }})
)
