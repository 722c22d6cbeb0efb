Fields AS (
  SELECT column_name AS name, CASE WHEN default_length > 0 THEN 1 ELSE 0 END AS has_default
  FROM all_tab_columns c JOIN Existing e ON e.owner = c.owner AND e.name = c.table_name
),
Readers AS (
  SELECT owner AS schema_name, name FROM Existing
  UNION ALL
  SELECT owner, name FROM all_dependencies
  START WITH (referenced_owner, referenced_name) IN (SELECT owner, name FROM Existing)
  CONNECT BY NOCYCLE referenced_owner = PRIOR owner AND referenced_name = PRIOR name
)
