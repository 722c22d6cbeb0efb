-- Grid: how often every known value was `seen` with every class, even never, and `pooled` over all classes.
SELECT {{ shape.keys_of("v") }}, k.class AS class,
  v.pooled, CAST(COALESCE(c.freq, 0) AS {{ DOUBLE }}) AS seen
{% if shape.moments %}
  , v.pooled_total, v.pooled_squares, c.total AS total, c.squares AS squares
{% endif %}
FROM (SELECT {{ shape.keys }}, CAST(SUM(freq) AS {{ DOUBLE }}) AS pooled
  {%- if shape.moments %}, SUM(total) AS pooled_total, SUM(squares) AS pooled_squares{% endif +%}
  FROM {{ counts }} WHERE attribute <> {{ PRIOR }} GROUP BY {{ shape.keys }}) v
{% if shape.split %}
JOIN {{ priors }} k ON k.split = v.split
{% else %}
CROSS JOIN {{ priors }} k
{% endif %}
LEFT JOIN {{ counts }} c ON {{ shape.same_keys("c", "v") }} AND c.class = k.class
