-- Edges: the top of each bin, just past halfway to the next value so that rounding cannot move a value across.
SELECT {{ attribute }},
  COALESCE(x * {{ 0.49999 | lit }} + next_x * {{ 0.50001 | lit }}, {{ largest | lit }}) AS high,
  {{ NULL_DOUBLE }} AS centre
FROM (
  SELECT p.*, LEAD(x) OVER (PARTITION BY {{ attribute }} ORDER BY x) AS next_x,
    LEAD(bucket) OVER (PARTITION BY {{ attribute }} ORDER BY x) AS next_bucket
  FROM Placed p
) p
WHERE next_x IS NULL OR next_bucket <> bucket
