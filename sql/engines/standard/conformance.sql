{# What nbsql relies on in an engine that it does not know. Each column is 1 if all is well. #}
WITH Probe AS (
  SELECT ROW_NUMBER() OVER (ORDER BY 1) AS n, {{ "a" | lit }} AS a FROM (SELECT 1 AS one{{ FROM_NOTHING }}) t
)
SELECT
  CASE WHEN ABS(CAST(n AS {{ DOUBLE }}) / 3 * 3e15 - 1e15) < 1 AND n * 1e-300 > 0 THEN 1 ELSE 0 END,
  CASE WHEN MOD(CAST(n AS BIGINT) * 2147483646 * 2147483646, 2147483647) = 1 THEN 1 ELSE 0 END,
  CASE WHEN ABS(LN(EXP(n * 2e0)) - FLOOR(2.5e0)) < 1e-12 THEN 1 ELSE 0 END,
  CASE WHEN a = {{ "A" | lit }} OR a = {{ "á" | lit }} THEN 0 ELSE 1 END,
  CASE WHEN CHAR_LENGTH({{ "'\\\\%é" | lit }} || {{ "" | lit }}) = 5 AND {{ "" | lit }} IS NOT NULL THEN 1 ELSE 0 END
FROM (SELECT * FROM Probe t FETCH FIRST 1 ROWS ONLY) t
