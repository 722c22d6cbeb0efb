Fields AS (
  SELECT attname AS name, (atthasdef OR attidentity <> '')::int AS has_default
  FROM pg_attribute JOIN Existing e ON e.oid = attrelid WHERE attnum > 0 AND NOT attisdropped
),
Parts AS (
  SELECT oid FROM Existing
  UNION SELECT inhrelid FROM pg_inherits JOIN Parts p ON p.oid = inhparent
),
-- Links: views, parents of partitions, functions and foreign tables can all show another table's rows.
Links AS (
  SELECT refobjid AS shown, ev_class AS reader
  FROM pg_depend d JOIN pg_rewrite r ON r.oid = d.objid AND d.classid = 'pg_rewrite'::regclass
  UNION SELECT inhrelid, inhparent FROM pg_inherits
  UNION SELECT c.oid, p.oid
  FROM (SELECT oid, prosrc FROM pg_proc WHERE proretset AND oid >= 16384) p
  JOIN pg_class c ON c.relname = ANY (REGEXP_SPLIT_TO_ARRAY(p.prosrc, '[^[:alnum:]_]+'))
  UNION SELECT c.oid, f.ftrelid
  FROM pg_foreign_table f
  JOIN pg_foreign_server s ON s.oid = f.ftserver AND 'dbname=' || CURRENT_DATABASE() = ANY (s.srvoptions)
  JOIN pg_class c ON 'table_name=' || c.relname = ANY (f.ftoptions)
),
Reached AS (
  SELECT oid FROM Parts
  UNION SELECT reader FROM Links JOIN Reached r ON r.oid = shown
),
Readers AS (
  SELECT nspname AS schema_name, relname AS name
  FROM Reached JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace
  UNION ALL
  SELECT nspname, proname FROM Reached JOIN pg_proc p USING (oid) JOIN pg_namespace n ON n.oid = p.pronamespace
)
