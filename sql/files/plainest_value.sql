{# A column's least value besides NA: if there is one, among those that need no quotes. #}
SELECT coalesce(
  min(c{{ at }}) FILTER (
    NOT contains(c{{ at }}, {{ delimiter | lit }})
    AND NOT contains(c{{ at }}, {{ quote | lit }})
    AND NOT contains(c{{ at }}, chr(10))
  ),
  min(c{{ at }})
)
FROM {{ table | ident }}
WHERE c{{ at }} <> 'NA'
