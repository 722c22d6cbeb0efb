{% import "score/terms.sql" as terms %}
-- Contest: the winner and the runner-up of each row.
Winners AS (
  SELECT b.*, MAX(CASE WHEN score >= best - {{ TIE | lit }} THEN class_rank END) OVER (PARTITION BY nbsql_row) AS highest
  FROM Best b
),
Losers AS (
  SELECT w.*, MAX(score) OVER (PARTITION BY nbsql_row) AS rival FROM Winners w WHERE class_rank <> highest
),
Contest AS (
  SELECT o.nbsql_row, o.best, a.class AS for_class, b.class AS against_class
  FROM (
    SELECT nbsql_row, MAX(best) AS best, MAX(highest) AS highest, MAX(class_rank) AS class_rank FROM Losers
    WHERE score >= rival - {{ TIE | lit }} GROUP BY nbsql_row
  ) o
  JOIN {{ classes }} a ON a.class_rank = o.highest
  JOIN {{ classes }} b ON b.class_rank = o.class_rank
),
-- Reasons: what each cell adds to the winner's lead. A cell that the model never saw adds 0.
Reasons AS (
  SELECT c.nbsql_row, c.attribute, c.shown, MAX(t.best) AS best, for_class, against_class,
    COALESCE(SUM(({{ terms.weight("a", shape) }}) - ({{ terms.weight("b", shape) }})), 0) AS weight
  FROM Inputs c
  JOIN Contest t ON t.nbsql_row = c.nbsql_row
  LEFT JOIN {{ weights }} a ON {{ terms.matches("a", shape) }} AND a.class = t.for_class
  LEFT JOIN {{ weights }} b ON {{ terms.matches("b", shape) }} AND b.class = t.against_class
  GROUP BY c.nbsql_row, c.attribute, c.shown, for_class, against_class
),
Strongest AS (
  SELECT r.*, ROW_NUMBER() OVER (PARTITION BY nbsql_row ORDER BY ABS(weight) DESC, attribute, shown) AS place
  FROM Reasons r
)
