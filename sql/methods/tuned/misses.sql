-- Misses: the class's probability, less 1 if it is the true one, and its share of the row's log loss.
SELECT nbsql_row, actual, n, k, {{ terms | join }},
  {{ probability }} - CASE WHEN k = actual THEN 1 ELSE 0 END AS miss,
  (best + {{ LN }}(total)) / {{ other_classes }} - CASE WHEN k = actual THEN score ELSE 0 END AS loss
FROM (
  SELECT t.*, {{ total }} AS total
  FROM (SELECT t.*, {{ best }} AS best FROM Scored t) t
) t
