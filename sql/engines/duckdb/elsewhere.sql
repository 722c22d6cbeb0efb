SELECT table_catalog, table_schema
FROM (
  {{ entry | indent }}
)
WHERE is_elsewhere
