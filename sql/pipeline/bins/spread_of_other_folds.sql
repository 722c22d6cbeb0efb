-- Spread: for each fold, how often each number occurs in the others.
SELECT s.split, attribute, x, SUM(n) AS n
FROM (
  SELECT nbsql_split, attribute, x, CAST({{ count }} AS {{ DOUBLE }}) AS n
  FROM Numbers WHERE {{ is_wanted }}
  GROUP BY nbsql_split, attribute, x
) f
JOIN ({{ folds | indent }}) s ON s.split <> f.nbsql_split
GROUP BY s.split, attribute, x
