{# For shapes.sql: each value of vertical rows, with its attribute. #}
SELECT {{ attribute }} AS subject, {{ value }} AS cell, rowid + 1 AS data_row
FROM {{ table | ident }}
WHERE {{ attribute }} IS NOT NULL
