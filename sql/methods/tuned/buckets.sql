{# A histogram of each number, in buckets of about equal rows. A very common value counts for no more than
   one bucket's rows, so that it leaves the buckets to the others. #}
SELECT attribute, MIN(x) AS lowest, MAX(x) AS highest, SUM(n) AS n
FROM (
  SELECT attribute, x, n,
    FLOOR((SUM(capped) OVER (PARTITION BY attribute ORDER BY x) - capped / 2) * {{ buckets }}
      / SUM(capped) OVER (PARTITION BY attribute)) AS bucket
  FROM (
    SELECT attribute, x, n, CASE WHEN n < fair_share THEN n ELSE fair_share END AS capped
    FROM (SELECT s.*, SUM(n) OVER (PARTITION BY attribute) / {{ buckets }} AS fair_share FROM Spread s) s
  ) s
) s
GROUP BY attribute, bucket
