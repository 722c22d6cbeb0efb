{# How many groups these columns make, and how many rows have no value in any of them. #}
{% if columns | length == 1 %}
{% set value = m.sameness(columns[0]) %}
SELECT COUNT(DISTINCT {{ value }}), COUNT(*) - COUNT({{ value }}) FROM {{ source.relation }} t
{% else %}
SELECT SUM(1 - nameless), SUM(n * nameless)
FROM (
  SELECT COUNT(*) AS n, MAX(CASE WHEN {{ m.all_null(columns) }} THEN 1 ELSE 0 END) AS nameless
  FROM {{ source.relation }} t
  GROUP BY {% for column in columns %}{{ m.sameness(column) }}{{ comma(loop) }} {% endfor %}

) g
{% endif %}
