{# The headline figures, for a script. s1 is the score of the row's true class. #}
{% set n = "t.n" | safe if weighted else 1.0 | lit %}
{% set chance %}COALESCE({{ m.odds("s1" | safe) }} / total, 0){% endset %}
SELECT
  COUNT(*) AS {{ "rows" | ident }},
  SUM(CASE WHEN k.class = t.actual THEN {{ n }} ELSE 0 END) / SUM({{ n }}) AS accuracy,
  SUM(CASE WHEN c.class = t.actual THEN {{ n }} ELSE 0 END) / SUM({{ n }}) AS baseline_accuracy,
  -SUM({{ n }} * {{ d.ln(m.greatest([chance, 1e-15 | lit])) }}) / SUM({{ n }}) AS log_loss
FROM Decision t
LEFT JOIN Classes k ON k.class_rank = t.winner{% if shape.split %} AND k.split = t.split{% endif %}

JOIN (
  SELECT k.*, ROW_NUMBER() OVER ({% if shape.split %}PARTITION BY split {% endif %}ORDER BY freq DESC, class_rank DESC) AS place FROM Classes k
) c ON c.place = 1{% if shape.split %} AND c.split = t.split{% endif %}

HAVING CASE WHEN COUNT(*) > 0 THEN 1 ELSE {{ m.fail("There are no labelled rows to evaluate on.", "COUNT(*)" | safe) }} END = 1
