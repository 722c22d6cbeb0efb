{% import "score/terms.sql" as terms %}
-- Contest: the winner and the runner-up of each row.
Others AS (
  SELECT b.nbsql_row, b.class_rank, b.score, MAX(b.score) OVER (PARTITION BY b.nbsql_row) AS second
  FROM Best b JOIN Decision t ON t.nbsql_row = b.nbsql_row AND b.class_rank <> t.highest
),
Contest AS (
  SELECT t.*, a.class AS for_class, b.class AS against_class
  FROM Decision t
  JOIN (
    SELECT nbsql_row, MAX(class_rank) AS class_rank FROM Others
    WHERE score >= second - {{ TIE | lit }} GROUP BY nbsql_row
  ) o ON o.nbsql_row = t.nbsql_row
  JOIN {{ classes }} a ON a.class_rank = t.highest
  JOIN {{ classes }} b ON b.class_rank = o.class_rank
),
-- Reasons: what each cell adds to the winner's lead. A cell that the model never saw adds 0.
Reasons AS (
  SELECT c.nbsql_row, c.attribute, c.shown,
    COALESCE(SUM(({{ terms.weight("a", shape) }}) - ({{ terms.weight("b", shape) }})), 0) AS weight
  FROM Inputs c
  JOIN Contest t ON t.nbsql_row = c.nbsql_row
  LEFT JOIN {{ weights }} a ON {{ terms.matches("a", shape) }} AND a.class = t.for_class
  LEFT JOIN {{ weights }} b ON {{ terms.matches("b", shape) }} AND b.class = t.against_class
  GROUP BY c.nbsql_row, c.attribute, c.shown
),
Strongest AS (
  SELECT r.*, ROW_NUMBER() OVER (PARTITION BY nbsql_row ORDER BY ABS(weight) DESC, attribute, shown) AS place
  FROM Reasons r
)
