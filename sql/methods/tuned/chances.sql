-- Chances: each class's probability and the row's log loss, in whole units.
SELECT {{ key }}, {{ outcome | join }},
{% for rank in scored %}
  FLOOR(o{{ rank }} * {{ units | lit }} / total + 0.5) AS p{{ rank }},
{% endfor %}
  FLOOR(({{ LN }}(total) + shortfall) * {{ units | lit }} + 0.5) AS log_loss
FROM (SELECT o.*, {{ total | indent }} AS total FROM Odds o {{ BARRIER }}) t
