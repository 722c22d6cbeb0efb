{# A type that a user made may be named like any other, so only the built-in ones go by their names. #}
SELECT CAST(oid AS BIGINT),
  CASE
    WHEN oid IN ('pg_catalog.text'::regtype, 'pg_catalog.varchar'::regtype) THEN 'varchar'
    WHEN typcategory IN ('E', 'I', 'S') THEN 'text'
    WHEN typnamespace = 'pg_catalog'::regnamespace THEN CAST(typname AS TEXT)
    ELSE 'other'
  END
FROM pg_type
WHERE oid IN ({{ codes | join }})
