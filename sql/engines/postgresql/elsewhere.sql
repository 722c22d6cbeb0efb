SELECT nspname
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid = TO_REGCLASS({{ name }}) AND nspname IS DISTINCT FROM CURRENT_SCHEMA()
