{# SQLite looks in temp first, then in main, then in what is attached. #}
SELECT schema
FROM (
  SELECT t.schema FROM pragma_table_list({{ name | lit }}) t JOIN pragma_database_list d ON d.name = t.schema
  ORDER BY t.schema <> 'temp', d.seq LIMIT 1
)
WHERE schema <> 'main'
