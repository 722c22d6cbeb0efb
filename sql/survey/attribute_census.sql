{# What the values of each attribute look like, where it has more than a few. Such an attribute has
   one outside any few values, which rules most attributes of sparse rows out cheaply. #}
SELECT attribute,
  SUM(n) AS filled,
  COUNT(*) AS different,
  SUM(n * mark) AS marks,
  SUM(mark) AS different_marks,
  SUM(CASE WHEN x IS NOT NULL THEN n ELSE 0 END) AS numbers,
  SUM(CASE WHEN x IS NOT NULL AND (x <> FLOOR(x) OR val LIKE '%.%') THEN n ELSE 0 END) AS fractions,
  SUM(CASE WHEN x IS NOT NULL AND ((val LIKE '0_%' AND val NOT LIKE '0.%') OR ABS(x) >= 1e18)
    THEN n ELSE 0 END) AS codes,
  SUM(CASE WHEN moment IS NOT NULL THEN n ELSE 0 END) AS dates,
  SUM(CASE WHEN moment IS NOT NULL AND val LIKE '%:%' THEN n ELSE 0 END) AS times,
  MAX(x) - MIN(x) + 1 AS span
FROM (
  SELECT attribute, val, n, {{ number }} AS x, {{ moment }} AS moment,
    CASE WHEN {{ is_mark }} THEN 1 ELSE 0 END AS mark
  FROM (
    SELECT attribute, val, COUNT(*) AS n, COUNT(*) OVER (PARTITION BY attribute) AS different
    FROM Vertical
    WHERE val IS NOT NULL
      AND attribute IN (SELECT attribute FROM Vertical WHERE val NOT IN ({{ usual | lits }}))
    GROUP BY attribute, val
  ) t
  WHERE different > {{ few }}
) t
GROUP BY attribute
