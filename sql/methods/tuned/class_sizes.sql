{# For each class: its rows, their weights, the squares of those, and the largest fraction among them. #}
{% if weight %}
SELECT nbsql_class, COUNT(*), SUM({{ weight }}), SUM({{ weight }} * {{ weight }}),
  MAX({{ weight }} - FLOOR({{ weight }}))
{% else %}
SELECT nbsql_class, COUNT(*) AS n, COUNT(*) AS weight, COUNT(*) AS squares, 0 AS fraction
{% endif %}
FROM {{ rows }} t
GROUP BY nbsql_class
