{# The second brackets hold a --where such as "a) OR (b" inside the range. #}
-- Slice: one helper's share of the rows.
Slice {{ d.inlined }} (
  SELECT * FROM {{ source.table | ident }} WHERE _rowid_ BETWEEN {{ first }} AND {{ last }}
{% if where %}
  AND ((
    {{ where }}
  ))
{% endif %}
)
