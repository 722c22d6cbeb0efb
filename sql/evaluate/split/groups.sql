{# How many groups these columns make, and how many rows have no value in any of them. #}
{% if keys | length == 1 %}
SELECT COUNT(DISTINCT {{ keys[0] }}), COUNT(*) - COUNT({{ keys[0] }}) FROM {{ rows }} t
{% else %}
SELECT SUM(1 - nameless), SUM(n * nameless)
FROM (
  SELECT COUNT(*) AS n, MAX(CASE WHEN {{ all_null }} THEN 1 ELSE 0 END) AS nameless
  FROM {{ rows }} t
  GROUP BY {{ keys | join }}
) g
{% endif %}
