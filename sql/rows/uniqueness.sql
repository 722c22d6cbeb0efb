{# The size of the rows, and how near a column comes to naming each of them. #}
SELECT
  COUNT(*)
{% if column %}
  , COUNT({{ m.number(column) if column.kind == "number" else m.cell(column) }})
  , {% if distinct %}COUNT(DISTINCT {{ m.groupable(column) }}){% else %}COUNT({{ m.cell(column) }}){% endif %}

{% if column.kind == "integer" %}
  , MAX({{ m.number(column) }}) - MIN({{ m.number(column) }}) + 1
{% endif %}
{% endif %}
FROM {{ source.relation }} t
