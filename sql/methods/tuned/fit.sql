-- Fit: each row's score for each class. Of two classes, the first scores 0.
SELECT c.nbsql_row{% if scored.start == 2 %}, 0 AS s1{% endif %},
{% for rank in scored %}
  SUM(w.w{{ rank }}) / {{ weight_units | lit }} AS s{{ rank }}{{ comma(loop) }}
{% endfor %}
FROM {{ cells }} c
JOIN Weights w ON w.cell = c.cell
GROUP BY c.nbsql_row
