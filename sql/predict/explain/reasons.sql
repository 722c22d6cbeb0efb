-- Reasons: what each value adds to the chosen class's lead. Terms over the same source columns are added up.
SELECT nbsql_row, feature, shown, for_class, against_class, MAX(winner) AS winner, SUM(weight) AS weight
FROM (SELECT l.*, {{ feature }} AS feature FROM Leads l) l
GROUP BY nbsql_row, feature, shown, for_class, against_class
