{# For each attribute: its filled cells, its different values, and those that occur just once. #}
SELECT attribute, SUM(n), COUNT(*), SUM(CASE WHEN n = 1 THEN 1 ELSE 0 END)
FROM (SELECT attribute, val, COUNT(*) AS n FROM Cells WHERE val IS NOT NULL GROUP BY attribute, val) v
GROUP BY attribute
