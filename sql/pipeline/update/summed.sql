-- Summed: the stored counts {% if sign > 0 %}plus{% else %}less{% endif %} these, without the dust of fractions.
SELECT {{ shape.cell }}, class, SUM(u.freq) AS freq, MAX(is_stored) AS is_stored
{% if shape.moments %}
  , SUM(total) AS total, SUM(u.squares) AS squares, MAX(u.squares) AS stored_squares
{% endif %}
FROM (
  SELECT {{ shape.cell }}, class, 1 AS is_stored, freq{% if shape.moments %}, total, squares{% endif +%}
  FROM {{ stored }}
  UNION ALL
  SELECT {{ shape.cell }}, class, 0, {{ sign }} * CAST(freq AS {{ DOUBLE }})
    {%- if shape.moments %}, {{ sign }} * total, {{ sign }} * squares{% endif +%}
  FROM AttrClass
) u
{% if guards %}
WHERE {{ guards | join("\nAND ") | indent }}
{% endif %}
GROUP BY {{ shape.cell }}, class
HAVING ABS(SUM(u.freq)) > MAX(ABS(u.freq)) * {{ dust | lit }}
