-- Totals: the fraction n / class_rows. A class with no values of an attribute borrows everyone's.
SELECT {{ shape.keys }}, class, seen, CASE WHEN SUM(seen) {{ shape.over_class }} > 0 THEN seen ELSE pooled END AS n,
{% if counts_values %}
  COUNT(*) {{ shape.over_class }} AS distinct_values,
{% endif %}
{% if shape.pairs %}
  SUM(seen) {{ shape.over_class }} AS parent_rows,
{% endif %}
  COALESCE(NULLIF(SUM(seen) {{ shape.over_class }}, 0), SUM(pooled) {{ shape.over_class }}) AS class_rows
FROM Grid
{% if gaussians %}
WHERE attribute NOT IN ({{ gaussians | lits }})
{% endif %}
