-- Misses: each class's probability, less 1 for the actual class. A spread is p(1 - p).
SELECT {{ key }},
{% for name, value in columns.items() %}
  {% if weighted %}nbsql_weight * {% endif %}{{ value | indent }} AS {{ name }}{{ comma(loop) }}
{% endfor %}
FROM Chances
