SELECT nbsql_row, d.cell
FROM Vals c
JOIN Dictionary d ON d.attribute = c.attribute AND d.val = c.val
