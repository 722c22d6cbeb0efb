{# Of two tables of one name, the one that the name means comes last. #}
SELECT t.name, t.type = 'view'
FROM pragma_table_list t JOIN pragma_database_list d ON d.name = t.schema
WHERE t.name NOT IN ('sqlite_schema', 'sqlite_temp_schema')
{% if schema %}
  AND t.schema = {{ schema[-1] | lit }} COLLATE NOCASE
{% endif %}
ORDER BY t.schema = 'temp', d.seq DESC
