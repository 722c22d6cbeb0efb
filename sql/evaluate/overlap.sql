{# Training and test rows side by side, grouped by all that a model sees of them. #}
SELECT SUM(trained), SUM(tested),
  SUM(CASE WHEN trained > 0 THEN 1 ELSE 0 END) AS different,
  SUM(CASE WHEN trained > 0 THEN tested ELSE 0 END) AS known,
  SUM(ABS(trained - tested)) AS unmatched
FROM (
  SELECT SUM(trained) AS trained, SUM(tested) AS tested
  FROM (
    SELECT 1 AS trained, 0 AS tested{% for key in training_keys %}, {{ key }} AS k{{ loop.index }}{% endfor +%}
    FROM {{ training_rows | indent(2) }} t
    UNION ALL
    SELECT 0, 1, {{ test_keys | join }}
    FROM {{ test_rows | indent(2) }} t
  ) u
  GROUP BY {% for key in training_keys %}k{{ loop.index }}{{ comma(loop) }} {% endfor +%}
) g
