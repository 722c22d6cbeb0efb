{# Only a table that holds its own rows counts. A Distributed one, say, writes through to others. #}
Existing AS (
  SELECT database AS schema_name, name, 0 AS is_referenced,
    CASE WHEN engine = 'View' THEN 'view' WHEN match(engine, 'MergeTree$|Log$|^Memory$') THEN 'table'
      ELSE 'other' END AS kind
  FROM system.tables WHERE database = {{ schema }} AND name = {{ table.name | lit }}
)
