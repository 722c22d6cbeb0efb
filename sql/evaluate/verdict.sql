{# The headline figures, for a script. #}
SELECT
  COUNT(*) AS {{ "rows" | ident }},
  SUM(CASE WHEN k.class = t.actual THEN {{ n }} ELSE 0 END) / SUM({{ n }}) AS accuracy,
  SUM(CASE WHEN c.class = t.actual THEN {{ n }} ELSE 0 END) / SUM({{ n }}) AS baseline_accuracy,
  SUM({{ n }} * {{ loss }}) / SUM({{ n }}) AS log_loss
FROM Decision t
LEFT JOIN Priors k ON k.class_rank = t.winner{% if shape.split %} AND k.split = t.split{% endif +%}
JOIN (
  SELECT k.*, ROW_NUMBER() OVER ({{ shape.per_split }}ORDER BY freq DESC, class_rank DESC) AS place FROM Priors k
) c ON c.place = 1{% if shape.split %} AND c.split = t.split{% endif +%}
HAVING CASE WHEN COUNT(*) > 0 THEN 1 ELSE {{ refuse_no_rows }} END = 1
