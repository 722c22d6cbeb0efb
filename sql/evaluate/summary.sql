{# The histogram's scale stays fine near 0 and near 1. #}
SELECT k, split, actual, outcome,
{% if weighted %}
  SUM(n) AS freq, SUM(n * CASE WHEN amount > 1e-200 THEN amount ELSE 0 END) AS amount
{% else %}
  COUNT(*) AS freq, SUM(amount) AS amount
{% endif %}
FROM (
  SELECT k,{% if weighted %} n,{% endif +%}
    CASE WHEN k = 0 THEN split ELSE 0 END AS split,
    CASE WHEN k = 0 OR actual = k THEN actual ELSE 0 END AS actual,
    CASE WHEN k = 0 THEN winner
      ELSE CAST(FLOOR(CASE WHEN p < 0.5 THEN -{{ resolution }} ELSE {{ resolution }} END
        * {{ LN }}(1 + {{ LN }}(1 / {{ doubt }} - 1)) + 0.5) AS {{ BIGINT }}) END AS outcome,
    CASE WHEN k = 0 THEN {{ loss }} ELSE p END AS amount
  FROM Chances
) bucketed
GROUP BY k, split, actual, outcome
