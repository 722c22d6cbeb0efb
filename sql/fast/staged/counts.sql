SELECT attribute, val, {% if shape.pairs %}given{% else %}NULL AS given{% endif %}, class, CAST(freq AS DOUBLE) AS freq,
  {% if shape.moments %}total, squares{% else %}NULL AS total, NULL AS squares{% endif +%}
FROM ({{ labelled }})
