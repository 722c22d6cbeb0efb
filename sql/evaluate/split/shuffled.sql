-- Shuffled: rows of one group tie, so they get one fold, or are all held out if the first of them is.
SELECT t.*, RANK() OVER ({{ per_split }}ORDER BY nbsql_draw3, {{ unit }}) AS nbsql_place,
  DENSE_RANK() OVER ({{ per_split }}ORDER BY nbsql_draw3, {{ unit }}) AS nbsql_turn
FROM {{ rows }} t
