Existing AS (
  SELECT owner, object_name AS name, LOWER(object_type) AS kind,
    CASE WHEN EXISTS (
      SELECT 1 FROM all_constraints f
      JOIN all_constraints k ON k.owner = f.r_owner AND k.constraint_name = f.r_constraint_name
      WHERE k.owner = o.owner AND k.table_name = o.object_name
    ) THEN 1 ELSE 0 END AS is_referenced
  FROM all_objects o
  WHERE owner = {{ schema }} AND object_name = {{ entry }}
    AND object_type IN ('TABLE', 'VIEW', 'MATERIALIZED VIEW', 'SYNONYM')
)
