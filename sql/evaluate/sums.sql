-- Sums: those outcomes added up, where a row counts n times.
SELECT COUNT(*) AS scored, SUM(n) AS n,
  SUM(CASE WHEN actual = winner THEN n ELSE 0 END) AS correct,
  SUM(CASE WHEN actual = commonest THEN n ELSE 0 END) AS guessed,
{% if costs %}
  SUM(n * model_cost) AS model_cost, SUM(n * baseline_cost) AS baseline_cost,
{% endif %}
{% if top %}
  SUM(n * among_top) AS among_top,
{% endif %}
  SUM(n * {{ loss }}) AS loss,
  SUM(n * {{ baseline_loss }}) AS baseline_loss
FROM Outcomes t
