{# How near each column comes to naming each row: its filled cells, different values and span. #}
SELECT
{% for each in columns %}
  COUNT({{ each.value }}),
  COUNT(DISTINCT {{ each.identity }}),
  {{ each.span }}{{ comma(loop) }}
{% endfor %}
FROM {{ rows }} t
