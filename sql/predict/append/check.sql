{# 0 if there are as many `rows` as expected. Otherwise it stops the statement. #}
SELECT CASE WHEN n = {{ expected }} THEN 0
  ELSE {{ refusal }} END AS obstacle
FROM (
  SELECT COUNT(*) AS n {{ rows | indent }}
) e
