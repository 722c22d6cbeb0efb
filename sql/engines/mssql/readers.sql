Fields AS (
  SELECT c.name,
    CASE WHEN c.default_object_id <> 0 OR c.is_identity = 1 OR c.is_computed = 1 THEN 1 ELSE 0 END AS has_default
  FROM sys.columns c JOIN Existing e ON e.object_id = c.object_id
),
Reached AS (
  SELECT object_id FROM Existing
  UNION ALL
  SELECT v.object_id
  FROM sys.sql_expression_dependencies d
  JOIN sys.views v ON v.object_id = d.referencing_id
  JOIN Reached r ON r.object_id = d.referenced_id AND d.referenced_minor_id = 0
),
Readers AS (
  SELECT OBJECT_SCHEMA_NAME(object_id) AS schema_name, OBJECT_NAME(object_id) AS name FROM Reached
)
