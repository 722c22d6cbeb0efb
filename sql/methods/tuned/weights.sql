-- Weights: each logarithm times its term's strength.
SELECT {{ shape.keys_of("w") }}, class, probability, weight * COALESCE(strength, 1) AS weight
{% if shape.moments %}
  , mean, curve * COALESCE(strength, 1) AS curve
{% endif %}
FROM Logs w
LEFT JOIN (
  {{ strengths | indent }}
) s ON s.attribute = w.attribute
WHERE COALESCE(strength, 1) > 0
