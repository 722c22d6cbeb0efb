-- Odds: of each class against the best one, and how far the actual class falls short of that.
SELECT r.nbsql_row, nbsql_actual{% if weighted %}, nbsql_weight{% endif %},
{% for each in odds %}
  {{ each }} AS o{{ loop.index }},
{% endfor %}
  best - {{ actual_score }} AS shortfall
FROM (SELECT f.*, {{ best }} AS best FROM Fit f {{ BARRIER }}) t
JOIN {{ coded }} r ON r.nbsql_row = t.nbsql_row
