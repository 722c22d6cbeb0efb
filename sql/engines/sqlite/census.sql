{# A Census of a column's cells, or of the `first` of them, and how many were not NULL. #}
SELECT
  TOTAL(n * value) AS cells,
  TOTAL(value) AS different,
  TOTAL(n * number) AS numbers,
  TOTAL(n * (number AND (TYPEOF(x) = 'real' OR x GLOB '*[.eE]*'))) AS fractions,
  TOTAL(n * (number AND {{ is_code }})) AS codes,
  TOTAL(n * date) AS dates,
  TOTAL(n * (date AND LENGTH(x) > 10)) AS times,
  TOTAL(n * ({{ seconds }} IS NOT NULL)) AS clocks,
  TOTAL(n * ({{ truth }} IS NOT NULL)) AS truths,
  TOTAL(n * (TYPEOF(x) = 'blob')) AS blobs,
  TOTAL(n) AS seen
FROM (
  SELECT x, COUNT(*) AS n, NOT {{ is_mark }} AS value, {{ is_number }} AS number, {{ is_date }} AS date
  FROM (SELECT t.{{ name | ident }} AS x FROM {{ relation }} t WHERE t.{{ name | ident }} IS NOT NULL LIMIT {{ first }})
  GROUP BY x COLLATE BINARY, TYPEOF(x)
)
