{# How a cell c meets a row of the weights. #}
{% macro matches(alias, shape) %}
  {% set w = alias | safe %}
  {{ w }}.attribute = c.attribute AND {{ w }}.val = c.val{% if shape.pairs %} AND {{ w }}.given = c.given{% endif %}{% if shape.split %} AND {{ w }}.split = c.nbsql_split{% endif %}
{% endmacro %}

{% macro weight(alias, shape) %}
  {% set w = alias | safe %}
  {{ w }}.weight{% if shape.moments %} - COALESCE({{ w }}.curve * (c.x - {{ w }}.mean) * (c.x - {{ w }}.mean), 0){% endif %}
{% endmacro %}
