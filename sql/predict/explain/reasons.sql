-- Reasons: what each cell adds to the winner's lead. A cell that the model never saw adds 0.
-- Terms over the same source columns are added up.
SELECT c.nbsql_row, c.feature, c.shown, MAX(t.best) AS best, for_class, against_class,
  COALESCE(SUM(({{ weight_for }}) - ({{ weight_against }})), 0) AS weight
FROM (SELECT i.*, {{ feature }} AS feature FROM Inputs i) c
JOIN Contest t ON t.nbsql_row = c.nbsql_row
LEFT JOIN {{ weights }} a ON {{ matches_for }} AND a.class = t.for_class
LEFT JOIN {{ weights }} b ON {{ matches_against }} AND b.class = t.against_class
GROUP BY c.nbsql_row, c.feature, c.shown, for_class, against_class
