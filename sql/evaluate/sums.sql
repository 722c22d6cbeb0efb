-- Sums: those outcomes added up, where a row counts n times.
SELECT COUNT(*) AS scored, SUM(t.n) AS n,
  SUM(CASE WHEN actual = winner THEN t.n ELSE 0 END) AS correct,
  SUM(CASE WHEN actual = commonest THEN t.n ELSE 0 END) AS guessed,
{% if costs %}
  SUM(t.n * t.model_cost) AS model_cost, SUM(t.n * t.baseline_cost) AS baseline_cost,
{% endif %}
{% if top %}
  SUM(t.n * t.among_top) AS among_top,
{% endif %}
  SUM(t.n * {{ loss }}) AS loss,
  SUM(t.n * {{ baseline_loss }}) AS baseline_loss
FROM Outcomes t
