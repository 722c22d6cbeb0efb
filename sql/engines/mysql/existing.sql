Existing AS (
  SELECT table_schema AS schema_name, table_name AS name, IF(table_type = 'VIEW', 'view', 'table') AS kind,
    EXISTS (
      SELECT 1 FROM information_schema.referential_constraints
      WHERE unique_constraint_schema = {{ schema }} AND referenced_table_name = {{ table.name | lit }}
    ) AS is_referenced,
    engine IN (SELECT engine FROM information_schema.engines WHERE transactions = 'NO') AS cannot_roll_back
  FROM information_schema.tables WHERE table_schema = {{ schema }} AND table_name = {{ table.name | lit }}
)
