-- Outcomes: how the model and the baselines fared on each row. A label that training never saw has no rank.
SELECT {{ n }} AS n, a.class_rank AS actual, t.winner, a.commonest,
{% if cost %}
  {{ cost }} AS model_cost,
  {{ baseline_cost }} AS baseline_cost,
{% endif %}
{% if is_among_top %}
  CASE WHEN {{ is_among_top }} THEN 1 ELSE 0 END AS among_top,
{% endif %}
  COALESCE({{ chance }}, 0) AS chance,
  COALESCE(a.base_rate, 0) AS base_rate
FROM Decision t
LEFT JOIN Baselines a ON a.class = t.actual{% if shape.split %} AND a.split = t.split{% endif +%}
{% if cost %}
LEFT JOIN {{ priors }} k ON k.class_rank = t.winner{% if shape.split %} AND k.split = t.split{% endif +%}
{% endif %}
