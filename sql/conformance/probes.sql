{# One row of expressions whose values are known. They read t, so that they are not mere constants. #}
WITH Probe AS (
  SELECT ROW_NUMBER() OVER (ORDER BY p.k) AS n, LEAD(p.k) OVER (ORDER BY p.k) AS next_k, q.k AS unmatched
  FROM (SELECT {{ one }} AS k{{ FROM_NOTHING }}) p
  LEFT JOIN (SELECT {{ two }} AS k{{ FROM_NOTHING }}) q ON q.k = p.k
)
SELECT
{% for expression in expressions %}
  {{ expression | indent }} AS c{{ loop.index }}{{ comma(loop) }}
{% endfor %}
FROM ({{ first_row }}) t
