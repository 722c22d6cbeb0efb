-- Strongest: each row's heaviest columns above 0, side by side. A tie goes to the first by name.
SELECT nbsql_row AS reasons_row,
{% for place in places %}
  MAX(CASE WHEN place = {{ place }} THEN feature END) AS feature{{ place }},
{% if shown %}
  MAX(CASE WHEN place = {{ place }} THEN shown END) AS shown{{ place }},
{% endif %}
  MAX(CASE WHEN place = {{ place }} THEN weight END) AS weight{{ place }}{{ comma(loop) }}
{% endfor %}
FROM (
  SELECT t.*, ROW_NUMBER() OVER (PARTITION BY nbsql_row ORDER BY {{ order | indent }}) AS place
  FROM ByColumn t
  WHERE {{ is_above_zero }}
) b
GROUP BY nbsql_row
