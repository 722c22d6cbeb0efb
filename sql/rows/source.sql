{# The user's rows. The line breaks end any comment that closes --where or --test-where. #}
(
{% if tested %}
  SELECT {{ name }}.*, CASE WHEN (
    {{ tested }}
  ) THEN 1 ELSE 0 END AS nbsql_tested{% if row_id %}, {{ row_id }} AS nbsql_key{% endif +%}
{% else %}
  SELECT *{% if row_id %}, {{ row_id }} AS nbsql_key{% endif +%}
{% endif %}
  FROM {{ rows | indent }}{% if is_query %} q{% endif +%}
{% if between %}
  WHERE _rowid_ BETWEEN {{ between | join(" AND ") }}
  {% if where %}
    {# The second brackets hold a --where such as "a) OR (b" inside the range. #}
  AND ((
    {{ where }}
  ))
  {% endif %}
{% elif where %}
  WHERE (
    {{ where }}
  )
{% endif %}
)
