{# A Census of a column's cells, or of the `first` of them, and how many were not NULL. #}
{% import "db/sqlite_shapes.sql" as shape %}
{% set x = "x" | safe %}
SELECT
  TOTAL(n * value),
  TOTAL(value),
  TOTAL(n * number),
  TOTAL(n * (number AND {{ shape.is_fraction(x) }})),
  TOTAL(n * (number AND {{ shape.is_code(x) }})),
  TOTAL(n * date),
  TOTAL(n * (date AND LENGTH(x) > 10)),
  TOTAL(n * ({{ shape.is_clock(x) }})),
  TOTAL(n * ({{ m.parsed_truth(x) }} IS NOT NULL)),
  TOTAL(n * (TYPEOF(x) = 'blob')),
  TOTAL(n)
FROM (
  SELECT x, COUNT(*) AS n, NOT {{ m.is_mark(x) }} AS value, {{ shape.is_number(x) }} AS number,
    {{ shape.is_date(x) }} AS date
  FROM (
    SELECT t.{{ name | ident }} AS x FROM {{ relation }} t WHERE t.{{ name | ident }} IS NOT NULL
    LIMIT {{ first or -1 }}
  )
  GROUP BY x COLLATE BINARY, TYPEOF(x)
)
