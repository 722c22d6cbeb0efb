-- Best: each row's highest score{% if cutoff %}, and the highest but for the positive class's{% endif %}.
SELECT t.*, k.class_rank,
{% if cutoff %}
  k.positive, MAX(CASE WHEN k.positive = 0 THEN score END) OVER (PARTITION BY nbsql_row) AS rival,
{% endif %}
{% for label, name in costly.items() %}
  MAX(CASE WHEN t.class = {{ label | lit }} THEN score END) OVER (PARTITION BY nbsql_row) AS {{ name }},
{% endfor %}
  MAX(score) OVER (PARTITION BY nbsql_row) AS best
FROM Fit t
JOIN {{ priors }} k ON k.class = t.class{% if shape.split %} AND k.split = t.nbsql_split{% endif %}
