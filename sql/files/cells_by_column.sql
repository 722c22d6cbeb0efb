{# For shapes.sql: one row for each cell, with the number of its column. #}
SELECT
  unnest([{{ positions | join }}]) AS subject,
  unnest([{{ cells | join }}]) AS cell,
  rowid + 1 AS data_row
FROM {{ table | ident }}
{% if is_limited %}
WHERE rowid < {{ limit }}
{% endif %}
