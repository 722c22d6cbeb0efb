{# A stage that computes `columns` (name: expression) just once for each row, and passes `kept` on. #}
{% macro stage(name, kept, columns, relation) %}
{{ name | safe }} AS (
  SELECT {{ kept | map("safe") | join }}{% for alias, value in columns.items() %},
    {{ value | indent(2) }} AS {{ alias | safe }}{% endfor %}

  FROM {{ relation | safe | indent }}
  {{ m.fence(kept | length + columns | length) }}
)
{% endmacro %}
