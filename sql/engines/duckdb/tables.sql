{# Of two tables of one name, the one that the name means comes last. #}
SELECT table_name, table_type = 'VIEW'
FROM information_schema.tables
WHERE {{ in_schema }}
ORDER BY table_catalog = 'temp', table_schema = CURRENT_SCHEMA()
