{# The ids that lie in more than one group. #}
(
  SELECT 1 AS one
  FROM (
    SELECT DISTINCT
{% for value in ids + groups %}
      {{ value }} AS k{{ loop.index }}{{ comma(loop) }}
{% endfor %}
    FROM {{ rows | indent(2) }} t WHERE NOT ({{ has_no_id }})
  ) pairs
  GROUP BY {% for id in ids %}k{{ loop.index }}{{ comma(loop) }} {% endfor %}HAVING COUNT(*) > 1
)
