{# The sums of the products of the rows' slopes: a row j and a column for each strength. #}
SELECT j{% for term in terms %}, SUM(factor * {{ term }}) AS {{ term }}{% endfor +%}
FROM (
  SELECT t.*, j, n * {{ term_j }} AS factor
  FROM (
{% if many_classes %}
    SELECT n{% for term in terms %}, SUM(miss * {{ term }}) AS {{ term }}{% endfor %} FROM Misses GROUP BY nbsql_row, n
{% else %}
    SELECT n{% for term in terms %}, miss * {{ term }} AS {{ term }}{% endfor %} FROM Misses {{ BARRIER }}
{% endif %}
  ) t
  CROSS JOIN ({{ numbers | indent }}) terms
  {{ BARRIER }}
) t
GROUP BY j
