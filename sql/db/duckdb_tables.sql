{# Of two tables of one name, the one that the name means comes last. #}
{% from "db/duckdb_schema.sql" import in_schema %}
SELECT table_name, table_type = 'VIEW'
FROM information_schema.tables
WHERE {{ in_schema(schema) }}
ORDER BY table_catalog = 'temp', table_schema = CURRENT_SCHEMA()
