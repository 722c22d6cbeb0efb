SELECT nbsql_held, COUNT(*) FROM Assigned GROUP BY nbsql_held
