SELECT attribute, SUM(CASE WHEN val IS NULL THEN 0 ELSE n END), COUNT(val)
FROM (SELECT attribute, val, COUNT(*) AS n FROM Cells GROUP BY attribute, val) v
GROUP BY attribute
