-- Grouped: one number for all rows that must stay together.
{% if number %}
SELECT t.*, {{ number }} AS nbsql_group
{% else %}
SELECT t.*, CAST(DENSE_RANK() OVER (ORDER BY
  {% for key in order %}
  {{ key }}{{ comma(loop) }}
  {% endfor %}
) AS {{ BIGINT }}) AS nbsql_group
{% endif %}
FROM {{ rows }} t
