{# The histogram's scale stays fine near 0 and near 1. Rounding must not put 0.7 among the sixties. #}
SELECT k, split, actual, outcome, tenth, MIN(p) AS lowest, MAX(p) AS highest,
{% if weighted %}
  SUM(n * hit) AS hits, SUM(n * (1 - hit)) AS misses,
  SUM(n * CASE WHEN amount > 1e-200 THEN amount ELSE 0 END) AS amount
{% else %}
  SUM(hit) AS hits, COUNT(*) - SUM(hit) AS misses, SUM(amount) AS amount
{% endif %}
FROM (
  SELECT k, split, hit, p,{% if weighted %} n,{% endif +%}
    CASE WHEN k = 0 THEN actual ELSE 0 END AS actual,
    CASE WHEN k = 0 THEN winner
      ELSE CAST(FLOOR(CASE WHEN p < 0.5 THEN -{{ resolution }} ELSE {{ resolution }} END
        * {{ LN }}(1 + {{ LN }}(1 / {{ doubt }} - 1)) + 0.5) AS {{ BIGINT }}) END AS outcome,
    CASE WHEN k = 0 THEN 0 WHEN p > 0.95 THEN 9 ELSE CAST(FLOOR(10 * p + 1e-11) AS {{ BIGINT }}) END AS tenth,
    CASE WHEN k = 0 THEN {{ loss }} ELSE p END AS amount
  FROM Chances
) bucketed
GROUP BY k, split, actual, outcome, tenth
