{# One row of expressions whose values are known. They read t, so that they are not mere constants. #}
WITH Probe AS (
  SELECT ROW_NUMBER() OVER (ORDER BY p.n) AS n, LEAD(p.n) OVER (ORDER BY p.n) AS next_n, q.n AS unmatched
  FROM (SELECT 1 AS n{{ FROM_NOTHING }}) p
  LEFT JOIN (SELECT 2 AS n{{ FROM_NOTHING }}) q ON q.n = p.n
)
SELECT
{% for expression in expressions %}
  {{ expression | indent }} AS c{{ loop.index }}{{ comma(loop) }}
{% endfor %}
FROM ({{ first_row }}) t
