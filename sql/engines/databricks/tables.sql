{# Unity Catalog keeps every name in lower case. #}
SELECT table_name, table_type
FROM {% if catalog %}{{ catalog[0] | ident }}.{% endif %}information_schema.tables
WHERE table_schema = LOWER({% if schema %}{{ schema[0] | lit }}{% else %}CURRENT_SCHEMA(){% endif %})
