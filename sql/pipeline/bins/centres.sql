-- A Gaussian attribute has one bin, and its numbers are measured from their mean.
SELECT {% if shape.split %}nbsql_split AS split, {% endif %}attribute, {{ largest | lit }} AS high, AVG(x) AS centre
FROM Numbers WHERE {{ is_wanted }}
GROUP BY {% if shape.split %}nbsql_split, {% endif %}attribute
