-- Paired: P(value | parents, class), shrunk toward P(value | class) as if by five rows.
SELECT {{ shape.keys_of("t") }}, t.class AS class, s.probability AS single,
  (t.seen + 5 * s.probability) / (t.parent_rows + 5) AS probability
FROM Totals t
JOIN (
  {{ pair_features | indent }}
) p ON p.attribute = t.attribute
JOIN Smoothed s ON s.attribute = p.feature AND s.val = t.val AND s.class = t.class
{% if shape.split %}
  AND s.split = t.split
{% endif %}
