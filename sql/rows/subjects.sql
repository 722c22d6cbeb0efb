-- Subjects: one row for each id.
SELECT
  id AS {{ id | ident }},
{% if target %}
  CASE WHEN MIN(CASE WHEN attribute = {{ target | lit }} THEN val END)
      <> MAX(CASE WHEN attribute = {{ target | lit }} THEN val END)
    THEN {{ refuse_two_classes }}
    ELSE MAX(CASE WHEN attribute = {{ target | lit }} THEN val END) END AS {{ label | ident }},
{% endif %}
{% if group %}
  MAX(CASE WHEN attribute = {{ group | lit }} THEN val END) AS {{ group_value | ident }},
{% endif %}
{% for mark in marks %}
  MAX({{ mark }}) AS {{ mark }},
{% endfor %}
  COUNT(*) AS nbsql_cells
FROM Vertical
GROUP BY id
HAVING CASE WHEN id IS NULL THEN {{ refuse_no_id }} ELSE 1 END = 1
