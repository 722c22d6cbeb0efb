{# The server spells each table of a view as database.name, in backticks where it must. #}
Fields AS (
  SELECT name, default_kind <> '' AS has_default
  FROM system.columns WHERE database = {{ schema }} AND table = {{ table.name | lit }}
),
Readers AS (
  SELECT schema_name, name, 0 AS depth FROM Existing
  UNION ALL
  SELECT DISTINCT v.database, v.name, r.depth + 1
  FROM Readers r CROSS JOIN system.tables v
  WHERE v.engine = 'View' AND r.depth < 20
    AND match(translate(v.as_select, '`\\', ''),
      '\\W\\Q' || translate(r.schema_name || '.' || r.name, '`\\', '') || '\\E(\\W|$)')
)
