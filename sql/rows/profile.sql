SELECT attribute, COUNT(val), COUNT(DISTINCT val) FROM Cells GROUP BY attribute
