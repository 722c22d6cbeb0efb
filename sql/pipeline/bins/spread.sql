-- Spread: how often each number occurs.
SELECT {% if shape.split %}nbsql_split AS split, {% endif %}attribute, x, CAST({{ count }} AS {{ DOUBLE }}) AS n
FROM Numbers WHERE {{ is_wanted }}
GROUP BY {% if shape.split %}nbsql_split, {% endif %}attribute, x
