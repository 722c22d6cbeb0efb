{# All that tuning takes out of the database. A row's slope in a strength is how its log loss changes
   with that strength. This sums the loss and the slopes, or else the products of the slopes. #}
{% set terms = [] %}
{% for term in range(1, groups + 1) %}{% do terms.append("term%d" | safe % term) %}{% endfor %}
{% if products %}
SELECT j{% for term in terms %}, SUM(factor * {{ term }}) AS {{ term }}{% endfor %}

FROM (
  SELECT t.*, j, n * {{ m.choose("j" | safe, terms) }} AS factor
  FROM (
{% if classes > 2 %}
    SELECT n{% for term in terms %}, SUM(miss * {{ term }}) AS {{ term }}{% endfor %} FROM Misses GROUP BY nbsql_row, n
{% else %}
    SELECT n{% for term in terms %}, miss * {{ term }} AS {{ term }}{% endfor %} FROM Misses {{ d.fence }}
{% endif %}
  ) t
  CROSS JOIN ({{ m.constants({"j": "integer"}, range(1, groups + 1) | batch(1) | list) | indent }}) terms
  {{ d.fence }}
) t
GROUP BY j
{% else %}
SELECT 0 AS j, SUM(n * loss) AS loss{% for term in terms %}, SUM(n * miss * {{ term }}) AS {{ term }}{% endfor %}

FROM Misses
{% endif %}
