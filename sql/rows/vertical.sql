-- Vertical: the rows as they come, one for each subject and attribute.
Vertical {{ d.inlined }} (
  SELECT
    {{ m.cell(id) }} AS id,
{% for mark in source.marks %}
    {{ mark }},
{% endfor %}
    {{ m.column_key(attribute, "text") }} AS attribute,
    {{ m.column_key(value) }} AS val,
    {{ m.number(value) if d.parse_number or value.kind != "text" else m.null("double") }} AS x
  FROM {{ source.relation | indent }} t
),
-- Subjects: one row for each id.
Subjects AS (
  SELECT
    id AS {{ id.sql_name | ident }},
{% if target %}
{% set label %}CASE WHEN attribute = {{ target | lit }} THEN val END{% endset %}
    CASE WHEN MIN({{ label }}) <> MAX({{ label }})
      THEN {{ d.to_text(m.fail("One id of the vertical rows has two different classes.", "COUNT(*)" | safe)) }}
      ELSE MAX({{ label }}) END AS {{ "nbsql_label" | ident }},
{% endif %}
{% if group %}
    MAX(CASE WHEN attribute = {{ group | lit }} THEN val END) AS {{ "nbsql_group_value" | ident }},
{% endif %}
{% for mark in source.marks %}
    MAX({{ mark }}) AS {{ mark }},
{% endfor %}
    COUNT(*) AS nbsql_cells
  FROM Vertical
  GROUP BY id
  HAVING CASE WHEN id IS NULL THEN {{ m.fail("Some vertical rows have no id.", "COUNT(*)" | safe) }} ELSE 1 END = 1
)
