{# All that the survey asks, in one reading: of the rows, their classes, and then each column. #}
SELECT
  COUNT(*),
  COUNT({{ label }}),
  COUNT(DISTINCT {{ label }}),
{% for each in compared %}
  COUNT({{ each.value }}),
  COUNT(DISTINCT {{ each.identity }}),
  {{ each.span }},
{% endfor %}
{% for estimate in estimates %}
  {{ estimate }},
{% endfor %}
{% if strays %}
  COUNT(CASE WHEN {{ strays | join("\nOR ") | indent(4) }} THEN 1 END)
{% else %}
  0
{% endif %}
FROM {{ rows }} t
