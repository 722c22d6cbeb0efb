-- Count: how many rows this writes.
SELECT COUNT(*) AS rows_written FROM {{ table | ident }}
