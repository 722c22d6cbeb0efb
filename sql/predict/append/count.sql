-- Count: how many rows this writes, and how many earlier ones they replace.
SELECT w.n AS rows_written, r.n AS rows_replaced
FROM (SELECT COUNT(*) AS n FROM {{ batch | ident }}) w
CROSS JOIN (
  SELECT COUNT(*) AS n {{ earlier | indent }}
) r
