{# The article's AttrClass, of misses. Every row has the prior's cell, whose sums are so those of all rows. #}
SELECT c.cell,
{% for column in columns %}
  SUM({{ column }}) AS {{ column }}{{ comma(loop) }}
{% endfor %}
FROM {{ cells }} c
{% if joins_misses %}
JOIN Misses m ON m.nbsql_row = c.nbsql_row
{% endif %}
GROUP BY c.cell
