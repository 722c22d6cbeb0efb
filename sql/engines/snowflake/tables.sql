SELECT table_name, table_type
FROM {% if table.schema[1:] %}{{ table.schema[0] | ident }}.{% endif %}information_schema.tables
WHERE table_schema = {{ schema }}
