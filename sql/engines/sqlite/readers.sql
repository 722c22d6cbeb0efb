{# SQLite keeps no links from views to tables, so any use of the name after a FROM counts. #}
Fields AS (
  SELECT name, COALESCE(UPPER(dflt_value), 'NULL') <> 'NULL' OR (MAX(pk) OVER () = 1 AND pk AND type = 'INTEGER')
    AS has_default
  FROM pragma_table_info({{ table.parts | reverse | lits }})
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
