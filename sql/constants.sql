{% if name %}
{{ name | safe }} AS (
  {{ m.constants(types, rows) | indent }}
)
{% else %}
{{ m.constants(types, rows) }}
{% endif %}
