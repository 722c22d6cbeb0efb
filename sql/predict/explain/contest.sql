-- Contest: the winner and the runner-up of each row.
SELECT o.nbsql_row, o.best, a.class AS for_class, b.class AS against_class
FROM (
  SELECT nbsql_row, MAX(best) AS best, MAX(highest) AS highest, MAX(class_rank) AS class_rank
  FROM (SELECT w.*, MAX(score) OVER (PARTITION BY nbsql_row) AS rival FROM Winners w WHERE class_rank <> highest) losers
  WHERE {{ is_rival }}
  GROUP BY nbsql_row
) o
JOIN {{ priors }} a ON a.class_rank = o.highest
JOIN {{ priors }} b ON b.class_rank = o.class_rank
