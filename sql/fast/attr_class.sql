-- AttrClass: how often each value of each attribute occurs with each class, summed out of the bundles.
SELECT {{ shape.keys }}, class, SUM(n) AS freq{{ no_moments }}
FROM Unbundled WHERE val IS NOT NULL{% if shape.pairs %} AND given IS NOT NULL{% endif +%}
GROUP BY {{ shape.keys }}, class
