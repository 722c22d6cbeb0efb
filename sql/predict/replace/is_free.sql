{# 0 if nothing has the name that predictions are to go to. #}
WITH
{{ existing }}
SELECT CASE WHEN n = 0 THEN 0 ELSE {{ found.EXISTS }} END AS obstacle
FROM (SELECT COUNT(*) AS n FROM Existing) e
