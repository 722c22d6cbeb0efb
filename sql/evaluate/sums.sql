-- Sums: how one split's model did on its held-out rows. `actual` and `winner` are ranks of classes.
SELECT COUNT(*) AS scored, SUM({{ n }}) AS n,
  SUM(CASE WHEN actual = winner THEN {{ n }} ELSE 0 END) AS correct,
  SUM(CASE WHEN actual = {{ commonest }} THEN {{ n }} ELSE 0 END) AS guessed,
  SUM({{ n }} * {{ loss }}) AS loss
FROM Decision t
