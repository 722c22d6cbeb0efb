{# A column's least value besides NA: if there is one, among those that need no quotes. #}
SELECT coalesce(
  min({{ cell }}) FILTER (
    NOT contains({{ cell }}, {{ delimiter | lit }})
    AND NOT contains({{ cell }}, {{ quote | lit }})
    AND NOT contains({{ cell }}, chr(10))
  ),
  min({{ cell }})
)
FROM {{ table | ident }}
WHERE {{ cell }} <> 'NA'
