{# The last step from counts to weights. Those before it are in weights/. Plainly it is two SELECTs:
   the log of each prior, and of each smoothed probability. `no_curve` pads them beside Gaussians. #}
-- Weights: the logarithms that a score adds up.
SELECT {{ prior_keys }}, class, probability, {{ LN }}(probability) AS weight{{ no_curve }} FROM {{ priors }}
{% if bernoulli %}
  {# The row that marks a text holds the weight of every word's absence. #}
UNION ALL SELECT {{ shape.keys }}, class, probability,
  CASE WHEN attribute NOT IN ({{ bernoulli | lits }}) THEN {{ LN }}(probability)
    WHEN val <> {{ NOTHING }} THEN {{ LN }}(probability) - {{ LN }}(1 - probability)
    ELSE SUM(CASE WHEN attribute IN ({{ bernoulli | lits }}) AND val <> {{ NOTHING }}
      THEN {{ LN }}(1 - probability) ELSE 0 END) {{ shape.over_class }}
  END AS weight{{ no_curve }}
FROM Smoothed
{% elif allows_zero %}
UNION ALL SELECT {{ shape.keys }}, class, probability,
  CASE WHEN probability > 0 THEN {{ LN }}(probability) ELSE {{ ruled_out | lit }} END{{ no_curve }} FROM Smoothed
{% else %}
UNION ALL SELECT {{ shape.keys }}, class, probability, {{ LN }}(probability){{ no_curve }} FROM Smoothed
{% endif %}
{% if shape.moments %}
UNION ALL SELECT {{ shape.keys }}, class, {{ NULL_DOUBLE }},
  -{{ LN }}(spread * {{ two_pi | lit }}) / 2, mean, 1 / (2 * spread) FROM Gaussians
{% endif %}
{% if shape.pairs %}
UNION ALL SELECT {{ shape.keys }}, class, probability,
  CASE WHEN single > 0 THEN {{ LN }}(probability / single) ELSE 0 END{{ no_curve }} FROM Paired
{% endif %}
