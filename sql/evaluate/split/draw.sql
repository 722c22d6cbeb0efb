{# Integer arithmetic is the one hash that every engine has. #}
-- Draw: a pseudo-random number for each row, from its key and the seed alone. Three steps stir it.
SELECT t.*, {% if seeds %}s.*, {% elif not folds %}1 AS nbsql_split, {% endif %}{{ remainder }} AS nbsql_draw0
FROM {{ rows }} t
{% if seeds %}
CROSS JOIN (
  {{ seeds | indent }}
) s
{% endif %}
