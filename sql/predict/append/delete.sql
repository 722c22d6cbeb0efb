-- Append: a row that is scored again loses its earlier prediction.
DELETE{% if by_join %} t{% endif %} {{ earlier }}
{% if gate %}
  AND {{ gate }}
{% endif %}
