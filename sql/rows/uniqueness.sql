{# How near each column comes to naming each row: its filled cells, different values and span. #}
SELECT
{% for column in columns %}
  {% set value = m.number(column) if column.kind in ("integer", "number") else m.cell(column) %}
  COUNT({{ value }}),
  {% if column.loose and column.kind == "integer" %}
  COUNT(DISTINCT CASE WHEN {{ value }} IS NOT NULL THEN CAST({{ m.cell(column) }} AS {{ d.bigint }}) END),
  {% else %}
  COUNT(DISTINCT {{ m.groupable(column) }}),
  {% endif %}
  {% if column.kind == "integer" %}MAX({{ value }}) - MIN({{ value }}) + 1{% else %}0{% endif %}{{ comma(loop) }}
{% endfor %}
FROM {{ source.relation }} t
