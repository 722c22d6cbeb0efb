-- AttrClass: how often each value of each attribute occurs with each class, in the vertical rows.
SELECT {% if shape.split %}nbsql_split AS split, {% endif %}{{ shape.cell }}, nbsql_class AS class, {{ count }} AS freq
{% if shape.moments and weighted %}
  , SUM(x * nbsql_weight) AS total, SUM(x * x * nbsql_weight) AS squares
{% elif shape.moments %}
  , SUM(x) AS total, SUM(x * x) AS squares
{% endif %}
FROM Cells WHERE val IS NOT NULL{% if shape.pairs %} AND given IS NOT NULL{% endif +%}
GROUP BY {% if shape.split %}nbsql_split, {% endif %}{{ shape.cell }}, nbsql_class
