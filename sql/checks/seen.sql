SELECT attribute, val, COUNT(*) FROM Cells WHERE val IS NOT NULL GROUP BY attribute, val
