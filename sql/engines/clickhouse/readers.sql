{# The server spells each table of a view as database.name, in backticks where it must.
   A materialized view shows the table after its TO, a Merge table those that match its pattern,
   and a Distributed, Buffer or Alias table the one that it names. #}
Fields AS (
  SELECT name, default_kind <> '' AS has_default
  FROM system.columns WHERE database = {{ schema }} AND table = {{ table.name | lit }}
),
Readers AS (
  SELECT schema_name, name, 0 AS depth FROM Existing
  UNION ALL
  SELECT DISTINCT v.database, v.name, r.depth + 1
  FROM Readers r CROSS JOIN system.tables v
  WHERE r.depth < 20 AND CASE
    WHEN v.engine = 'View' THEN match(translate(v.as_select, '`\\', ''),
      '\\W\\Q' || translate(r.schema_name || '.' || r.name, '`\\', '') || '\\E(\\W|$)')
    WHEN v.engine = 'MaterializedView' THEN position(translate(v.create_table_query, '`\\', ''),
      ' TO ' || translate(r.schema_name || '.' || r.name, '`\\', '') || ' ') > 0
    WHEN v.engine = 'Merge' THEN match(r.name, replaceAll(extract(v.engine_full, '^Merge.*, ''(.*)'''), '\\\\', '\\'))
    WHEN v.engine IN ('Distributed', 'Buffer', 'Alias') THEN position(translate(v.engine_full, '\\', ''),
      '''' || translate(r.name, '\\', '') || '''') > 0
    ELSE 0 END
)
