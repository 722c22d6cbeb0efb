{# What the first cells of a column look like. #}
SELECT
  COUNT(*),
  COUNT(DISTINCT x),
  SUM(TYPEOF(x) = 'blob'),
  SUM(CAST(x AS NUMERIC) = x),
  SUM(CAST(x AS NUMERIC) = x AND (TYPEOF(x) = 'real' OR x GLOB '*.*')),
  SUM(TYPEOF(x) = 'text' AND x GLOB '0[0-9]*'),
  SUM(x GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*' AND JULIANDAY(x) IS NOT NULL),
  SUM(LENGTH(x) > 10),
  SUM(LOWER(x) IN ('0', '1', 'true', 'false', 't', 'f'))
FROM (
  SELECT t.{{ name | ident }} AS x FROM {{ relation }} t WHERE t.{{ name | ident }} IS NOT NULL LIMIT 500
)
WHERE LOWER(TRIM(x)) NOT IN ({{ MISSING_MARKS | lits }})
