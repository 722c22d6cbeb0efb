-- Drawn: a row that counts many times keeps a share of its copies, and is not dropped whole.
SELECT * FROM (
  SELECT {{ columns | join }},
    {{ weight }} AS nbsql_weight
  FROM {{ rows }} t
) t
WHERE nbsql_weight > 0
