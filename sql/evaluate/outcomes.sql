{# Without `priors`, the baselines are constants. #}
-- Outcomes: how the model and the baselines fared on each row. Classes go by their ranks, and an unknown one has none.
SELECT {{ n }} AS n, {{ actual }} AS actual, t.winner, {{ commonest }} AS commonest,
{% if cost %}
  {{ cost }} AS model_cost,
  {{ baseline_cost }} AS baseline_cost,
{% endif %}
{% if is_among_top %}
  CASE WHEN {{ is_among_top }} THEN 1 ELSE 0 END AS among_top,
{% endif %}
  COALESCE({{ chance }}, 0) AS chance,
  COALESCE({{ base_rate }}, 0) AS base_rate
FROM Decision t
{% if priors %}
LEFT JOIN Baselines a ON a.class = t.actual{% if shape.split %} AND a.split = t.split{% endif +%}
{% endif %}
{% if priors and cost %}
LEFT JOIN Shares k ON k.class_rank = t.winner{% if shape.split %} AND k.split = t.split{% endif +%}
{% endif %}
