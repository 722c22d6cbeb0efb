{# The same figures as verdict.sql gives, from a row of sums for each split. #}
SELECT
  {% if weighted %}SUM(n){% else %}CAST(SUM(scored) AS {{ BIGINT }}){% endif %} AS {{ "rows" | ident }},
  SUM(correct) / SUM(n) AS accuracy,
  SUM(guessed) / SUM(n) AS baseline_accuracy,
  SUM(loss) / SUM(n) AS log_loss
FROM {{ sums }} s
HAVING CASE WHEN SUM(scored) > 0 THEN 1 ELSE {{ refuse_no_rows }} END = 1
