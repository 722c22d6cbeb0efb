-- Fit: each cell with its row's score for each class. Of two classes, the first scores 0.
SELECT c.cell, {{ outcome | join }}{% if scored.start == 2 %}, 0 AS s1{% endif %},
{% for rank in scored %}
  SUM(w.w{{ rank }}) OVER (PARTITION BY c.nbsql_row) / {{ weight_units | lit }} AS s{{ rank }}{{ comma(loop) }}
{% endfor %}
FROM {{ cells }} c
JOIN Weights w ON w.cell = c.cell
