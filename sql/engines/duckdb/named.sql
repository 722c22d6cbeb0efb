{# The one table or view that a name means, by the order of DuckDB's search path. #}
SELECT *, (table_catalog, table_schema) <> (CURRENT_DATABASE(), CURRENT_SCHEMA()) AS is_elsewhere
FROM information_schema.tables
WHERE LOWER(table_name) = LOWER({{ name | lit }})
  AND {{ in_schema | indent }}
ORDER BY table_catalog <> 'temp', is_elsewhere, LIST_POSITION(CURRENT_SCHEMAS(FALSE), table_schema)
LIMIT 1
