{# With QUOTED_IDENTIFIERS_IGNORE_CASE, any name means its capitals. No foreign key is enforced. #}
Existing AS (
  SELECT table_schema, table_name, 0 AS is_referenced,
    CASE WHEN table_type IN ('BASE TABLE', 'TEMPORARY TABLE') THEN 'table' ELSE LOWER(table_type) END AS kind
  FROM {% if table.schema[1:] %}{{ table.schema[0] | ident }}.{% endif %}information_schema.tables
  WHERE table_schema IN ({{ schema }}, UPPER({{ schema }})) AND table_name IN ({{ entry }}, UPPER({{ entry }}))
)
