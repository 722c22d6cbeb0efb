-- Folded: a row that counts several times is dealt out among the folds, as its copies would be.
SELECT {{ columns | join }}, nbsql_key, nbsql_class, f.split AS nbsql_split,
  {{ share }} AS nbsql_weight,
  {{ share }} AS {{ share_name | ident }}
FROM {{ rows }} t
CROSS JOIN ({{ folds | indent }}) f
