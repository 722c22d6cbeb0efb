SELECT
{% for column in columns %}
  {{ column }}{{ comma(loop) }}
{% endfor %}
FROM (
  SELECT r.*, ROW_NUMBER() OVER (PARTITION BY nbsql_row ORDER BY {{ order | indent }}) AS place
  FROM Reasons r
) r
JOIN Numbered t ON t.nbsql_row = r.nbsql_row
{% if top %}
WHERE r.place <= {{ top }}
{% endif %}
{% if ordered %}
ORDER BY r.nbsql_row, r.place
{% endif %}
