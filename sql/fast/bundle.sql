{# One scan groups by a whole bundle of columns, and each term's counts are then summed out of
   that small result. Values become keys only there, once per group and not once per row. #}
SELECT {{ shape.split_and }}{{ attribute }},
  {{ val }} AS val,
{% if shape.pairs %}
  {{ given }} AS given,
{% endif %}
  {{ label }} AS class, n
FROM (
  SELECT {{ grouped | join }}, {% if weight %}SUM(nbsql_weight){% else %}COUNT(*){% endif %} AS n
  FROM (
    SELECT
{% if weight %}
      {{ weight }} AS nbsql_weight,
{% endif %}
{% for alias, value in grouped.items() %}
      {{ value }} AS {{ alias }}{{ comma(loop) }}
{% endfor %}
    FROM {{ rows | indent(2) }} t {{ barrier }}
  ) t
  GROUP BY {{ group_key }}
) b
{{ attributes }}
