-- Moments: each class's mean and sample variance, and the variance of the whole column.
SELECT {{ shape.keys }}, class,
  CASE WHEN seen > 0 THEN total / seen ELSE pooled_total / pooled END AS mean,
  CASE WHEN seen > 1 THEN (squares - total * total / seen) / (seen - 1) END AS in_class,
  (pooled_squares - pooled_total * pooled_total / pooled) / NULLIF(pooled - 1, 0) AS overall
FROM Grid
WHERE attribute IN ({{ gaussians | lits }}) AND pooled > 1
  AND pooled_squares - pooled_total * pooled_total / pooled > pooled_squares * {{ 1e-12 | lit }}
