-- Fit: each row's score for each class, from each term's list of weights. Later passes have better ones.
SELECT {{ key }}, {{ outcome | join }}{% if scored.start == 2 %}, 0 AS s1{% endif %},
{% for rank, total in totals.items() %}
  ({{ total | indent }}) / {{ weight_units | lit }} AS s{{ rank }}{{ comma(loop) }}
{% endfor %}
FROM {{ cells }} c
