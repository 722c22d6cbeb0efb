{# SQLite keeps no links from views to tables, so any use of the name after a FROM counts. #}
Fields AS (
  SELECT name FROM pragma_table_info({{ table.parts | reverse | lits }})
),
Readers AS (
  SELECT {{ schema }} AS schema_name, name FROM Existing
  UNION
  SELECT v.schema_name, v.name
  FROM (
    SELECT {{ schema }} AS schema_name, * FROM {{ entry }}
    UNION ALL SELECT 'temp', * FROM temp.sqlite_master
  ) v
  JOIN Readers r ON v.type = 'view' AND LOWER(v.sql) || ' '
    GLOB '*from*[^a-z0-9_]' || REPLACE(REPLACE(LOWER(r.name), '[', '?'), '"', '*') || '[^a-z0-9_]*'
)
