LEFT JOIN (
  SELECT val{% if given %}, given{% endif %},
{% for label in classes %}
    MAX(CASE WHEN class = {{ label | lit }} THEN weight END) AS w{{ loop.index }}{{ comma(loop) }}
{% endfor %}
  FROM {{ weights }} WHERE attribute = {{ name | lit }} GROUP BY val{% if given %}, given{% endif +%}
) {{ alias }} ON {{ alias }}.val = {{ val }}{% if given %} AND {{ alias }}.given = {{ given }}{% endif %}
