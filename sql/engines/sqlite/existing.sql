Existing AS (
  SELECT name, type AS kind,
    EXISTS (
      SELECT 1 FROM {{ entry }} t, pragma_foreign_key_list(t.name, {{ schema }}) k
      WHERE t.type = 'table' AND k."table" = e.name COLLATE NOCASE
    ) AS is_referenced,
    schema <> 'main' AS is_elsewhere
  FROM pragma_table_list({{ table.name | lit }}) e
{% if table.schema %}
  WHERE schema = {{ schema }} COLLATE NOCASE
{% endif %}
)
