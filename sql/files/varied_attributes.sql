{# The attributes of vertical rows that have more than a few values. #}
SELECT {{ attribute }}
FROM {{ table | ident }}
WHERE {{ attribute }} IS NOT NULL AND lower({{ value }}) NOT IN ({{ missing_marks | lits }})
GROUP BY {{ attribute }}
HAVING count(DISTINCT {{ value }}) > {{ few }}
