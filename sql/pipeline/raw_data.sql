-- {{ name }}: the rows that have a class{% if keys %}, with each value as exact text{% endif %}.
SELECT
{% for column in keys + columns %}
  {{ column }},
{% endfor %}
{% if weight %}
  {{ weight }} AS nbsql_weight,
{% endif %}
  {{ label }} AS nbsql_class
FROM {{ rows }} t WHERE {{ label }} IS NOT NULL
{% if weight %}
  AND {{ weight }} > 0
{% endif %}
