{# Rows with only a first cell, just above a repeat of the header. #}
DELETE FROM {{ table | ident }}
WHERE {{ rest_is_empty | indent }}
  AND rowid + 1 IN (
    SELECT rowid
    FROM {{ table | ident }}
    WHERE {{ is_header | indent(3) }}
  )
