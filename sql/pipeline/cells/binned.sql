-- {{ name }}: the same, with each number in its bin.
SELECT {{ keep | join }}, c.attribute, COALESCE(b.val, c.val) AS val, c.x - b.centre AS x
  {%- if shape.pairs %}, c.given{% endif %}{% if shown %}, c.shown{% endif +%}
FROM {{ unbinned }} c
LEFT JOIN {{ bins }} b ON b.attribute = c.attribute AND c.x > b.low AND c.x <= b.high
{% if shape.split %}
  AND b.split = nbsql_split
{% endif %}
