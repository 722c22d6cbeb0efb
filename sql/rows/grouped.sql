-- Grouped: one number for all rows that must stay together.
Grouped {{ d.inlined }} (
{% if grouping.integer %}
  SELECT t.*, {{ m.row_key(grouping.integer) }} AS nbsql_group
{% else %}
  SELECT t.*, CAST(DENSE_RANK() OVER (ORDER BY
{% for column in grouping.levels[0] %}
    {{ m.sameness(column) }}{% if not (loop.last and grouping.never_null) %},{% endif %}

{% endfor %}
{% if not grouping.never_null %}
{% for column in grouping.columns[grouping.levels[0] | length:] %}
    CASE WHEN {{ m.all_null(grouping.levels[0]) }} THEN {{ m.sameness(column) }} END,
{% endfor %}
    CASE WHEN {{ m.all_null(grouping.columns) }} THEN nbsql_key END
{% endif %}
  ) AS {{ d.bigint }}) AS nbsql_group
{% endif %}
  FROM {{ source.relation | indent }} t
)
