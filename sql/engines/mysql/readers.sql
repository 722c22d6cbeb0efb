{# The server spells each table of a view as `schema`.`name`. #}
Fields AS (
  SELECT CONVERT(column_name USING utf8mb4) COLLATE utf8mb4_bin AS name,
    COALESCE(column_default, 'NULL') <> 'NULL' OR extra REGEXP 'auto_increment|GENERATED' AS has_default
  FROM information_schema.columns WHERE table_schema = {{ schema }} AND table_name = {{ table.name | lit }}
),
Readers AS (
  SELECT CONVERT(schema_name USING utf8mb4) COLLATE utf8mb4_bin AS schema_name,
    CONVERT(name USING utf8mb4) COLLATE utf8mb4_bin AS name
  FROM Existing
  UNION
  SELECT v.table_schema, v.table_name
  FROM information_schema.views v JOIN Readers r ON LOCATE(
    CONCAT('`', r.schema_name, '`.`', r.name, '`'), CONVERT(v.view_definition USING utf8mb4) COLLATE utf8mb4_bin) > 0
)
