-- Folded: each row's fold. Its weights will come from the other folds.
SELECT {{ columns | join }}, nbsql_key, nbsql_class, {{ fold }} AS nbsql_split
FROM {{ rows }} t
