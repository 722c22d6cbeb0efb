-- Edges at equal steps from the lowest number to the highest.
SELECT {{ attribute }},
  CASE WHEN step = {{ bins }} THEN {{ largest | lit }}
    ELSE lowest + (highest - lowest) * (step + {{ 1e-6 | lit }}) / {{ bins }} END AS high,
  {{ NULL_DOUBLE }} AS centre
FROM (
{% if of_marked %}
  SELECT {{ attribute }}, MIN(x) AS lowest, MAX(x) AS highest FROM Marked WHERE alone = 0 GROUP BY {{ attribute }}
{% else %}
  SELECT {% if shape.split %}nbsql_split AS split, {% endif %}attribute, MIN(x) AS lowest, MAX(x) AS highest
  FROM Numbers WHERE {{ is_wanted }} GROUP BY {% if shape.split %}nbsql_split, {% endif %}attribute
{% endif %}
) r
CROSS JOIN ({{ steps }}) s
