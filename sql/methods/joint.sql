{# Class counts of many candidate terms. Choosing among them needs no values, so a cell is just a
   number, which is far cheaper to group by than text. #}
SELECT j, cell, actual, SUM(n) AS freq
FROM (
  SELECT j, {{ cell }} AS cell, actual, n
  FROM Coded t
  CROSS JOIN ({{ terms | indent }}) terms
  {{ BARRIER }}
) t
GROUP BY j, cell, actual
