-- Outcomes: how the model and the baselines fared on each row. Classes go by their ranks.
SELECT {{ n }} AS n, actual, winner, {{ commonest }} AS commonest,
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
