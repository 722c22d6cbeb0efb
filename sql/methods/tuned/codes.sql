-- The codes that the terms use. A number has fewer bins in a pair than it has alone.
SELECT
{% for column in columns %}
  {{ column | indent }}{{ comma(loop) }}
{% endfor %}
FROM {{ coded }} t
{% if with_misses %}
JOIN Misses m ON m.nbsql_row = t.nbsql_row
{% endif %}
