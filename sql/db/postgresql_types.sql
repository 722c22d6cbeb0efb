SELECT CAST(oid AS BIGINT), CASE WHEN typcategory IN ('E', 'I') THEN 'text' ELSE CAST(typname AS TEXT) END
FROM pg_type
WHERE oid IN ({{ codes | join }})
