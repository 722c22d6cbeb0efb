{# Training and test rows side by side, grouped by all that a model sees of them. #}
{% macro side(relation, columns, trained) %}
SELECT {{ trained }} AS trained, {{ 1 - trained }} AS tested,
{% for column, kind in columns %}
  {{ m.column_key(column, kind) if kind else m.number(column) }} AS k{{ loop.index }}{{ comma(loop) }}
{% endfor %}
FROM {{ relation }} t
{% endmacro %}
SELECT SUM(trained), SUM(tested),
  SUM(CASE WHEN trained > 0 THEN 1 ELSE 0 END) AS different,
  SUM(CASE WHEN trained > 0 THEN tested ELSE 0 END) AS known,
  SUM(ABS(trained - tested)) AS unmatched
FROM (
  SELECT SUM(trained) AS trained, SUM(tested) AS tested
  FROM (
    {{ side(source.relation, ours, 1) | indent(2) }}
    UNION ALL
    {{ side(test.relation, theirs, 0) | indent(2) }}
  ) u
  GROUP BY {% for each in ours %}k{{ loop.index }}{{ comma(loop) }} {% endfor %}

) g
