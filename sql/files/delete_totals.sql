{# The last row, if it alone is called Total and the rest of it is blanks and numbers. #}
DELETE FROM {{ table | ident }}
WHERE rowid = (SELECT max(rowid) FROM {{ table | ident }})
  AND regexp_full_match(c0, '(?i)(grand )?totals?:?|sum')
  AND NOT regexp_matches(concat({{ other_cells | join }}), '\pL')
  AND 1 = (
    SELECT count(*)
    FROM {{ table | ident }}
    WHERE c0 = (SELECT c0 FROM {{ table | ident }} WHERE rowid = (SELECT max(rowid) FROM {{ table | ident }}))
  )
