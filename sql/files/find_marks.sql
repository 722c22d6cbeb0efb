{# The marks that each column holds. #}
SELECT DISTINCT column_number, cell
FROM (
  SELECT unnest([{{ positions | join }}]) AS column_number, unnest([{{ cells | join }}]) AS cell
  FROM {{ table | ident }}
)
WHERE cell IN ({{ marks | lits }})
ORDER BY column_number, cell
