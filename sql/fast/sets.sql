{# The same counts as bundle.sql. Every set has the label, so a column is in a group's set if its GROUPING is the
   label's. That holds whether the engine is set to give 0 or 1 for it. #}
-- Unbundled: one scan counts every term. Values become keys afterwards, once per group and not once per row.
SELECT {{ shape.split_and }}{{ attribute }} AS attribute,
  {{ val }} AS val,
{% if shape.pairs %}
  {{ given }} AS given,
{% endif %}
  {{ label }} AS class, n
FROM (
  SELECT {{ grouped | join }}, {% if weight %}SUM(nbsql_weight){% else %}COUNT(*){% endif %} AS n,
{% if tests %}
    CASE
  {% for test in tests %}
      WHEN {{ test }} THEN {{ loop.index }}
  {% endfor %}
      ELSE {{ sets | length }}
    END AS term
{% else %}
    1 AS term
{% endif %}
  FROM (
    SELECT
{% if weight %}
      {{ weight }} AS nbsql_weight,
{% endif %}
{% for alias, value in grouped.items() %}
      {{ value }} AS {{ alias }}{{ comma(loop) }}
{% endfor %}
    FROM {{ rows | indent(2) }} t
  ) t
  GROUP BY GROUPING SETS (
{% for keys in sets %}
    ({{ keys }}){{ comma(loop) }}
{% endfor %}
  )
) b
