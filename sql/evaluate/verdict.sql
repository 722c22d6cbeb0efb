{# The headline figures of a script, from one or more rows of Sums. #}
SELECT
{% if weighted %}
  SUM(n) AS {{ "rows" | ident }},
{% else %}
  CAST(SUM(scored) AS {{ BIGINT }}) AS {{ "rows" | ident }},
{% endif %}
  SUM(correct) / SUM(n) AS accuracy,
  SUM(guessed) / SUM(n) AS baseline_accuracy,
  SUM(loss) / SUM(n) AS log_loss,
  SUM(baseline_loss) / SUM(n) AS baseline_log_loss{% if costs %},
  SUM(model_cost) / SUM(n) AS cost,
  SUM(baseline_cost) / SUM(n) AS baseline_cost{% endif %}{% if top %},
  SUM(among_top) / SUM(n) AS top_accuracy{% endif +%}
FROM {{ sums }} s
HAVING CASE WHEN SUM(scored) > 0 THEN 1 ELSE {{ refuse_no_rows }} END = 1
