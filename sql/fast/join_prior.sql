{# The prior has no key to join by. An aggregate over all its rows gives just one. #}
CROSS JOIN (
  SELECT
{% for label in classes %}
    MAX(CASE WHEN class = {{ label | lit }} THEN weight END) AS w{{ loop.index }}{{ comma(loop) }}
{% endfor %}
  FROM {{ weights }} WHERE attribute = {{ name | lit }}
) {{ alias }}
