{# How near each column comes to naming each row: its filled cells, different values and span. #}
SELECT
{% for each in columns %}
  COUNT({{ each.value }}),
  COUNT(DISTINCT {{ each.identity }}),
  {% if each.is_integer %}
  MAX({{ each.value }}) - MIN({{ each.value }}) + 1{{ comma(loop) }}
  {% else %}
  0{{ comma(loop) }}
  {% endif %}
{% endfor %}
FROM {{ rows }} t
